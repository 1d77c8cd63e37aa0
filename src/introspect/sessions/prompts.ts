/** What a turn or a session is called in a report: a short line with no secret in it. */
import type { Language } from '../../shared/language.ts'
import type { Secrets } from '../../shared/secrets/secrets.ts'
import { keepStart, oneLine } from '../../shared/text.ts'
import type { Turn } from '../ledger/turn.ts'
import { TEXT } from '../text/index.ts'

const PROMPT_CHARS = 60
const REASON_CHARS = 500
/** Secrets are looked for in more than is shown, so that the cut cannot leave half of one. */
const SCANNED_PROMPT_CHARS = 4000

/** The start of a prompt as it was typed, for `shownLine`. A cut is a copy, so to keep it does not keep a long paste. */
export function rawPrompt(prompt: Turn['prompt']): string {
  const text = prompt?.() ?? ''
  return text.length > SCANNED_PROMPT_CHARS ? structuredClone(keepStart(text, SCANNED_PROMPT_CHARS)) : text
}

/** A turn's prompt like `rawPrompt`, or else what started the turn. */
export function rawOpening(turn: Turn, language: Language): string {
  if (turn.prompt) return rawPrompt(turn.prompt)
  if (turn.openedByBrief) return TEXT[language].session.openedByBrief
  // The news itself is not shown, because it holds a command's arguments or an agent's output.
  return turn.wokenByBackground ? TEXT[language].session.openedByNews : ''
}

/** The start of a text, on one line and with secrets redacted. Chat takes two spaces for the start of a column. */
export const shownLine = async (raw: string, { clean }: Secrets, chars = PROMPT_CHARS): Promise<string> =>
  raw && oneLine((await clean(raw)).replaceAll(/[\s\p{Cc}]+/gu, ' '), chars)

export const shownOpening = (turn: Turn, secrets: Secrets, language: Language, chars?: number): Promise<string> =>
  shownLine(rawOpening(turn, language), secrets, chars)

/** The model's reason for waking, cut only after it has been cleaned. */
export const shownReason = async (reason: string, { clean }: Secrets): Promise<string> =>
  keepStart(await clean(reason), REASON_CHARS)
