/** summary: hands a session that has crossed a token threshold to a fresh agent. */
import type { Language } from '../shared/language.ts'
import type { Handlers, Subsystem } from '../shared/ports/host.ts'
import type { Redactor } from '../shared/secrets/redactor.ts'
import { KEEP_SECRETS } from '../shared/secrets/secrets.ts'
import type { HandoffEndpoints } from '../shared/wire.ts'
import type { SummaryConfig } from './config.ts'
import { handoffCommand } from './controls/command.ts'
import { handoffRoutes } from './controls/routes.ts'
import { describeHandoff } from './controls/view.ts'
import { Attempts } from './handoff/attempts.ts'
import { handoffParticipant, onCompacted } from './handoff/automatic.ts'
import type { HandoffContext } from './handoff/context.ts'
import { dropDraftsOfDeletedSessions } from './handoff/deleted-sessions.ts'
import { Inheritance } from './handoff/inheritance.ts'
import { carryOver, successorNotices, wrapUpNotices } from './handoff/notices.ts'
import { recover } from './handoff/recover.ts'
import { addRecallTool } from './recall/tool.ts'
import { Machine } from './state/machine.ts'
import type { FileStore } from './state/store.ts'
import { thresholdNotes } from './trigger/notes.ts'
import { Usage } from './trigger/usage.ts'

export interface Handoffs extends Subsystem {
  handlers: Handlers<keyof HandoffEndpoints>
}

export function startSummary(
  host: HandoffContext['host'],
  config: () => SummaryConfig,
  language: Language,
  store: FileStore,
): Handoffs {
  const machine = new Machine({
    store,
    logFolderOf: host.logFolderOf,
    isDryRun: () => config().dryRun,
    announce(text) {
      // In the headless profile nobody can look at the header or run `/pacer`.
      if (!host.successors.hostsSessions()) host.say(text[language])
    },
    alert: host.alert,
    fault: host.fault,
    onWritten: (failure) => host.limit('store', failure),
  })
  const attempts = new Attempts(machine, host.run.idle)
  const usageOf = host.follow(
    (session) =>
      new Usage(session, () => {
        offerRecall(session)
        onCompacted(context, session)
      }),
  )
  const secrets: Redactor = {
    of: async (session, search) => (config().redactSecrets ? host.secrets.of(session, search) : KEEP_SECRETS),
  }
  const context: HandoffContext = {
    host,
    language,
    config,
    usageOf,
    machine,
    attempts,
    inheritance: new Inheritance({ recordOf: machine.recordOf, readOnce: host.readOnce }),
    secrets,
    recoveries: new Map(),
    draftQueue: Promise.resolve(),
  }
  /** The settings card belongs to no session, so its notes go by the model of the latest turn. */
  let lastWindow: number | undefined

  host.onLoad((agent) => void recover(context, agent))
  dropDraftsOfDeletedSessions(context, store)
  host.run.idle.join(host, handoffParticipant(context))
  host.onIdle((agent) => {
    if (!agent.session.isSubagent) lastWindow = usageOf(agent.session).contextWindow ?? lastWindow
  })
  host.onInput(
    ({ id }) => attempts.isUnderWay(id),
    ({ id }) => attempts.drop(id, 'message'),
  )
  const offerRecall = addRecallTool(context)
  host.addCommand(handoffCommand(context))
  if (config().carryOver)
    host.beforeStep((session) => (usageOf(session).justCompacted ? carryOver(context, session) : []))
  host.beforeStep((session, step) => (step === 1 ? successorNotices(context, session) : []))
  host.beforeStep(wrapUpNotices(context))
  host.onUnload(async () => {
    await attempts.close()
    await Promise.all([context.draftQueue, ...context.recoveries.values()])
    await store.drain()
  })

  return {
    describe: (session) => describeHandoff(context, session),
    notes: (session) =>
      thresholdNotes(config(), session ? usageOf(session) : { contextWindow: lastWindow, unbilled: false }),
    handlers: handoffRoutes(context),
  }
}
