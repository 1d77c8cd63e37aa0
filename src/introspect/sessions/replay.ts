/** Reads a log again from its start, for the turns and spans that its live ledger no longer holds. */
import type { Session } from '../../shared/ports/session.ts'
import type { RunHost } from '../../shared/run/index.ts'
import { runInSlices } from '../../shared/slices.ts'
import type { TimeSummary } from '../../shared/wire.ts'
import { explain } from '../findings/turn-analysis.ts'
import { Ledger } from '../ledger/ledger.ts'
import type { Turn } from '../ledger/turn.ts'
import { TEXT } from '../text/index.ts'

/** The time up to which a running turn counts. Undefined for a stored session, where that is its last event. */
export const nowFor = (host: RunHost, session: Session): number | undefined =>
  host.liveSession(session.id) === session ? host.run.recorder.now() : undefined

/** A ledger of the caller's own, with every turn and its spans. It reads with pauses. */
export async function replay(host: RunHost, session: Session, signal?: AbortSignal): Promise<Ledger> {
  const ledger = new Ledger(host.run.recorder.store.of(session), Infinity)
  await session.visitEvents((event) => ledger.apply(event), 0, signal)
  return ledger
}

/** One turn, however old, with its summary and the start of the next. It throws a Refusal if there is no such turn. */
export async function replayTurn(
  host: RunHost,
  session: Session,
  number: number,
  signal?: AbortSignal,
): Promise<{ turn: Turn; summary: TimeSummary; nextStartedAt: number }> {
  const ledger = await replay(host, session, signal)
  const turns = [...ledger.history.turns, ledger.peek(nowFor(host, session))]
  const at = turns.findIndex((turn) => turn?.turn === number)
  const turn = turns[at]
  if (!turn) throw TEXT.refusal((t) => t.command.noSuchTurn(number, ledger.latest?.turn ?? 0), 'not-found')
  const summary = await runInSlices(explain(turn, session.id, await host.run.prices.load()), signal)
  return { turn, summary, nextStartedAt: turns[at + 1]?.startedAt ?? Infinity }
}
