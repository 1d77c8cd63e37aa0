/** Decides which evidence is worth a sentence. A finding that is wrong or trivial is worse than none. */
import type { Evidence, Finding, FindingKind, TimeSummary } from '../../shared/wire.ts'
import { activeOf, byTime, totalOf } from '../ledger/figures.ts'
import type { ContextEffect } from '../text/findings.ts'
import { TEXT } from '../text/index.ts'

/** How many findings a report shows. */
export const TOP_FINDINGS = 3

const MIN_MS = 5000
/** Under a minute, a finding must also be this share of the time. */
const MIN_SHARE = 0.05
const ALWAYS_MS = 60_000
/** Missing the cache for this many tokens costs money even where it costs no time. */
const MIN_MISSED_TOKENS = 50_000
/** An average of fewer requests says little. */
const MIN_COMPARED_REQUESTS = 3

const MODELS_OWN = new Set<FindingKind>([
  'repeated-command',
  'no-progress',
  'sleeping',
  'timeout',
  'serial-reads',
  'repeated-approval',
])

const costsTime = (ms: number, wholeMs: number): boolean =>
  ms >= Math.max(MIN_MS, Math.min(ALWAYS_MS, wholeMs * MIN_SHARE))

function matters({ kind, ms, count, tokens }: Evidence, { buckets }: TimeSummary): boolean {
  const activeMs = activeOf(buckets)
  const isCostly = costsTime(ms, activeMs)
  switch (kind) {
    case 'no-progress':
      return true
    case 'sleeping':
      return isCostly && (count >= 2 || ms >= 30_000)
    case 'slow-call':
      return isCostly && ms >= 30_000
    case 'first-token':
      return ms >= 30_000 && ms * 4 > activeMs
    case 'thinking':
      return ms >= 30_000 && ms * 3 >= activeMs
    case 'cache-miss':
      return isCostly || tokens >= MIN_MISSED_TOKENS
    case 'compaction':
      return isCostly && ms >= 10_000
    case 'repeated-approval':
      return count >= 3 && costsTime(ms, totalOf(buckets))
    default:
      return isCostly
  }
}

/**
 * The size from which requests waited at least twice as long for their first token as the smaller ones, if the
 * difference makes up half of all the waiting. Of several such sizes it is the one that explains the most.
 */
function contextEffect({ parts, ms: allMs }: Evidence): ContextEffect | undefined {
  const average = (group: typeof parts): { count: number; ms: number } => {
    const count = group.reduce((sum, part) => sum + part.count, 0)
    return { count, ms: group.reduce((sum, part) => sum + part.ms, 0) / count }
  }
  const effects = parts.flatMap(({ key }) => {
    const size = Number(key)
    const large = average(parts.filter((part) => Number(part.key) >= size))
    const small = average(parts.filter((part) => Number(part.key) < size))
    const ms = large.count * (large.ms - small.ms)
    const explains =
      Math.min(large.count, small.count) >= MIN_COMPARED_REQUESTS && large.ms >= 2 * small.ms && ms * 2 >= allMs
    return explains ? [{ ms, tokens: size, largeMs: large.ms, smallMs: small.ms }] : []
  })
  return effects.toSorted(byTime)[0]
}

function word(evidence: Evidence, activeMs: number): Finding {
  const { kind } = evidence
  const context = kind === 'first-token' ? contextEffect(evidence) : undefined
  const parts = Object.fromEntries(evidence.parts.map(({ key, count }) => [key, count]))
  return {
    ...evidence,
    text: TEXT.both((t) => t.findings.sentence[kind]({ ...evidence, parts, activeMs, context })),
    advice: TEXT.both((t) => t.findings.advice[context ? 'large-context' : kind] ?? ''),
    modelCanAct: MODELS_OWN.has(kind),
  }
}

/** All the findings of a summary, the one with the most time at stake first. */
export function findingsOf(summary: TimeSummary): Finding[] {
  const ranked = summary.evidence.filter((row) => matters(row, summary)).toSorted(byTime)
  // A slow run of a command adds nothing to a finding that it was repeated for longer.
  const isNews = (row: Evidence, index: number): boolean =>
    row.kind !== 'slow-call' ||
    !ranked.slice(0, index).some(({ kind, subject }) => kind === 'repeated-command' && subject === row.subject)
  return ranked.filter(isNews).map((row) => word(row, activeOf(summary.buckets)))
}

/** The findings that the model is given. It must not learn to fear its context, so `first-token` is for the person. */
export const findingsForModel = (summary: TimeSummary): Finding[] =>
  findingsOf(summary).filter(({ kind }) => kind !== 'first-token')
