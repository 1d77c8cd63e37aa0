/** summary: hands a session that has crossed a token threshold to a fresh agent. */
import type { Language } from '../shared/language.ts'
import { Pending } from '../shared/pending.ts'
import type { Handlers, Subsystem } from '../shared/ports/host.ts'
import { Queue } from '../shared/queue.ts'
import type { HandoffEndpoints } from '../shared/wire.ts'
import type { SummaryConfig } from './config.ts'
import { handoffCommand } from './controls/command.ts'
import { copyChangesToFork } from './controls/drafts.ts'
import { handoffRoutes } from './controls/routes.ts'
import { describeHandoff } from './controls/view.ts'
import { handoffParticipant, onCompacted } from './handoff/automatic.ts'
import { dropDraftsOfDeletedSessions } from './handoff/deleted-sessions.ts'
import { carryOver, successorNotices, wrapUpNotices } from './handoff/notices.ts'
import { recover } from './handoff/recover.ts'
import { Usage } from './log/usage.ts'
import { addRecallTool } from './recall/tool.ts'
import { type HandoffContext, LoadedSource, Source } from './source.ts'
import { inheritance } from './state/inheritance.ts'
import { Machine } from './state/machine.ts'
import type { FileStore } from './state/store.ts'
import { holdsAgent } from './state/transition.ts'
import { thresholdNotes } from './threshold.ts'

export interface Handoffs extends Subsystem {
  handlers: Handlers<keyof HandoffEndpoints>
}

export function startSummary(
  host: HandoffContext['host'],
  config: () => SummaryConfig,
  language: Language,
  store: FileStore,
): Handoffs {
  const machine = new Machine({ host, store, language, isDryRun: () => config().dryRun })
  const usageOf = host.follow(
    (session) =>
      new Usage(session, () => {
        offerRecall(session)
        const source = new Source(context, session).loaded()
        if (source) onCompacted(source)
      }),
  )
  const unloading = new AbortController()
  const context: HandoffContext = {
    host,
    language,
    config,
    usageOf,
    store,
    machine,
    factsBehind: inheritance(host, store),
    unloading: unloading.signal,
    unfinished: new Pending(host),
    recoveries: new Map(),
    draftChanges: new Queue(),
  }
  /** The settings card belongs to no session, so its notes go by the model of the latest turn. */
  let lastWindow: number | undefined

  host.onLoad((agent) => {
    const source = new LoadedSource(context, agent).reread()
    void recover(source)
    copyChangesToFork(source)
  })
  for (const agent of host.agents()) copyChangesToFork(new LoadedSource(context, agent))
  dropDraftsOfDeletedSessions(context)
  host.run.idle.join(host, handoffParticipant(context))
  host.onIdle(({ session }) => {
    if (!session.isSubagent) lastWindow = usageOf(session).contextWindow ?? lastWindow
  })
  // A message stops only an attempt that keeps it waiting.
  host.onInput(
    ({ id }) => holdsAgent(machine.attempts.get(id)),
    ({ id }) => machine.attempts.get(id)?.drop('message'),
  )
  const offerRecall = addRecallTool(context)
  host.addCommand(handoffCommand(context))
  if (config().carryOver)
    host.beforeStep((session) => (usageOf(session).justCompacted ? carryOver(new Source(context, session)) : []))
  host.beforeStep((session, step) => (step === 1 ? successorNotices : wrapUpNotices)(new Source(context, session)))
  host.onUnload(async () => {
    unloading.abort()
    await context.unfinished.done()
    await context.draftChanges.done
    await store.writes.done
  })

  return {
    describe: (session) => describeHandoff(new Source(context, session).reread()),
    notes: (session) => thresholdNotes(config(), session ? usageOf(session) : { contextWindow: lastWindow }),
    handlers: handoffRoutes(context),
  }
}
