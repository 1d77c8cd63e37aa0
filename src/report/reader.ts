/** Gathers what is known of a run, from its logs and from its agents. It resumes no session. */
import type { Host } from '../shared/ports/host.ts'
import type { FoldOf, Session } from '../shared/ports/session.ts'
import type { Listed } from '../shared/run/chain.ts'
import type { IdleFacts } from '../shared/run/idle/next.ts'
import type { RunPorts, RunState } from '../shared/run/index.ts'
import type { SecretPorts } from '../shared/secrets/redactor.ts'
import { oneLine } from '../shared/text.ts'
import type { AwayRecord, RunStatus } from '../shared/wire.ts'
import { LastTurn } from './last-turn.ts'
import { type Situation, statusOf } from './status.ts'

export type ReportHost = Host & SecretPorts & RunPorts

export interface Reading {
  run: RunState
  /** The session that has the work. Undefined if its log is gone. */
  current: Session | undefined
  status: RunStatus
}

const MAX_DETAIL_CHARS = 400

/** A proxy may end a request that is silent for longer. */
const HOLD_MS = 25_000

export class RunReader {
  readonly turnOf: FoldOf<LastTurn>
  readonly #host: ReportHost
  /** What the idle owner knew after each session's latest turn, if that ran in this dsh. */
  readonly #decided = new WeakMap<Session, IdleFacts>()
  readonly #awaitingDecision = new Set<() => void>()

  constructor(host: ReportHost) {
    this.#host = host
    this.turnOf = host.follow(() => new LastTurn())
    host.run.idle.join(host, {
      observe: ({ session }, _next, facts) => {
        this.#decided.set(session, facts)
        // A hold in which the decision is made is let go just afterwards.
        for (const answer of this.#awaitingDecision) setImmediate(answer)
      },
    })
  }

  /** Resolves when the idle owner has next decided for any agent, or after `HOLD_MS`. */
  async nextDecision(): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>()
    const timer = setTimeout(resolve, HOLD_MS).unref()
    this.#awaitingDecision.add(resolve)
    await promise
    this.#awaitingDecision.delete(resolve)
    clearTimeout(timer)
  }

  /** A damaged record is reported, and counts as none. */
  awayOf(sessionId: string): AwayRecord | undefined {
    try {
      return this.#host.run.away.of(sessionId)
    } catch (error) {
      return void this.#host.fault(error)
    }
  }

  /** It reads no log, so a stored session's folds must have had its past. The `detail` may hold secrets. */
  statusOf(session: Session | undefined, { activeAt = 0, isExiting = false } = {}): RunStatus {
    const { run } = this.#host
    const turn = session ? this.turnOf(session) : new LastTurn()
    const agent = session && this.#host.agentOf(session)
    const decided = session && this.#decided.get(session)
    const away = session && this.awayOf(session.id)
    const logged: Pick<Situation, 'openTodos' | 'goal' | 'hasRunningJob' | 'hasRunningChild'> = {
      openTodos: turn.todos?.open ?? 0,
      goal: turn.goal && { ...turn.goal, armed: false, roundsLeft: 0 },
      hasRunningJob: false,
      hasRunningChild: false,
    }
    return statusOf({
      ...(agent ? run.workLeft(agent) : logged),
      log: !session ? 'missing' : agent || decided ? 'loaded' : 'stored',
      activity: !agent ? 'none' : !agent.isIdle() ? 'turn' : run.idle.isHolding(agent) ? 'between-turns' : 'none',
      activeAt: turn.activeAt || activeAt,
      wait: turn.waits[0],
      call: [...turn.openCalls.values()].find((call) => !call.hasChildren),
      end: turn.end,
      isExiting,
      isHeld: session !== undefined && run.budgets.isHeld(session),
      isStranded: decided?.isStranded ?? turn.wasAskedToEnd,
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
    for (const log of main) await this.turnOf.catchUp(log)
    const current = this.#holderOf(main, currentId)
    const changedAt = chain.sessions.map(({ session }) => session.changedAt)
    const activeAt = Math.max(startedAt ?? 0, ...changedAt.filter(Number.isFinite))
    const status = this.statusOf(current, { activeAt })
    return { run, current, status: await this.shown(status, current, logs) }
  }

  /** The last successor, unless an earlier session is in a turn, or has had one since a subagent took over from it. */
  #holderOf(main: Session[], currentId: string): Session | undefined {
    const running = main.findLast((log) => this.#host.agentOf(log)?.isIdle() === false)
    const last = main.find(({ id }) => id === currentId)
    const startOf = (log: Session): number => this.turnOf(log).startedAt ?? 0
    const later = last?.isSubagent ? main.findLast((log) => startOf(log) > startOf(last)) : undefined
    // A successor that is another program has no log, and shows only as a running child.
    return running ?? later ?? last ?? main.findLast((log) => this.#host.agentOf(log)?.hasRunningChild())
  }
}
