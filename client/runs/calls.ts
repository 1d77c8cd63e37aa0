/** How many runs need the person or have stopped, and have not been seen on the Runs page. */
import { BUNDLE_NAME, LISTED_DAYS, type RunCalls } from '../../src/shared/wire.ts'
import type { Server } from '../data/server.ts'
import { createSavedStore, createStore } from '../data/store.ts'
import type { RunHints } from '../host/sessions.ts'

export type Calls = ReturnType<typeof createCalls>

/** dsh tells that a turn has ended and how in separate messages, and a goal's next round follows at once. */
const SETTLE_MS = 250

/** It asks only when a session may have come to need the person, or when one that may be counted goes on. */
export function createCalls(server: Server, hints: RunHints) {
  const seenAt = createSavedStore(`${BUNDLE_NAME}.runs-seen`, 0)
  const unseen = createStore(0)
  let calls: RunCalls['calls'] = []
  let asked = 0
  let hasFailed = false

  const isListed = ({ since }: { since: number }) => since > server.now() - LISTED_DAYS * 86_400_000
  const recount = () => unseen.set(calls.filter((call) => isListed(call) && call.since > seenAt.get()).length)

  async function refresh(awaitsSettling = false): Promise<void> {
    const ticket = ++asked
    const unfinished = hints.unfinished(seenAt.get()).filter(isListed)
    const answer = await server.ask('run-calls', { unfinished, awaitsSettling })
    if (ticket !== asked) return
    hasFailed = !answer.ok
    if (!answer.ok) return
    calls = answer.value.calls
    recount()
    if (answer.value.isSettling) void refresh(true)
  }

  /** Keeps the count current until the returned function is called. */
  function watch(): () => void {
    let last = new Map<string, string>()
    let [noted, timer] = ['', 0]
    const onSettled = () => {
      const [before, now] = [last, hints.resting()]
      last = now
      const hasRested = [...now].some(([id, text]) => before.get(id) !== text)
      const goesOn = unseen.get() > 0 && [...before.keys()].some((id) => !now.has(id))
      if (hasRested || goesOn) void refresh()
    }
    const onHint = () => {
      const text = document.hidden ? noted : [...hints.resting()].join()
      if (text === noted) return
      noted = text
      clearTimeout(timer)
      timer = window.setTimeout(onSettled, SETTLE_MS)
    }
    document.addEventListener('visibilitychange', onHint)
    const onReconnect = () => hasFailed && void refresh()
    const stops = [
      hints.subscribe(onHint),
      server.epoch.subscribe(onReconnect),
      seenAt.subscribe(recount),
      seenAt.followOtherTabs(),
    ]
    onHint()
    return () => {
      asked++
      clearTimeout(timer)
      document.removeEventListener('visibilitychange', onHint)
      for (const stop of stops) stop()
    }
  }

  return { unseen, seenAt, hints, watch }
}
