/** Writes timelines in Chrome's Trace Event Format. Each session is a process there, and each track a thread. */
import type { JsonObject } from '../../shared/json.ts'
import type { Pausable } from '../../shared/slices.ts'
import { type Slice, TRACKS } from './timeline.ts'
import type { Texts } from '../text/index.ts'

const MICROSECONDS_PER_MS = 1000

export interface Timeline {
  name: string
  slices: Slice[]
}

/** A viewer drops a slice that partly overlaps another of its thread, so each takes the first lane that is free. */
function* lanesOf(slices: readonly Slice[]): Pausable<Slice[][]> {
  const lanes: Slice[][] = []
  for (const slice of slices.toSorted((a, b) => a.startedAt - b.startedAt || a.endedAt - b.endedAt)) {
    const free = lanes.find((lane) => (lane.at(-1)?.endedAt ?? 0) <= slice.startedAt)
    if (free) free.push(slice)
    else lanes.push([slice])
    yield
  }
  return lanes
}

/** The events of all timelines, with their times counted from `origin`. */
export function* traceEvents(
  timelines: readonly Timeline[],
  origin: number,
  text: Texts['trace'],
): Pausable<JsonObject[]> {
  const events: JsonObject[] = []
  // Perfetto takes a thread for the main one of the process with the same number, so no number is used twice.
  let lastId = 0
  const describe = (kind: 'process' | 'thread', pid: number, tid: number, name: string): void => {
    events.push({ ph: 'M', name: `${kind}_name`, pid, tid, args: { name } })
    events.push({ ph: 'M', name: `${kind}_sort_index`, pid, tid, args: { sort_index: tid } })
  }
  for (const timeline of timelines) {
    const pid = ++lastId
    describe('process', pid, pid, timeline.name)
    for (const track of TRACKS) {
      const lanes = yield* lanesOf(timeline.slices.filter((slice) => slice.track === track))
      for (const [index, lane] of lanes.entries()) {
        const tid = ++lastId
        describe('thread', pid, tid, index === 0 ? text.track[track] : `${text.track[track]} (${index + 1})`)
        for (const { name, startedAt, endedAt, args } of lane) {
          const [ts, dur] = [(startedAt - origin) * MICROSECONDS_PER_MS, (endedAt - startedAt) * MICROSECONDS_PER_MS]
          events.push({ ph: 'X', cat: track, name, pid, tid, ts, dur, args })
          yield
        }
      }
    }
  }
  return events
}
