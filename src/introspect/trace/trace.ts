/** Reads a session and its subagents into one trace. */
import type { JsonObject } from '../../shared/json.ts'
import type { Session } from '../../shared/ports/session.ts'
import { descendantsOf } from '../../shared/run/chain.ts'
import { runInSlices } from '../../shared/slices.ts'
import { rawPrompt, shownLine, shownOpening } from '../sessions/prompts.ts'
import { replay } from '../sessions/replay.ts'
import type { Sources } from '../sessions/sources.ts'
import { TEXT } from '../text/index.ts'
import { type Timeline, traceEvents } from './chrome-trace.ts'
import { type Slice, slicesOf } from './timeline.ts'

async function timelineOf({ host, language }: Sources, session: Session): Promise<Timeline> {
  const text = TEXT[language].trace
  const ledger = await replay(host, session)
  const endedSpans = ledger.latest?.spans.length ?? 0
  ledger.endRunningTurn(host.run.recorder.now())
  // What a subagent inherited is in its parent's timeline.
  const turns = ledger.history.turns.filter(({ inherited }) => !(inherited && session.isSubagent))
  const secrets = await host.secrets.of(session)
  const slices: Slice[][] = []
  for (const turn of turns)
    slices.push(await runInSlices(slicesOf(turn, await shownOpening(turn, secrets, language), endedSpans, text)))
  const title = await shownLine(host.captionOf(session).title || rawPrompt(turns[0]?.prompt), secrets)
  return { name: session.isSubagent ? text.subagent(title) : text.session(title), slices: slices.flat() }
}

/** It resumes no session. A subagent whose log cannot be read is left out, and named in `otherData`. */
export async function traceOf(sources: Sources, session: Session): Promise<JsonObject> {
  const { host, language } = sources
  const timelines = [await timelineOf(sources, session)]
  const skipped: string[] = []
  for (const { id } of descendantsOf(session.id, await host.listSessions())) {
    const subagent = await host.readListed(id).catch(() => undefined)
    if (subagent) timelines.push(await timelineOf(sources, subagent))
    else skipped.push(id)
  }
  let origin = Date.now()
  for (const { slices } of timelines) for (const { startedAt } of slices) origin = Math.min(origin, startedAt)
  return {
    traceEvents: await runInSlices(traceEvents(timelines, origin, TEXT[language].trace)),
    displayTimeUnit: 'ms',
    otherData: { session_id: session.id, started_at: new Date(origin).toISOString(), skipped_subagents: skipped },
  }
}
