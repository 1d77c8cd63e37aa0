/** The time budget. It lives in the log alone: `/time budget` sets it, and our notices show what has been said. */
import { normalize, readDuration } from '../shared/config/typed-values.ts'
import { formatDuration } from '../shared/duration.ts'
import type { Language } from '../shared/language.ts'
import type { Notice } from '../shared/ports/session.ts'
import { writeSummary } from '../shared/wire/notices.ts'

export const BUDGET_RANGE_MS = { min: 1000, max: 30 * 86_400_000 }

const MARKS = [0, 80, 100]
const PREFIX: Record<Language, string> = { en: 'Time budget: ', zh: '时间预算：' }

export interface Budget {
  readonly totalMs: number
  /** The session's active time when the budget was set. */
  readonly fromMs: number
  /** The highest mark that the model has been told of, or -1. */
  told: number
}

/** What follows `budget` in the input of `/time`, or undefined when the input is about something else. */
export function budgetArgument(input: string): string | undefined {
  return /^(?:budget(?!s)|预算)[ :=]*(.*)$/.exec(normalize(input))?.[1]
}

/** Undefined when the argument is not a budget. */
export function readBudget(argument: string): number | 'off' | undefined {
  if (argument === 'off' || argument === '关闭') return 'off'
  const ms = readDuration(argument)
  return ms !== undefined && ms >= BUDGET_RANGE_MS.min && ms <= BUDGET_RANGE_MS.max ? ms : undefined
}

/** Which mark a logged notice announced. Old logs are read by this, so summaries must keep their prefix and mark. */
export function markIn(summary: string): number | undefined {
  if (!Object.values(PREFIX).some((prefix) => summary.startsWith(prefix))) return undefined
  return Number(/(\d+)%/.exec(summary)?.[1] ?? 0)
}

/** One notice for the highest mark that has been reached but not told. */
export function budgetNotice({ totalMs, told }: Budget, usedMs: number, language: Language): Notice | undefined {
  const mark = MARKS.findLast((percent) => usedMs * 100 >= totalMs * percent) ?? 0
  if (mark <= told) return undefined
  const [total, used, left] = [formatDuration(totalMs), formatDuration(usedMs), formatDuration(totalMs - usedMs)]
  const summary = mark === 0 ? writeSummary('budget', { total }) : writeSummary('budgetMark', { total, percent: mark })
  const text = {
    en: `${used} used and ${left} left of the ${total} of active time that the user set; waiting for the user does not count.`,
    zh: `用户设定的 ${total} 有效时间已用 ${used}，剩余 ${left}；等待用户的时间不计入。`,
  }[language]
  return { summary: summary[language], text: PREFIX[language] + text }
}
