import { commandOf, subjectOf } from '../../shared/shell/subject.ts'
import type { WaitCost } from '../../shared/wire.ts'
import type { WaitSpan } from '../spans.ts'
import { byTime } from './summary.ts'

function outcomeOf({ approval }: WaitSpan): WaitCost['outcome'] {
  if (!approval) return 'question'
  if (approval.outcome === 'granted') return 'allowed'
  return approval.outcome === 'rejected' ? 'rejected' : 'unanswered'
}

/** What the person was asked for, the longest wait first. An approval that a policy gave was no wait. */
export function waitCosts(spans: readonly WaitSpan[]): WaitCost[] {
  const rows = new Map<string, WaitCost>()
  for (const span of spans) {
    if (span.ms === 0 || span.approval?.byPerson === false) continue
    const [subject, outcome] = [subjectOf(span.tool, commandOf(span.tool, span.args)), outcomeOf(span)]
    const key = `${outcome} ${subject}`
    const { count = 0, ms = 0 } = rows.get(key) ?? {}
    rows.set(key, { subject, outcome, count: count + 1, ms: ms + span.ms })
  }
  return [...rows.values()].toSorted(byTime)
}
