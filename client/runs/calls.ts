/** How many runs need the person or have stopped, and have not been seen on the Runs page. */
import { LISTED_DAYS, type RunCalls, type Unfinished } from '../../src/shared/wire.ts'
import { ask, epoch, serverNow } from '../data/server.ts'
import { type Listed, listed } from '../host/sessions.ts'
import { createSavedStore, createStore } from '../store.ts'

/** dsh tells that a turn has ended and how in separate messages, and a goal's next round follows at once. */
const SETTLE_MS = 250

export const seenAt = createSavedStore('runs-seen', 0)
export const unseen = createStore(0)

export const unarchived = (): Listed[] => listed.get().filter(({ isArchived }) => !isArchived)

const isRecent = ({ since }: { since: number }) => since > serverNow() - LISTED_DAYS * 86_400_000

/** A text for each session that may need the person, which changes whenever that may have. */
function resting(): Map<string, string> {
  const rows = unarchived().filter(({ running, pulse }) => (running ? pulse?.wait : pulse?.unfinishedAt))
  return new Map(rows.map(({ sessionId, pulse }) => [sessionId, `${pulse?.revision} ${pulse?.wait?.since}`]))
}

/** The session, if it may have come to need the person since the page was seen. */
function asUnfinished({ sessionId, isSubagent, parentId, pulse }: Listed): Unfinished | [] {
  if (!pulse?.unfinishedAt || isSubagent || (!pulse.running && pulse.unfinishedAt <= seenAt.get())) return []
  // Of a turn with no end the projection has only the start, and a fork's has its source's turns too.
  const needsReading = pulse.isLimited || pulse.running || parentId !== undefined
  return { sessionId, since: pulse.unfinishedAt, needsReading }
}

/** Keeps `unseen` current. It asks only when a session may have come to need the person, or when a counted one may go on. */
export function watchCalls(signal: AbortSignal): void {
  let calls: RunCalls['calls'] = []
  let asked = 0
  let answered = 0
  let hasFailed = false
  let settled = new Map<string, string>()
  let noted = ''
  let timer: number | undefined

  const counted = () => calls.filter((call) => isRecent(call) && call.since > seenAt.get())
  const recount = () => unseen.set(counted().length)

  async function refresh(awaitsSettling = false): Promise<void> {
    if (signal.aborted) return
    const ticket = ++asked
    const unfinished = unarchived().flatMap(asUnfinished).filter(isRecent)
    const answer = await ask('run-calls', { unfinished, awaitsSettling })
    if (ticket !== asked) return
    answered = ticket
    hasFailed = !answer.ok
    if (!answer.ok) return
    calls = answer.value.calls
    recount()
    if (answer.value.isSettling) void refresh(true)
  }

  function onSettled(): void {
    const before = settled
    settled = resting()
    const hasRested = [...settled].some(([id, text]) => before.get(id) !== text)
    // The server can count a session before this page has seen it rest, and an answer on its way can be out of date.
    const goesOn = counted().some(({ sessionId }) => !settled.has(sessionId))
    if (hasRested || goesOn || answered < asked) void refresh()
  }

  function onHint(): void {
    const text = document.hidden ? noted : [...resting()].join()
    if (text === noted) return
    noted = text
    clearTimeout(timer)
    timer = setTimeout(onSettled, SETTLE_MS)
  }

  document.addEventListener('visibilitychange', onHint, { signal })
  listed.watch(onHint, signal)
  epoch.watch(() => hasFailed && void refresh(), signal)
  seenAt.watch(recount, signal)
  seenAt.follow(signal)
  onHint()
}
