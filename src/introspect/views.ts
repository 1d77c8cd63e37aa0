/** A ledger as people see it: in the archive file, the Web UI and `/time`. */
import type { JsonObject } from '../shared/json.ts'
import type { Language } from '../shared/language.ts'
import type { Overview, TurnBar, TurnView } from '../shared/wire.ts'
import type { IntrospectConfig } from './config.ts'
import type { Ledger } from './ledger.ts'
import { describeTurn } from './report.ts'
import { introspectMs, type Overrun, triggerOf, type Turn } from './turn.ts'

const COSTLIEST_TOOLS = 10

export class LedgerView {
  readonly ledger: Ledger
  readonly #config: IntrospectConfig
  readonly #now: number | undefined

  /** Without `now`, a running turn is shown up to its last event, as suits a stored session. */
  constructor(ledger: Ledger, config: IntrospectConfig, now?: number) {
    this.ledger = ledger
    this.#config = config
    this.#now = now
  }

  overview(): Overview {
    const { history, budget, dormant } = this.ledger
    const running = this.ledger.peek(this.#now)
    return {
      turns: history.count,
      totals: { ...history.totals },
      tools: history.costliestTools(COSTLIEST_TOOLS),
      calibration: history.calibration(this.#config.maxTurnHistory),
      dormant,
      budget: budget ? { totalMs: budget.totalMs, usedMs: this.ledger.budgetUsedMs(budget, this.#now) } : null,
      bars: history.turns.map((turn) => this.#bar(turn)),
      running: running ? this.turn(running) : null,
      pageSize: this.#config.maxTurnHistory,
    }
  }

  turn(turn: Turn): TurnView {
    const { startedAt, reason, work, reflection, waits } = turn
    return {
      ...this.#bar(turn),
      startedAt,
      reason,
      retryMs: work.retryMs,
      compactionMs: work.compactionMs,
      waits,
      tools: work.rankedTools(),
      reflection: { modelMs: reflection?.modelMs ?? 0, tools: reflection?.rankedTools() ?? [] },
      wakenReason: turn.wakenReason ?? null,
    }
  }

  /** Format 1, which is also dsh-time-introspect's. */
  archive(sessionId: string, language: Language): JsonObject {
    const { turns, injections } = this.ledger.history
    const archive = turns.map((turn) => ({
      ...describeTurn(turn, this.#overrun(turn), language),
      turn_info: { started_at: turn.startedAt, reason: turn.reason, estimate_ms: turn.estimateMs ?? null },
    }))
    return { type: 'time_introspect_archive', version: 1, sessionId, updatedAt: Date.now(), archive, injections }
  }

  /** Once the next turn has begun the log decides, so changing a limit never rewrites history. */
  #overrun(turn: Turn): Overrun | undefined {
    const undecided = !this.ledger.running && turn === this.ledger.history.turns.at(-1)
    return undecided ? triggerOf(turn, this.#config) : turn.reported
  }

  #bar(turn: Turn): TurnBar {
    return {
      turn: turn.turn,
      modelMs: turn.work.modelMs,
      toolMs: turn.work.toolMs,
      introspectMs: introspectMs(turn),
      humanMs: turn.humanMs,
      estimateMs: turn.estimateMs ?? null,
      overrunMs: this.#overrun(turn)?.overrunMs ?? null,
    }
  }
}
