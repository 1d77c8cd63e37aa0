/** A turn's figures, and the rule that makes one an overrun. */
import { type EventOf, isSynthetic } from '../../shared/log/events.ts'
import type { Buckets, ModelSplit, ToolCost } from '../../shared/wire.ts'
import type { IntrospectConfig } from '../config.ts'
import { addFigures, byTime, noModelSplit } from './figures.ts'
import type { Span } from './spans.ts'

export const MAX_ESTIMATE_MS = 86_400_000

export interface Overrun {
  estimateMs: number
  overrunMs: number
  /** To four decimals. */
  ratio: number
}

/** Tool and model time over some stretch of a turn. */
export class ActiveTime {
  modelMs = 0
  /** All of `modelMs` is in `otherMs` until it is known to be something else. */
  readonly model: ModelSplit = noModelSplit()
  /** The part of `model.retryMs` that is pauses and not failed tries. */
  backoffMs = 0
  toolMs = 0
  /** A Map, so that any tool name is an ordinary key. */
  readonly tools = new Map<string, ToolCost>()

  get totalMs(): number {
    return this.modelMs + this.toolMs
  }

  /** The tool's row, which is added if there is none. */
  row(name: string): ToolCost {
    let row = this.tools.get(name)
    if (!row) this.tools.set(name, (row = { name, calls: 0, ms: 0 }))
    return row
  }

  /** Says what `ms` of the model's time was. */
  explain(part: keyof ModelSplit, ms: number): void {
    this.model[part] += ms
    this.model.otherMs -= ms
  }

  add(other: ActiveTime | undefined): this {
    if (!other) return this
    addFigures(this, other as this)
    addFigures(this.model, other.model)
    for (const row of other.tools.values()) addFigures(this.row(row.name), row)
    return this
  }

  /** By time, then by name. */
  rankedTools(): ToolCost[] {
    const rows: ToolCost[] = []
    for (const { name, calls, ms } of this.tools.values()) rows.push({ name: name.toWellFormed(), calls, ms })
    return rows.length < 2 ? rows : rows.sort((a, b) => byTime(a, b) || (a.name < b.name ? -1 : 1))
  }
}

/** One turn. Only the ledger changes it, and after its end only `spans`, `pending` and `reported`. */
export class Turn {
  readonly turn: number
  readonly startedAt: number
  /** A fork took it over from its source. */
  readonly inherited: boolean
  /** The time since the turn before ended, and whether the news of a job or a subagent ended that time. */
  readonly gapMs: number
  wokenByBackground = false
  /** It began with a handoff's brief. */
  openedByBrief = false
  /** Reads the first message that the person sent in it, whole and unredacted. */
  prompt: (() => string) | undefined

  /** In the order in which they ended. */
  spans: Span[] = []
  /** How many things can still add a span to it: each of its open jobs, and its being the latest turn. */
  pending = 1

  /** The tool and model buckets. */
  work = new ActiveTime()
  /** The introspect bucket, when a window was completed. */
  reflection: ActiveTime | undefined
  humanMs = 0
  /** The part of `humanMs` in which the machine was asleep. */
  asleepMs = 0
  waits = 0
  estimateMs: number | undefined
  wakenReason: string | undefined

  /** dsh's reason for the end, or `running`. */
  reason = 'running'
  endedAt = 0
  endedDormant = false
  /** It was cut off, and nothing recorded when, so it ends at its last logged event. */
  mayMissTime = false
  /** The rounds of a goal that this turn shows to have made no progress: itself, or at first the ones before it too. */
  stalledRounds: { count: number; ms: number } | undefined
  /** What a logged report said of this turn. */
  reported: Overrun | undefined

  constructor({ turn, time, inherited }: EventOf<'turn-start'>, gapMs: number) {
    this.turn = turn
    this.startedAt = time
    this.inherited = inherited
    this.gapMs = gapMs
  }
}

export const isEstimate = (value: unknown): value is number =>
  typeof value === 'number' && Number.isInteger(value) && value >= 1 && value <= MAX_ESTIMATE_MS

export const introspectMs = (turn: Turn): number => turn.reflection?.totalMs ?? 0
export const activeMs = (turn: Turn): number => turn.work.totalMs + introspectMs(turn)
export const totalMs = (turn: Turn): number => activeMs(turn) + turn.humanMs

export function bucketsOf(turn: Turn): Buckets {
  return {
    modelMs: turn.work.modelMs,
    toolMs: turn.work.toolMs,
    introspectMs: introspectMs(turn),
    humanMs: turn.humanMs,
  }
}

/** An estimate has held if the active time stayed within it, whether or not an overrun was reported. */
export const estimatesOf = (turn: Turn): { made: number; held: number } => ({
  made: Number(turn.estimateMs !== undefined),
  held: Number(activeMs(turn) <= (turn.estimateMs ?? -1)),
})

export const fourDecimals = (value: number): number => Math.round(value * 10_000) / 10_000

/** How far a turn went past its estimate, or 0. Undefined without an estimate. */
export function overrunOf(turn: Turn): Overrun | undefined {
  const { estimateMs } = turn
  if (estimateMs === undefined) return undefined
  const overrunMs = Math.max(0, activeMs(turn) - estimateMs)
  return { estimateMs, overrunMs, ratio: fourDecimals(overrunMs / estimateMs) }
}

export const passesFloors = (overrunMs: number, estimateMs: number, limits: IntrospectConfig): boolean =>
  overrunMs >= limits.minOverrunMs && overrunMs / estimateMs >= limits.minOverrunRatio

/** The overrun, if it calls for a report under these limits. */
export function triggerOf(turn: Turn, limits: IntrospectConfig): Overrun | undefined {
  const overrun = overrunOf(turn)
  if (!overrun || overrun.overrunMs === 0 || turn.endedDormant || isSynthetic(turn.reason)) return undefined
  return passesFloors(overrun.overrunMs, overrun.estimateMs, limits) ? overrun : undefined
}
