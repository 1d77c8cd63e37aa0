/** When one session's agent worked, and what it was billed. */
import { type PacerEvent, showsCutOff } from '../log/events.ts'
import { waitsForSubagents } from '../log/tools.ts'
import type { Fold } from '../ports/session.ts'
import { Bill } from '../spend/bill.ts'
import { Turns } from './turns.ts'
import type { UnloggedTime } from './unlogged/unlogged-time.ts'

/** An agent that is `delegating` does nothing but wait in a call for subagents. One that is `paused` waits to retry. */
type Activity = 'working' | 'delegating' | 'paused'

/** Undefined between turns, and while the agent waits for the person. */
function activityOf({ runningSince, waits, openCalls }: Turns, isPaused: boolean): Activity | undefined {
  if (runningSince === undefined || waits.all.size > 0) return undefined
  if (isPaused) return 'paused'
  let activity: Activity = 'working'
  for (const { name, hasChildren } of openCalls) {
    if (waitsForSubagents(name)) activity = 'delegating'
    else if (!hasChildren) return 'working'
  }
  return activity
}

/** dsh logs only its own pauses. Another plugin's lies between a failed request and the next one's first words. */
const ENDS_PAUSE = new Set<PacerEvent['kind']>(['usage', 'retry-end', 'compaction-start', 'step-start', 'turn-start'])

type Stretch = [from: number, to: number, activity: Activity]

/**
 * An agent works during its turns, except while it waits for the person, pauses before a retry, or the machine sleeps.
 * A meter holds no session, so a parent can keep those of subagents that dsh has closed.
 */
export class Meter implements Fold {
  readonly turns = new Turns()
  readonly bill = new Bill()
  /** The meters of its subagents, by id. One is undefined until its log is read, and null if it has no log. */
  readonly subagents = new Map<string, Meter | null | undefined>()
  readonly id: string
  readonly unlogged: UnloggedTime

  readonly #stretches: Stretch[] = []
  #workedMs = 0
  #time = 0
  /** What the agent has done since then. */
  #activity: Activity | undefined
  #isPaused = false
  #isInherited = false
  #wasCutOff = false

  constructor(id: string, unlogged: UnloggedTime) {
    this.id = id
    this.unlogged = unlogged
  }

  apply(event: PacerEvent): void {
    const { turns } = this
    const { kind } = event
    const runningSince = turns.runningSince
    turns.apply(event)
    this.#passUntil(event, runningSince)
    this.bill.apply(event)
    if (kind === 'turn-start') [this.#isInherited, this.#wasCutOff] = [event.inherited, false]
    if (kind === 'retry-start' || (kind === 'usage' && event.source === 'failed-attempt')) this.#isPaused = true
    else if (ENDS_PAUSE.has(kind)) this.#isPaused = false
    this.#activity = activityOf(turns, this.#isPaused)
    if (kind === 'subagent-start' && !this.#isInherited && !this.subagents.has(event.id))
      this.subagents.set(event.id, undefined)
  }

  /** The time worked up to `now`, or up to the last event. A clock that steps back adds nothing. */
  workedMs(now = this.#time): number {
    const activity = this.#activity
    return this.#workedMs + (activity && activity !== 'paused' ? this.#awakeMs(this.#time, now) : 0)
  }

  /** The stretches that end after `from`, sleep included. The running one ends at `now`. */
  stretchesAfter(from: number, now = this.#time): Stretch[] {
    const ended = this.#stretches.slice(this.#stretches.findLastIndex(([, to]) => to <= from) + 1)
    const activity = this.#activity
    return activity ? [...ended, [this.#time, now, activity]] : ended
  }

  #awakeMs(from: number, to: number): number {
    return to > from ? to - from - this.unlogged.sleeps.overlapMs(from, to) : 0
  }

  #passUntil(event: PacerEvent, startedAt: number | undefined): void {
    const [from, activity] = [this.#time, this.#activity]
    this.#time = event.time
    if (startedAt === undefined || this.#wasCutOff || !activity) return
    this.#wasCutOff = showsCutOff(event)
    const to = this.#wasCutOff ? (this.unlogged.shutdownAt(startedAt, from) ?? from) : event.time
    const isAnswered = activity === 'paused' && event.kind === 'usage'
    const answeredAt = isAnswered ? Math.max(from, event.blocks[0]?.time ?? to) : to
    this.#add(from, answeredAt, activity)
    this.#add(answeredAt, to, 'working')
  }

  #add(from: number, to: number, activity: Activity): void {
    if (to <= from) return
    if (activity !== 'paused') this.#workedMs += this.#awakeMs(from, to)
    const last = this.#stretches.at(-1)
    if (last?.[1] === from && last[2] === activity) last[1] = to
    else this.#stretches.push([from, to, activity])
  }
}

/** The meter itself, then those of its subagents at any depth that have been read. */
export function familyOf(meter: Meter): Meter[] {
  const family = new Set([meter])
  for (const { subagents } of family) for (const one of subagents.values()) if (one) family.add(one)
  return [...family]
}

/**
 * How long at least one of these agents worked between two times. A turn that is open counts only if it `isLoaded`.
 * Waiting for subagents is work, since some leave no log, but not while one of them is paused and none works.
 */
export function coveredMs(
  meters: readonly Meter[],
  [from, to]: [from: number, to: number],
  isLoaded: (id: string) => boolean,
): number {
  const stretches = meters
    .flatMap((meter) =>
      meter
        .stretchesAfter(from, isLoaded(meter.id) ? to : undefined)
        .map(([start, end, activity]) => ({ start, end: Math.min(end, to), activity, sleeps: meter.unlogged.sleeps })),
    )
    .toSorted((a, b) => a.start - b.start)
  function msOf(...activities: Activity[]): number {
    let [ms, counted] = [0, from]
    for (const { start, end, activity, sleeps } of stretches) {
      const begin = Math.max(start, counted)
      if (end <= begin || !activities.includes(activity)) continue
      ms += end - begin - sleeps.overlapMs(begin, end)
      counted = end
    }
    return ms
  }
  const onlyDelegatingMs = msOf('working', 'paused', 'delegating') - msOf('working', 'paused')
  return msOf('working') + onlyDelegatingMs
}
