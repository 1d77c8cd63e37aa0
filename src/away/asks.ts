/** Withdraws approvals and questions that nobody answers. Nothing here can grant or answer one. */
import { formatDuration } from '../shared/duration.ts'
import type { Notice, Session } from '../shared/ports/session.ts'
import type { OpenAsk } from '../shared/ports/unattended.ts'
import { oneLine } from '../shared/text.ts'
import { writeSummary } from '../shared/wire/notices.ts'
import type { AwayContext } from './context.ts'
import type { AwayRun } from './runs.ts'
import { TEXT } from './text/index.ts'

/** How long one waits when the person has shown no sign since an earlier one was withdrawn. */
const LATER_WAIT_MS = 60_000

const SUMMARIES = { approval: 'awayApproval', question: 'awayQuestion', plan: 'awayPlan' } as const

/** They are made from the record and the log, since a reload or a crash can come between a withdrawal and the next step. */
function owedNotices({ runs, logOf, language }: AwayContext, session: Session): Notice[] {
  return (runs.of(session)?.record.timeline ?? []).flatMap((entry) => {
    if (entry.kind !== 'withdrawn' || entry.sessionId !== session.id) return []
    const isOwed = entry.noticesBefore >= logOf(session).withdrawalNotices
    if (!isOwed) return []
    const { what, tool } = entry
    const wait = formatDuration(entry.waitMs)
    const summary = writeSummary(SUMMARIES[what], { tool, wait })[language]
    return { summary, text: TEXT[language].notice.withdrawn[what](wait, tool) }
  })
}

export function withdrawAsks(context: AwayContext): void {
  const { host, runs, config, language, unloading } = context
  /** The run for which each is being timed. */
  const timed = new WeakMap<OpenAsk, AwayRun>()

  async function follow(open: OpenAsk): Promise<void> {
    const { session, what, closed, withdraw, ...ask } = open
    const run = runs.of(session)
    if (!run || timed.get(open) === run) return
    timed.set(open, run)
    // dsh's plain question tool does not say which call asks.
    const asking = [...host.run.turnsOf(session).waits.all].findLast(([, { kind }]) => kind === 'question')
    const callId = ask.callId ?? (what === 'approval' ? undefined : asking?.[0])
    const waitMs = Math.min(config().waitMs, run.record.isUnanswered ? LATER_WAIT_MS : Infinity)
    const isUnanswered = await host.sleepUntil(Math.max(ask.since, run.record.since) + waitMs, closed, unloading)
    if (run.record.ended || unloading.aborted) return
    if (!isUnanswered) return void (run.record.isUnanswered && run.change({ isUnanswered }))
    // Withdrawing it would set a run going that has stopped.
    if (run.record.stop) return
    const [tool, noticesBefore] = [oneLine(ask.tool, 64), context.logOf(session).withdrawalNotices]
    const stored = run.note(
      session.id,
      { kind: 'withdrawn', what, tool, callId, waitMs, noticesBefore },
      { isUnanswered },
    )
    // The record goes first, or a crash would leave the log a withdrawal of which nobody is told. Until then an answer stands.
    const entry = run.record.timeline.at(-1)
    const takeBack = (): void =>
      void run.change({ timeline: run.record.timeline.filter((one) => one !== entry), isUnanswered: false })
    closed.addEventListener('abort', takeBack)
    await stored
    closed.removeEventListener('abort', takeBack)
    if (!closed.aborted) withdraw(TEXT[language].notice.unanswered)
  }

  const watch = (ask: OpenAsk): void => void follow(ask).catch(host.fault)
  host.watchAsks(watch)
  runs.onTake = () => host.openAsks().forEach(watch)
  host.beforeStep((session) => owedNotices(context, session))
}
