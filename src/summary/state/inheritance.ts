/** The facts that a successor inherits. No record holds them: they are read from the logs of the sessions before it. */
import type { Host } from '../../shared/ports/host.ts'
import { runInSlices } from '../../shared/slices.ts'
import { withChanges } from '../brief/facts/changes.ts'
import { collectFacts } from '../brief/facts/collect.ts'
import type { Facts } from '../brief/facts/facts.ts'
import { readEntries } from '../log/entries.ts'
import { fromStored } from './format-1.ts'
import { type Handover, handoversBehind } from './links.ts'
import type { FileStore } from './store.ts'

/** What so many successors inherited is remembered, so that each handoff of a chain reads only one more log. */
const REMEMBERED = 8

/**
 * What the session with this brief inherited, secrets included. The caller must not change it. Undefined means that
 * the brief is all there is. It holds one log at a time, reads it with pauses, and rejects only if `signal` aborts.
 */
export type FactsBehind = (briefId: string | undefined, signal?: AbortSignal) => Promise<Facts | undefined>

/** `hasGap` means that a log is gone, so a brief stands in for some of the chain. Without `facts` it stands in for all. */
interface Inherited {
  facts?: Facts | undefined
  hasGap?: boolean
}

export function inheritance(host: Host, store: FileStore): FactsBehind {
  /** By the id of the successor's brief, least recently used first. */
  const remembered = new Map<string, Inherited>()

  /** The facts as they were at the handoff, with the person's changes. */
  async function handedOver(from: Handover, before: Inherited = {}, signal?: AbortSignal): Promise<Inherited> {
    const { link, briefId, directory, changes } = from
    const log = await host.readOnce(link.sessionId)
    if (!log) return { hasGap: true }
    const entries = await readEntries(log, signal, from)
    const facts = await runInSlices(collectFacts(entries, { earlier: before.facts, briefId, directory }), signal)
    const hasGap = before.hasGap || facts.earlierBrief !== undefined
    // A brief that stands in may hold what the person has removed since. The next brief does not, so that one is taken.
    if (hasGap && changes?.facts.length) return { hasGap }
    return { facts: changes ? withChanges(facts, changes) : facts, hasGap }
  }

  return async (briefId, signal) => {
    const unread: Handover[] = []
    let inherited: Inherited | undefined
    for (const from of handoversBehind(briefId, store)) {
      inherited = from.facts ? { facts: fromStored(from.facts) } : remembered.get(from.successorId)
      if (inherited) break
      unread.unshift(from)
    }
    // A log that could not be read may be readable the next time.
    let isSure = true
    for (const from of unread)
      inherited = await handedOver(from, inherited, signal).catch(() => {
        signal?.throwIfAborted()
        isSure = false
        return { hasGap: true }
      })
    if (isSure && inherited && briefId !== undefined) {
      remembered.delete(briefId)
      remembered.set(briefId, inherited)
      for (const id of [...remembered.keys()].slice(0, -REMEMBERED)) remembered.delete(id)
    }
    return inherited?.facts
  }
}
