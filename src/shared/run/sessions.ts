/** What the run model knows of each session: its turns, its meter and its budget, and the meters of its subagents. */
import type { PacerEvent } from '../log/events.ts'
import { orNothing } from '../health.ts'
import type { HandoffLinks } from '../ports/catalog.ts'
import type { Host } from '../ports/host.ts'
import type { FoldOf, Session } from '../ports/session.ts'
import { ASSIGNMENTS, BudgetLog } from './budget/budget-log.ts'
import { Meter } from './meter.ts'
import type { Turns } from './turns.ts'
import type { UnloggedRecorder } from './unlogged/recorder.ts'

export interface SessionFolds {
  meter: Meter
  budgetLog: BudgetLog
}

interface SessionParts {
  host: Host
  links: HandoffLinks
  recorder: UnloggedRecorder
  isRecording(this: void): boolean
  /** Called after the folds have had a live event. */
  onEvent(this: void, session: Session, event: PacerEvent, hasSetBudget: boolean): void
}

export class Sessions {
  readonly of: FoldOf<SessionFolds>
  readonly links: HandoffLinks
  readonly #host: Host

  constructor({ host, links, recorder, isRecording, onEvent }: SessionParts) {
    this.#host = host
    this.links = links
    this.of = host.follow((session) => {
      const assignment = orNothing(host, () => ASSIGNMENTS.read(host.files, session.id))
      const meter = new Meter(session.id, recorder.store.of(session))
      const budgetLog = new BudgetLog(meter, assignment, () => links.handoverTo(session.id)?.budget)
      // A subagent's log can begin with a copy of its parent's, which its model has read, but which is none of its own work.
      let isInParentsLog = session.isSubagent
      const apply = (event: PacerEvent, live: boolean): void => {
        if (event.kind === 'turn-start' && !event.inherited) isInParentsLog = false
        if (live && isRecording()) orNothing(host, () => recorder.observe(session, event, meter.turns.runningSince))
        if (isInParentsLog) return meter.turns.apply(event)
        budgetLog.reach(event.time)
        meter.apply(event)
        const hasSetBudget = budgetLog.apply(event)
        if (!live) return
        const parent = event.kind === 'turn-start' && this.parentOf(session)
        if (parent) this.of(parent).meter.subagents.set(session.id, meter)
        onEvent(session, event, hasSetBudget)
      }
      return { meter, budgetLog, apply }
    })
  }

  turnsOf(session: Session): Turns {
    return this.of(session).meter.turns
  }

  /** The loaded session that a subagent was started by. */
  parentOf({ parentId }: Session): Session | undefined {
    return parentId === undefined ? undefined : this.#host.liveSession(parentId)
  }

  /** The loaded session that handed its work to this one. */
  predecessorOf({ id }: Session): Session | undefined {
    const predecessorId = this.links.predecessorOf(id)
    return predecessorId === undefined ? undefined : this.#host.liveSession(predecessorId)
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
