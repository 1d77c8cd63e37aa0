/** Texts and figures in the language of dsh's UI. */
import { formatDuration } from '../../src/shared/duration.ts'
import { t } from '../text/index.ts'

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

/** A text whose `{time}` is a duration. */
export const timed = (key: Parameters<typeof t>[0], ms: number): string => t(key, { time: formatDuration(ms) })

export const notes = (...parts: (string | false | null | undefined)[]): string => parts.filter(Boolean).join(' · ')

export const tokensNote = (tokens: number): string | false => tokens > 0 && t('tokens', { n: formatTokens(tokens) })

/** The last part of a POSIX or Windows path. */
export const folderName = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path
