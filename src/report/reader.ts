/** Gathers what is known of a run, from its logs and from its agents. It resumes no session. */
import { orNothing } from '../shared/health.ts'
import { LongPoll } from '../shared/long-poll.ts'
import type { Todo } from '../shared/log/content.ts'
import type { Listed } from '../shared/ports/catalog.ts'
import type { Session } from '../shared/ports/session.ts'
import type { IdleFacts } from '../shared/run/idle/next.ts'
import type { RunHost, RunState } from '../shared/run/index.ts'
import { Turns } from '../shared/run/turns.ts'
import { oneLine } from '../shared/text.ts'
import type { AwayRecord, RunStatus } from '../shared/wire.ts'
import { statusOf } from './status.ts'

export interface Reading {
  run: RunState
  /** The session that has the work. Undefined if its log is gone. */
  current: Session | undefined
  status: RunStatus
  /** Unfinished work keeps its last list through turns that the person did not start, such as nudges. */
  todos: Todo[]
}

const MAX_DETAIL_CHARS = 400

export class RunReader {
  /** Its news is each decision of the idle owner, for any agent. */
  readonly decisions = new LongPoll()
  readonly #host: RunHost
  /** What the idle owner knew after each session's latest turn, if that ran in this dsh. */
  readonly #decided = new WeakMap<Session, IdleFacts>()

  constructor(host: RunHost) {
    this.#host = host
    host.run.idle.join(host, {
      observe: ({ session }, _next, facts) => {
        this.#decided.set(session, facts)
        // A hold in which the decision is made is let go just afterwards.
        if (this.decisions.isHeld) setImmediate(() => this.decisions.answer())
      },
    })
  }

  /** A damaged record is reported, and counts as none. */
  awayOf(sessionId: string): AwayRecord | undefined {
    return orNothing(this.#host, () => this.#host.run.away.of(sessionId))
  }

  /** It reads no log, so a stored session's folds must have had its past. The `detail` may hold secrets. */
  statusOf(session: Session | undefined, { activeAt = 0, isExiting = false } = {}): RunStatus {
    const { run } = this.#host
    const turns = session ? run.turnsOf(session) : new Turns()
    const turn = turns.counted
    const agent = session && this.#host.agentOf(session)
    const decided = session && this.#decided.get(session)
    const away = session && this.awayOf(session.id)
    return statusOf({
      turns,
      work: turns.workLeft(agent),
      log: !session ? 'missing' : agent || decided ? 'loaded' : 'stored',
      activity: !agent ? 'none' : !agent.isIdle() ? 'turn' : run.idle.isHolding(agent) ? 'between-turns' : 'none',
      activeAt: turn.activeAt || activeAt,
      isExiting,
      isHeld: session !== undefined && run.budgets.isHeld(session),
      isStranded: decided?.isStranded ?? turn.wasAskedToEnd === true,
      away: (away?.ended?.at ?? Infinity) >= (turn.startedAt ?? 0) ? away : undefined,
    })
  }

  /** Whether the session's latest turn ran in this dsh, and its work went to a successor. */
  hasHandedOff(session: Session): boolean {
    return this.#decided.get(session)?.handoff === 'made'
  }

  /** The status with its `detail` as one line without secrets. */
  async shown(status: RunStatus, session: Session | undefined, opened: Session[] = []): Promise<RunStatus> {
    if (!session || !status.detail) return status
    const { clean } = await this.#host.secrets.of(session, { opened, extra: [status.detail] })
    return { ...status, detail: oneLine(await clean(status.detail), MAX_DETAIL_CHARS) }
  }

  /** The run that the session belongs to. Undefined if it has had no turn of its own. */
  async read(sessionId: string, signal?: AbortSignal, listed?: Listed): Promise<Reading | undefined> {
    const run = await this.#host.run.read(sessionId, signal, listed)
    const { logs, chain, currentId, startedAt, unreadLogs } = run
    if (startedAt === undefined && unreadLogs === 0) return undefined
    const main = logs.filter(({ id }) => chain.ids.includes(id))
    const current = this.#holderOf(main, currentId)
    const changedAt = chain.sessions.map(({ session }) => session.changedAt)
    const activeAt = Math.max(startedAt ?? 0, ...changedAt.filter(Number.isFinite))
    const status = this.statusOf(current, { activeAt })
    const turns = current && this.#host.run.turnsOf(current)
    const todos =
      turns?.counted.todos?.todos() ?? (status.state === 'finished' ? undefined : turns?.todosSince(Infinity))
    return { run, current, status: await this.shown(status, current, logs), todos: todos ?? [] }
  }

  /** The last successor, unless an earlier session is in a turn, or has had one since a subagent took over from it. */
  #holderOf(main: Session[], currentId: string): Session | undefined {
    const running = main.findLast((log) => this.#host.agentOf(log)?.isIdle() === false)
    const last = main.find(({ id }) => id === currentId)
    const startOf = (log: Session): number => this.#host.run.turnsOf(log).counted.startedAt ?? 0
    const later = last?.isSubagent ? main.findLast((log) => startOf(log) > startOf(last)) : undefined
    // A successor that is another program has no log, and shows only as a running child.
    return running ?? later ?? last ?? main.findLast((log) => this.#host.agentOf(log)?.hasRunningChild())
  }
}
