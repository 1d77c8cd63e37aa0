/** This subsystem's lines in `/pacer`, and its notes on keys that another key leaves without effect. */
import { TEXT as RUN_TEXT } from '../../shared/run/text/index.ts'
import { exactPercent } from '../../shared/shares.ts'
import type { Bilingual, Overview, SettingNote } from '../../shared/wire.ts'
import type { IntrospectConfig } from '../config.ts'
import { TEXT } from '../text/index.ts'

/** Whoever writes `budget: 3600` means an hour. */
const SHORTEST_LIKELY_BUDGET_MS = 60_000

export function describeIntrospect(config: IntrospectConfig, { dormantBy, budget, isPaused }: Overview): Bilingual[] {
  const { tools, midTurn, minOverrunMs, minOverrunRatio } = config
  return [
    tools && TEXT.both((t) => t.status.limits(minOverrunMs, exactPercent(minOverrunRatio))),
    dormantBy && TEXT.both((t) => t.status.dormant[dormantBy]),
    midTurn && !dormantBy && TEXT.both((t) => (tools ? t.status.checksByEstimate : t.status.checksByFindings)),
    budget && TEXT.both((t) => t.session.budget(budget)),
    isPaused && RUN_TEXT.both((t) => t.budget.held),
  ].flatMap((line) => line || [])
}

export const introspectNotes = ({ tools, budget }: IntrospectConfig): SettingNote[] => [
  ...(tools ? [] : [{ key: 'introspect.tools', text: TEXT.both((t) => t.status.noTools) }]),
  ...(typeof budget === 'number' && budget < SHORTEST_LIKELY_BUDGET_MS
    ? [{ key: 'introspect.budget', text: TEXT.both((t) => t.status.shortBudget(budget)) }]
    : []),
]
