/**
 * Lays out `/time`. dsh shows only the start of the text until its row is opened, so the first line stands by itself.
 * Figures come before words, so that the columns line up in either language.
 */
import { formatDuration as time } from '../shared/duration.ts'
import type { Language } from '../shared/language.ts'
import { shares } from '../shared/shares.ts'
import { oneLine } from '../shared/text.ts'
import type { Buckets, Overview, ToolCost, TurnView } from '../shared/wire.ts'
import { TIME_TEXT, type TimeText } from './time-text.ts'

const BUCKETS = ['modelMs', 'toolMs', 'introspectMs', 'humanMs'] as const
const BAR_CELLS = 10
const TOOL_ROWS = { session: 3, turn: 10 }

/** What a bucket is made of, shown under it. */
type Part = [ms: number, label: string]
type Parts = Partial<Record<keyof Buckets, Part[]>>

const row = (gauge: string, ms: number, label: string): string => `${gauge.padEnd(16)}${time(ms).padStart(8)}  ${label}`

function gauge(percent: number): string {
  const bar = '█'.repeat(Math.round((percent * BAR_CELLS) / 100)).padEnd(BAR_CELLS, '░')
  return bar + `${percent}%`.padStart(5)
}

/** Whatever took no time has no row. */
function table(text: TimeText, buckets: Buckets, parts: Parts): string[] {
  const sizes = BUCKETS.map((bucket) => buckets[bucket])
  const percents = shares(sizes, 100)
  return BUCKETS.flatMap((bucket, index) => {
    if (buckets[bucket] === 0) return []
    const inside = (parts[bucket] ?? []).filter(([ms]) => ms > 0).map(([ms, label]) => row('', ms, `  ${label}`))
    return [row(gauge(percents[index] ?? 0), buckets[bucket], text.bucket[bucket]), ...inside]
  })
}

function toolParts(text: TimeText, ranked: readonly ToolCost[], toolMs: number, rows: number): Part[] {
  const shown = ranked.slice(0, rows).map(({ name, calls, ms }): Part => [ms, oneLine(name, 60) + text.calls(calls)])
  return [...shown, [shown.reduce((rest, [ms]) => rest - ms, toolMs), text.otherTools]]
}

function span(text: TimeText, { modelMs, toolMs, introspectMs, humanMs }: Buckets): string {
  const activeMs = modelMs + toolMs + introspectMs
  const totalMs = activeMs + humanMs
  return time(totalMs) === time(activeMs) ? time(totalMs) : text.span(totalMs, activeMs)
}

function headline(text: TimeText, turn: TurnView): string {
  const estimate = turn.estimateMs === null ? '' : text.estimate(turn.estimateMs)
  const overrun = turn.overrunMs === null ? '' : text.overrun(turn.overrunMs)
  return text.turn(turn.turn, turn.reason) + span(text, turn) + estimate + overrun
}

export function turnText(turn: TurnView, language: Language): string {
  const text = TIME_TEXT[language]
  const modelMs: Part[] = [
    [turn.retryMs, text.retry],
    [turn.compactionMs, text.compaction],
  ]
  const toolMs = toolParts(text, turn.tools, turn.toolMs, TOOL_ROWS.turn)
  return [headline(text, turn), ...table(text, turn, { modelMs, toolMs })].join('\n')
}

export function sessionText(overview: Overview, last: TurnView | undefined, language: Language): string {
  const text = TIME_TEXT[language]
  const { turns, totals, tools, calibration, budget, dormant, running } = overview
  const body = last
    ? [
        text.session(turns, running !== null) + span(text, totals),
        ...table(text, totals, { toolMs: toolParts(text, tools, totals.toolMs, TOOL_ROWS.session) }),
        '',
        headline(text, last),
        ...(running ? [turnText(running, language)] : []),
        text.calibration(calibration),
      ]
    : [running ? turnText(running, language) : text.empty]
  return [...body, ...(budget ? [text.budget(budget)] : []), ...(dormant ? [text.dormant] : [])].join('\n')
}
