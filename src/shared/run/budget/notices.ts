/** The notices that tell a model of a budget. Logs hold their summaries, from which the budget is read back. */
import { formatDuration } from '../../duration.ts'
import type { Language } from '../../language.ts'
import type { Notice } from '../../ports/session.ts'
import type { Bilingual, BudgetUse } from '../../wire.ts'
import { type NoticeKind, readSummary, writeSummary } from '../../wire/notices.ts'
import { formatAmounts, isTimeOnly, linesOf, NOTHING_USED, readAmounts, shareUsed } from '../limits.ts'
import { TEXT } from '../text/index.ts'

export const USED_UP = 100

/** The percentages at which a model is told. */
const MARKS = [0, 80, USED_UP]

const FIRST_KINDS = new Set<NoticeKind | undefined>([
  'budgetDefault',
  'budgetInherited',
  'limitsFirst',
  'limitsFirstUnpriced',
])

export const markAt = (use: BudgetUse): number => MARKS.findLast((percent) => shareUsed(use) >= percent / 100) ?? 0

function noticeOf(use: BudgetUse, summary: Bilingual, language: Language): Notice {
  const text = TEXT[language].budget
  const prefix = isTimeOnly(use.limits) ? text.timePrefix : text.prefix
  return { summary: summary[language], text: prefix + text.state(linesOf(use)) }
}

function markSummary(use: BudgetUse, isRepeated: boolean): Bilingual {
  const { limits, used, unpriced: model } = use
  const percent = markAt(use)
  if (!isTimeOnly(limits)) {
    const total = formatAmounts(limits)
    if (model !== undefined) return writeSummary('limitsUnpriced', { total, model })
    return percent === 0 ? writeSummary('limits', { total }) : writeSummary('limitsMark', { total, percent })
  }
  const [total, overMs] = [formatDuration(limits.ms ?? 0), used.ms - (limits.ms ?? 0)]
  if (isRepeated) return writeSummary('budgetAgain', { used: formatDuration(used.ms), total })
  if (overMs > 0) return writeSummary('budgetOver', { total, over: formatDuration(overMs) })
  return percent === 0 ? writeSummary('budget', { total }) : writeSummary('budgetMark', { total, percent })
}

/** `again` follows a compaction. `raised` takes back an earlier request to wrap up. */
export function markNotice(use: BudgetUse, occasion: 'mark' | 'again' | 'raised', language: Language): Notice {
  const notice = noticeOf(use, markSummary(use, occasion === 'again'), language)
  return occasion === 'raised' ? { ...notice, text: notice.text + TEXT[language].budget.raised } : notice
}

/** Once it is in the log, this notice is the session's budget, so its summary has the figures to the second. */
export function firstNotice({ limits, used, unpriced }: BudgetUse, isInherited: boolean, language: Language): Notice {
  const use = { limits, unpriced, used: { ...used, ms: Math.floor(used.ms / 1000) * 1000 } }
  const values = { total: formatAmounts(limits), used: formatAmounts(limits, use.used) }
  if (unpriced !== undefined)
    return noticeOf(use, writeSummary('limitsFirstUnpriced', { ...values, model: unpriced }), language)
  const kind = !isTimeOnly(limits) ? 'limitsFirst' : isInherited ? 'budgetInherited' : 'budgetDefault'
  return noticeOf(use, writeSummary(kind, values), language)
}

export const liftedNotice = (language: Language): Notice => ({
  summary: writeSummary('limitsLifted', {})[language],
  text: TEXT[language].budget.lifted,
})

/** What a logged notice told the model, if it was about a budget. `first` is the budget that it began. */
export function readNotice(summary: string): { mark: number; first?: BudgetUse } | 'lifted' | undefined {
  const { kind, values = {} } = readSummary(summary) ?? {}
  if (kind === 'limitsLifted') return 'lifted'
  if (kind === 'limitsUnpriced') return { mark: USED_UP }
  if (FIRST_KINDS.has(kind)) {
    const limits = readAmounts(values.total ?? '')
    const { ms = 0, tokens = 0, cost = 0 } = readAmounts(values.used ?? '') ?? NOTHING_USED
    const first = limits && { limits, used: { ms, tokens, cost } }
    return first && { mark: markAt({ ...first, unpriced: values.model }), first }
  }
  const isOfTime = [TEXT.en, TEXT.zh].some(({ budget }) => summary.startsWith(budget.timePrefix))
  return isOfTime || kind === 'limits' || kind === 'limitsMark'
    ? { mark: Number(/(\d+)%/.exec(summary)?.[1] ?? 0) }
    : undefined
}
