/** Reads what the checks need from dsh's own events and from files, with none of the bundle's code. */
import { existsSync, readFileSync } from 'node:fs'
import { isOurs, textOf } from '../rig/events.ts'
import type { SessionEvent } from '../rig/session.ts'

export const ofType = (events: SessionEvent[], type: string): SessionEvent[] =>
  events.filter((event) => event.type === type)

/** The text of each message that the bundle put in the log. */
export const notices = (events: SessionEvent[]): string[] => events.filter(isOurs).map(textOf)

/** Each closed turn's events, from its start to its end. One that a crash cut off may have run past its last event, up to `maxMs`. */
export function turns(events: SessionEvent[]): { turn: number; ms: number; maxMs: number; events: SessionEvent[] }[] {
  let start = 0
  return events.flatMap(({ type, time, data }, index) => {
    if (type === 'turn/start') start = index
    if (type !== 'turn/end') return []
    const startedAt = events[start]?.time ?? NaN
    const wasCutOff = (data.reason as { kind: string }).kind === 'interrupted'
    const endedBy = wasCutOff ? (events[index + 1]?.time ?? Date.now()) : time
    return {
      turn: Number(data.turn),
      ms: time - startedAt,
      maxMs: endedBy - startedAt,
      events: events.slice(start, index + 1),
    }
  })
}

/** The values that occur more than once. */
export const repeats = <T>(values: T[]): T[] => values.filter((value, index) => values.indexOf(value) !== index)

/** The whole lines of a file that may not be there yet. */
export const linesOf = (file: string): string[] =>
  existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : []
