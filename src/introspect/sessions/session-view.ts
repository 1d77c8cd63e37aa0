/** A ledger as people see it: in the archive file, the Web UI and `/time`. */
import type { JsonObject } from '../../shared/json.ts'
import type { Language } from '../../shared/language.ts'
import { commandOf, subjectOf } from '../../shared/shell/subject.ts'
import type { Overview, ToolCost, TurnBar, TurnView } from '../../shared/wire.ts'
import type { IntrospectConfig } from '../config.ts'
import type { Ledger } from '../ledger/ledger.ts'
import { bucketsOf, type Overrun, triggerOf, type Turn } from '../ledger/turn.ts'
import { describeTurn } from '../notices/overrun-report.ts'

/** A tool that took no time gets no row. A call that began on the other side of a reflection's edge counts here too. */
function shownTools(ranked: ToolCost[] = []): ToolCost[] {
  return ranked.filter(({ ms }) => ms > 0).map(({ name, calls, ms }) => ({ name, calls: Math.max(1, calls), ms }))
}

type ShownRun = Pick<Overview, 'budget' | 'isPaused' | 'hasRunningChild'>

export class SessionView {
  readonly ledger: Ledger
  /** Undefined for a stored session, whose running turn is shown up to its last event. */
  readonly now: number | undefined
  readonly #config: IntrospectConfig
  readonly #run: ShownRun

  constructor(ledger: Ledger, config: IntrospectConfig, now: number | undefined, run: ShownRun) {
    this.ledger = ledger
    this.#config = config
    this.now = now
    this.#run = run
  }

  overview(): Overview {
    const { history, dormantBy } = this.ledger
    const running = this.ledger.peek(this.now)
    return {
      turns: history.count,
      totals: { ...history.totals },
      calibration: history.calibration(this.#config.maxTurnHistory),
      estimates: { ...history.estimates },
      dormantBy: dormantBy ?? null,
      ...this.#run,
      bars: history.turns.map((turn) => this.bar(turn)),
      running: running ? this.turn(running) : null,
      pageSize: this.#config.maxTurnHistory,
    }
  }

  bar(turn: Turn): TurnBar {
    return {
      turn: turn.turn,
      ...bucketsOf(turn),
      estimateMs: turn.estimateMs ?? null,
      overrunMs: this.#overrun(turn)?.overrunMs ?? null,
    }
  }

  turn(turn: Turn): TurnView {
    const { startedAt, reason, work, reflection, asleepMs, mayMissTime, waits } = turn
    const approvals = reason === 'running' ? this.ledger.openApprovals(this.now) : []
    return {
      ...this.bar(turn),
      startedAt,
      reason,
      asleepMs,
      mayMissTime,
      waits,
      openApprovals: approvals.map(({ tool, args, ms }) => ({
        subject: commandOf(tool, args)?.fullLabel ?? subjectOf(tool, undefined),
        ms,
      })),
      tools: shownTools(work.rankedTools()),
      reflection: { modelMs: reflection?.modelMs ?? 0, tools: shownTools(reflection?.rankedTools()) },
      wakenReason: turn.wakenReason ?? null,
    }
  }

  /** Format 1, which is also dsh-time-introspect's. */
  archive(sessionId: string, language: Language): JsonObject {
    const { turns, injections, count } = this.ledger.history
    const archive = turns.map((turn) => ({
      ...describeTurn(turn, this.#overrun(turn), language),
      turn_info: { started_at: turn.startedAt, reason: turn.reason, estimate_ms: turn.estimateMs ?? null },
    }))
    const partial = count > turns.length ? { omitted_turns: count - turns.length } : {}
    const head = { type: 'time_introspect_archive', version: 1, sessionId, updatedAt: Date.now(), ...partial }
    return { ...head, archive, injections }
  }

  /** Once the next turn has begun the log decides, so changing a limit never rewrites history. */
  #overrun(turn: Turn): Overrun | undefined {
    const { running, dormant, history } = this.ledger
    const undecided = !running && !dormant && turn.turn === history.turns.at(-1)?.turn
    return undecided ? triggerOf(turn, this.#config) : turn.reported
  }
}
