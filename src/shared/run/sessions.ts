/** What the run model knows of each session: its meter and its budget, and the meters of its subagents. */
import type { PacerEvent } from '../log/events.ts'
import { contained } from '../health.ts'
import type { HandoffLinks } from '../ports/catalog.ts'
import type { Host } from '../ports/host.ts'
import type { FoldOf, Session } from '../ports/session.ts'
import { readAssignment } from './budget/assignments.ts'
import { BudgetLog } from './budget/budget-log.ts'
import { Meter, type Unlogged } from './meter.ts'
import type { UnloggedRecorder } from './unlogged/recorder.ts'

export interface SessionFolds {
  meter: Meter
  budgetLog: BudgetLog
}

/** Called after the folds have had a live event. */
type Listener = (session: Session, event: PacerEvent, hasSetBudget: boolean) => void

/** Undefined after a throw, which is reported. */
function orNothing<T>(host: Host, ask: () => T): T | undefined {
  let answer: T | undefined
  contained(host, () => (answer = ask()))()
  return answer
}

/** A fault of the recorder costs a meter only the unlogged time. Handoffs depend on the rest of what it knows. */
const guarded = (host: Host, unlogged: Unlogged | undefined): Unlogged => ({
  sleeps: { overlapMs: (from, to) => orNothing(host, () => unlogged?.sleeps.overlapMs(from, to)) ?? 0 },
  shutdownAt: (startedAt, lastEventAt) => orNothing(host, () => unlogged?.shutdownAt(startedAt, lastEventAt)),
})

export class Sessions {
  readonly of: FoldOf<SessionFolds>
  readonly #host: Host
  readonly #listeners: Listener[] = []

  constructor(host: Host, links: HandoffLinks, recorder: UnloggedRecorder, isRecording: () => boolean) {
    this.#host = host
    this.of = host.follow((session) => {
      const assignment = orNothing(host, () => readAssignment(host.files, session.id))
      const meter = new Meter(
        session.id,
        guarded(
          host,
          orNothing(host, () => recorder.of(session)),
        ),
      )
      const budgetLog = new BudgetLog(meter, assignment, () => links.handoverTo(session.id)?.budget)
      // A subagent's log can begin with a copy of its parent's, which is none of its own work.
      let isInParentsLog = session.isSubagent
      const apply = (event: PacerEvent, live: boolean): void => {
        if (event.kind === 'turn-start' && !event.inherited) isInParentsLog = false
        if (live && isRecording()) orNothing(host, () => recorder.observe(session, event, meter.turnStartedAt))
        if (isInParentsLog) return
        budgetLog.reach(event.time)
        meter.apply(event)
        const hasSetBudget = budgetLog.apply(event)
        if (!live) return
        const parent = event.kind === 'turn-start' && this.parentOf(session)
        if (parent) this.of(parent).meter.subagents.set(session.id, meter)
        for (const listener of this.#listeners) listener(session, event, hasSetBudget)
      }
      return { meter, budgetLog, apply }
    })
  }

  onEvent(listener: Listener): void {
    this.#listeners.push(listener)
  }

  /** The loaded session that a subagent was started by. */
  parentOf({ parentId }: Session): Session | undefined {
    return parentId === undefined ? undefined : this.#host.liveSession(parentId)
  }

  /** Reads the logs of the session and of its subagents, each once. One that cannot be read is left out. */
  async read(session: Session): Promise<void> {
    await this.of.catchUp(session)
    const { meter } = this.of(session)
    const family = new Set([meter])
    for (const { subagents } of family) {
      for (const [id, known] of subagents) {
        const read = known === undefined ? await this.#meterOf(id) : known
        // The subagent may have begun a turn meanwhile, and then its live meter is there.
        if (subagents.get(id) === undefined) subagents.set(id, read)
        if (read) family.add(read)
      }
    }
  }

  async #meterOf(id: string): Promise<Meter | null> {
    const session = await this.#host.readOnce(id).catch(() => undefined)
    if (!session) return null
    await this.of.catchUp(session)
    return this.of(session).meter
  }
}
