/** report: says how a run went, in `/pacer`, on the Runs page and at the end of a headless run. It calls no model. */
import type { Language } from '../shared/language.ts'
import type { Session } from '../shared/ports/session.ts'
import type { RunHost } from '../shared/run/index.ts'
import type { Answers, RunEndpoints } from '../shared/wire.ts'
import { runCalls } from './calls.ts'
import { runControls } from './controls.ts'
import { reportBody, reportJson, statusLines } from './layout.ts'
import { RunLister } from './list.ts'
import { RunReader } from './reader.ts'
import { type Report, reportOf, type ReportSources } from './report.ts'
import { TEXT } from './text/index.ts'

export interface Reports {
  handlers: Answers<keyof RunEndpoints>
  /** The state of the session's run, what to do next, and why its budget cannot be kept if that is so. */
  state(session: Session, signal: AbortSignal): Promise<string[]>
  /** It rejects with a Refusal if the session has had no turn. */
  print(session: Session, format: 'text' | 'json', signal: AbortSignal): Promise<string>
  /** The lines that end a headless run, whose first one takes in `time`'s first. There are none in another profile. */
  ending(time: string[]): Promise<string[]>
}

export function startReports(host: RunHost, sources: ReportSources, language: Language): Reports {
  const reader = new RunReader(host)
  const lister = new RunLister(host, reader, sources.edition)
  const controls = runControls(host, language)
  const words = TEXT[language].report

  async function report(sessionId: string, signal?: AbortSignal): Promise<Report> {
    const reading = await reader.read(sessionId, signal)
    if (!reading) throw TEXT.refusal((t) => t.report.noRun)
    return reportOf({ host, reader, sources }, reading, signal)
  }

  /** The sessions of a headless run, by their last step. They are kept, since dsh closes its services before the run's last lines. */
  const started = new Set<Session>()
  host.run.onEvent(host, (session, { kind }) => {
    if ((kind !== 'turn-start' && kind !== 'step-start') || !host.headless.isRunning()) return
    if (kind === 'step-start') started.delete(session)
    started.add(session)
  })

  return {
    handlers: {
      runs: () => lister.list(),
      'run-calls': runCalls(host, reader),
      async 'run-report'({ sessionId }) {
        const found = await report(sessionId)
        return { en: reportBody(found, 'en'), zh: reportBody(found, 'zh') }
      },
      'run-stop': ({ sessionId }) => controls.stop(sessionId),
      'run-go-on': ({ sessionId }) => controls.goOn(sessionId),
    },

    async state(session, signal) {
      const reading = await reader.read(session.id, signal)
      const { budgets } = host.run
      const budget = reading ? reading.run.budget : budgets.of(session)
      const unkept = budget?.unpriced === undefined ? '' : budgets.whyUnpriced(budget.limits, budget.unpriced)[language]
      return [...(reading ? statusLines(reading.status, language) : [words.noRun]), unkept].filter(Boolean)
    },

    async print(session, format, signal) {
      const found = await report(session.id, signal)
      if (format === 'json') return reportJson(found, language)
      return [...statusLines(found, language).filter(Boolean), '', reportBody(found, language)].join('\n')
    },

    async ending(time) {
      // A successor's link is written after its turn has begun, so which sessions are the run's own is asked only now.
      const last = [...started].findLast((session) => !host.run.isDelegate(session))
      // A successor that is another program has no log from which to tell its state.
      if (!last || reader.hasHandedOff(last)) return time
      const status = reader.statusOf(last, { isExiting: true })
      // The run's own ending has already printed a successor's error.
      if (status.cause === 'error' && host.run.headless.successorIds().includes(last.id)) status.detail = ''
      const [state] = statusLines(await reader.shown(status, last), language)
      return [[state, time[0]].filter(Boolean).join(words.gap), ...time.slice(1)]
    },
  }
}
