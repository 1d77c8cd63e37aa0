/** Texts and figures in the language of dsh's UI. */
import type { Bilingual } from '../../src/shared/wire.ts'
import type { Failure } from '../data/server.ts'
import { t } from '../text/index.ts'

export const pick = (text: Bilingual): string => (t('language') === 'zh-CN' ? text.zh : text.en)

export const failureText = (failure: Failure): string =>
  'message' in failure ? pick(failure.message) : t(failure.code, { cause: failure.cause })

export const count = (noun: 'turns' | 'calls' | 'waits' | 'steps' | 'times' | 'sessions', n: number): string =>
  t(n === 1 ? `${noun}.one` : `${noun}.many`, { n })

export const formatTokens = (tokens: number): string =>
  tokens.toLocaleString(t('language'), { notation: 'compact', maximumFractionDigits: 1 })

/** Making a formatter costs far more than using one, and a list formats 200 times. */
const clocks = new Map<string, Intl.DateTimeFormat>()

/** The time of day, with the date unless it is today's. */
export function formatTime(time: number): string {
  const today = new Date(time).toDateString() === new Date().toDateString()
  const key = `${t('language')} ${today}`
  const clock =
    clocks.get(key) ??
    new Intl.DateTimeFormat(t('language'), {
      ...(today ? { second: '2-digit' } : { month: 'short', day: 'numeric' }),
      hour: '2-digit',
      minute: '2-digit',
      hourCycle: 'h23',
    })
  clocks.set(key, clock)
  return clock.format(time)
}
