/** Texts and figures in the language of dsh's UI. */
import { formatDuration } from '../../src/shared/duration.ts'
import { type Bilingual, type BudgetLine, inChinese } from '../../src/shared/wire.ts'
import type { Failure } from '../data/server.ts'
import { t } from '../text/index.ts'

export const pick = (text: Bilingual): string => (t('language') === 'zh-CN' ? text.zh : text.en)

export const failureText = (failure: Failure): string =>
  'message' in failure ? pick(failure.message) : t(failure.code, { cause: failure.cause })

export const count = (noun: 'turns' | 'calls' | 'waits' | 'steps' | 'times' | 'sessions', n: number): string =>
  t(n === 1 ? `${noun}.one` : `${noun}.many`, { n })

export const formatTokens = (tokens: number): string =>
  tokens.toLocaleString(t('language'), { notation: 'compact', maximumFractionDigits: 1 })

/** The time of day, with the date unless it is today's. */
export function formatTime(time: number): string {
  const isToday = new Date(time).toDateString() === new Date().toDateString()
  return new Date(time).toLocaleString(t('language'), {
    ...(isToday ? { second: '2-digit' } : { month: 'short', day: 'numeric' }),
    hour: '2-digit',
    minute: '2-digit',
    hourCycle: 'h23',
  })
}

/** The server writes the amounts of a budget in English. */
export const amount = (en: string): string => pick({ en, zh: inChinese(en) })

export const budgetText = ({ used, total, unpriced: model }: BudgetLine): string =>
  t(model === undefined ? 'budget.used' : 'budget.unpriced', {
    used: amount(used),
    total: amount(total),
    model: model ?? '',
  })

/** A text whose `{time}` is a duration. */
export const timed = (key: Parameters<typeof t>[0], ms: number): string => t(key, { time: formatDuration(ms) })

export const notes = (...parts: (string | false | null)[]): string => parts.filter(Boolean).join(' · ')

export const tokensNote = (tokens: number): string | false => tokens > 0 && t('tokens', { n: formatTokens(tokens) })

/** The last part of a POSIX or Windows path. */
export const folderName = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path
