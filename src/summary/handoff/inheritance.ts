/** The facts that a successor inherits. No record holds them: they are read from the logs of the sessions before it. */
import type { Entry } from '../log/entry.ts'
import { untilHandoff, visitEntries } from '../log/entries.ts'
import type { Session } from '../../shared/ports/session.ts'
import { withChanges } from '../brief/facts/changes.ts'
import { FactCollector } from '../brief/facts/collect.ts'
import type { Facts } from '../brief/facts/facts.ts'
import { fromStored } from '../state/format-1.ts'
import { type Handover, handoversBehind } from '../state/links.ts'
import type { HandoffRecord, Predecessor } from '../state/record.ts'

/** What so many successors inherited is remembered, so that each handoff of a chain reads only one more log. */
const REMEMBERED = 8

interface Inherited {
  /** Undefined when the successor's own brief stands in for all that came before it. */
  facts: Facts | undefined
  /** A log is gone, so a brief stands in for some of the chain. */
  hasGap: boolean
  /** A log could not be read, and may be readable the next time. */
  isUnsure: boolean
}

const NOTHING: Inherited = { facts: undefined, hasGap: false, isUnsure: false }

/** The facts as they were at the handoff, with the person's changes. The log may have gone on since. */
async function factsHandedOver(
  log: Session,
  from: Predecessor,
  earlier: Facts | undefined,
  signal: AbortSignal | undefined,
): Promise<Facts> {
  const { briefId, directory, changes } = from
  const collector = new FactCollector({ earlier, briefId, directory })
  let goal = earlier?.goal
  const visit = (entry: Entry): void => {
    if (entry.kind === 'goal') goal = entry.goal
    else collector.read(entry)
  }
  await visitEntries(log, untilHandoff(from, visit), signal)
  const facts = { ...collector.facts(), goal }
  return changes ? withChanges(facts, changes) : facts
}

interface Ports {
  recordOf(this: void, sessionId: string): HandoffRecord
  readOnce(this: void, id: string): Promise<Session | undefined>
}

export class Inheritance {
  readonly #ports: Ports
  /** By the id of the successor's brief, least recently used first. */
  readonly #remembered = new Map<string, Inherited>()

  constructor(ports: Ports) {
    this.#ports = ports
  }

  /**
   * What the session with this brief inherited, secrets included. The caller must not change it. Undefined means that
   * the brief is all there is. It holds one log at a time, reads it with pauses, and rejects only if `signal` aborts.
   */
  async factsBehind(briefId: string | undefined, signal?: AbortSignal): Promise<Facts | undefined> {
    const unread: Handover[] = []
    let known: Inherited | undefined
    for (const from of handoversBehind(briefId, this.#ports.recordOf)) {
      known = from.facts ? { ...NOTHING, facts: fromStored(from.facts) } : this.#remembered.get(from.successorId)
      if (known) break
      unread.unshift(from)
    }
    let inherited = known ?? NOTHING
    for (const from of unread) inherited = await this.#after(from, inherited, signal)
    if (briefId !== undefined && inherited !== NOTHING && !inherited.isUnsure) this.#remember(briefId, inherited)
    return inherited.facts
  }

  async #after(from: Predecessor, before: Inherited, signal: AbortSignal | undefined): Promise<Inherited> {
    const gap = { facts: undefined, hasGap: true, isUnsure: before.isUnsure }
    try {
      const log = await this.#ports.readOnce(from.link.sessionId)
      if (!log) return gap
      const facts = await factsHandedOver(log, from, before.facts, signal)
      const hasGap = before.hasGap || facts.earlierBrief !== undefined
      // A brief that stands in may hold what the person has removed since. The next brief does not, so that one is taken.
      return hasGap && from.changes?.facts.length ? gap : { ...before, facts, hasGap }
    } catch {
      signal?.throwIfAborted()
      return { ...gap, isUnsure: true }
    }
  }

  #remember(briefId: string, inherited: Inherited): void {
    this.#remembered.delete(briefId)
    this.#remembered.set(briefId, inherited)
    for (const id of [...this.#remembered.keys()].slice(0, -REMEMBERED)) this.#remembered.delete(id)
  }
}
