/** Words a notification. It may leave the machine, so secrets are removed whatever `summary.redactSecrets` says. */
import type { Language } from '../shared/language.ts'
import type { Alert } from '../shared/ports/alerts.ts'
import type { RunHost } from '../shared/run/index.ts'
import { findSecrets } from '../shared/secrets/secrets.ts'
import { cleanTitleOf } from '../shared/secrets/title.ts'
import { addSpends, formatCost } from '../shared/spend/spend.ts'
import { formatCount, oneLine } from '../shared/text.ts'
import type { BellNote, Bilingual } from '../shared/wire.ts'
import { TEXT } from './text/index.ts'

const MAX_TITLE_CHARS = 100
const MAX_TEXT_CHARS = 500

export type Subject = Pick<Alert, 'sessionId' | 'text'> & { event: string; others: string[] }

/** A long error is cut before it comes here, and the word at the cut may be half of a secret. */
const withoutCutWords = (text: string): string => text.replaceAll(/(?<![!-~]|\[secret )[!-~]{8,}…/g, '…')

/** Undefined if the runs were billed nothing, or one cannot be read. */
async function costOf({ run }: RunHost, sessionIds: string[]): Promise<Bilingual | undefined> {
  const runs = await Promise.all(sessionIds.map((id) => run.read(id))).catch(() => undefined)
  const spend = runs?.map((one) => one.spend).reduce(addSpends)
  if (!runs || !spend?.tokens) return undefined
  const isPart = runs.some(({ unreadLogs }) => unreadLogs > 0)
  return TEXT.both((t) => t.alert.cost(formatCount(spend.tokens), formatCost(spend), isPart))
}

/** Each text is one line. The cause is cut to fit, and the cost never is. */
export async function contentOf(
  host: RunHost,
  { event, sessionId, others, text }: Subject,
): Promise<Pick<BellNote, 'title' | 'text'>> {
  const session = await host.readOnce(sessionId).catch(() => undefined)
  const extra = [text.en, text.zh]
  const { clean } = await (session ? host.secrets.of(session, { extra }) : findSecrets(extra))
  const title = session ? oneLine(await cleanTitleOf(host, session), MAX_TITLE_CHARS) : ''
  const isEnding = /^(?:stopped|finished|long-turn)/.test(event)
  const cost = isEnding ? await costOf(host, [sessionId, ...others]) : undefined
  async function line(language: Language): Promise<string> {
    const many = others.length > 0 ? TEXT[language].alert.many(others.length + 1) : ''
    const end = cost?.[language] ?? ''
    return oneLine(many + (await clean(withoutCutWords(text[language]))), MAX_TEXT_CHARS - end.length) + end
  }
  return { title: TEXT.both((t) => title || t.alert.untitled), text: { en: await line('en'), zh: await line('zh') } }
}
