/** What a turn or a session is called in a report: a short line with no secret in it. */
import type { Language } from '../../shared/language.ts'
import { findSecrets, redactText } from '../../shared/secrets/secrets.ts'
import { keepStart, oneLine } from '../../shared/text.ts'
import type { Turn } from '../turn.ts'

const PROMPT_CHARS = 60
/** Secrets are looked for in more than is shown, so that the cut cannot leave half of one. */
const SCANNED_PROMPT_CHARS = 4000

/** The news itself is not shown, because it holds a command's arguments or an agent's output. */
const WITHOUT_PROMPT = {
  en: { brief: '(handoff brief)', news: '(news from a job or another agent)' },
  zh: { brief: '（交接说明）', news: '（后台任务或其他智能体的消息）' },
}

/** Chat takes two spaces in a line for the start of a column. */
const shortLine = (text: string, chars: number): string => oneLine(text.replaceAll(/[\s\p{Cc}]+/gu, ' '), chars)

/** The start of a prompt, on one line and with secrets redacted. */
export async function shownPrompt(prompt: Turn['prompt'], chars = PROMPT_CHARS): Promise<string> {
  const text = prompt?.()
  return text ? shortLine(await redactText(keepStart(text, SCANNED_PROMPT_CHARS)), chars) : ''
}

/** A turn's prompt like `shownPrompt`, or else what started the turn. */
export async function shownOpening(turn: Turn, language: Language, chars?: number): Promise<string> {
  if (turn.prompt) return shownPrompt(turn.prompt, chars)
  if (turn.openedByBrief) return WITHOUT_PROMPT[language].brief
  return turn.wokenByBackground ? WITHOUT_PROMPT[language].news : ''
}

/** A session's title like `shownPrompt`, or else its first prompt. A title can repeat a value that only the prompt labels. */
export async function shownTitle(title: string, firstPrompt: Turn['prompt']): Promise<string> {
  if (!title) return shownPrompt(firstPrompt)
  const secrets = await findSecrets([title, keepStart(firstPrompt?.() ?? '', SCANNED_PROMPT_CHARS)])
  return shortLine(await secrets.clean(title), PROMPT_CHARS)
}
