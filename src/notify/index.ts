/** notify: runs the person's own command when a session needs them. */
import { type Language, Refusal } from '../shared/language.ts'
import { ALERT_EVENTS, type Alerts } from '../shared/ports/alerts.ts'
import type { Host, Subsystem } from '../shared/ports/host.ts'
import type { Session } from '../shared/ports/session.ts'
import type { Bilingual } from '../shared/wire.ts'
import { type NotifyConfig, wants } from './config.ts'
import { ALERT_TEXT, STATUS_TEXT } from './notify-text.ts'
import { Sender, type SenderPorts } from './sender.ts'
import { type Memory, Watcher, type WatcherParts } from './watcher.ts'

/** The ports that this subsystem uses. */
type NotifyHost = SenderPorts & Pick<Host, 'files' | 'follow' | 'onIdle' | 'onUnload' | 'runningAgents'>

/** What the other subsystems know of a session. The entry joins them. */
export type SessionFacts = Pick<WatcherParts, 'budgetOf' | 'isSuccessor'>

export interface Notify extends Subsystem {
  alerts: Alerts
  /** Takes over the turns that are running. Call it once the other subsystems have started. */
  resume(): void
  /** Throws a Refusal if the command fails. */
  sendTest(session: Session): Promise<Bilingual>
}

/** A session is the same object after a reload, so this outlives one, and dies with the session. */
const memories = new WeakMap<Session, Memory>()

function memoryOf(session: Session): Memory {
  const memory = memories.get(session) ?? { toldWaits: new Set(), budget: {} }
  memories.set(session, memory)
  return memory
}

function describe(config: NotifyConfig, program: string): Bilingual[] {
  const { command = [], afterMs } = config
  const events = ALERT_EVENTS.filter((event) => wants(config, event))
  const hasShell = command.some((word) => /^-[a-z]*c$/.test(word))
  return [
    STATUS_TEXT.runs(program, events),
    ...(events.includes('approval') || events.includes('question') ? [STATUS_TEXT.waits(afterMs)] : []),
    ...(!hasShell && command.some((word) => /\$\{?PACER_/.test(word)) ? [STATUS_TEXT.unexpanded] : []),
    STATUS_TEXT.tryIt,
  ]
}

/** Start it before summary: its idle listener then runs after summary's, and never takes the agent from a handoff. */
export function startNotify(host: NotifyHost, config: NotifyConfig, language: Language, facts: SessionFacts): Notify {
  const sender = new Sender(host, config, language)
  const alerts: Alerts = {
    alert: (alert, stored) => sender.send(alert, stored),
    alertsSent: async () => (host.headless.isRunning() ? sender.drain() : undefined),
  }
  const parts: WatcherParts = {
    host,
    alert: alerts.alert,
    afterMs: config.afterMs,
    budgetOf: (session) => (wants(config, 'budget') ? facts.budgetOf(session) : undefined),
    isSuccessor: facts.isSuccessor,
    active: new Set(),
  }
  const watcherOf = host.follow((session) => new Watcher(parts, session, memoryOf(session)))

  host.onIdle((agent) => {
    const watcher = watcherOf(agent.session)
    // It is only still there if an error made it miss the end of the turn.
    parts.active.delete(watcher)
    watcher.checkBudget()
    // A headless run exits, and ends its programs, once its agent is idle. A handoff that has the agent waits by itself.
    if (sender.isBusy && host.headless.isRunning() && !agent.session.isSubagent)
      agent.whileIdle(alerts.alertsSent)?.catch(host.fault)
  })
  // A command under way is not waited for: it goes on by itself, and one that hangs would hold up the reload.
  host.onUnload(async () => {
    for (const watcher of parts.active) watcher.stop()
  })

  return {
    alerts,
    describe: () => describe(config, sender.program),
    resume() {
      try {
        for (const { session } of host.runningAgents()) watcherOf(session).resume()
      } catch (error) {
        host.fault(error)
      }
    },
    async sendTest({ id }) {
      const failure = await sender.run({ event: 'test', sessionId: id, text: ALERT_TEXT.test })
      if (!failure) return STATUS_TEXT.testSent(sender.program)
      host.fault(failure[language])
      throw new Refusal(failure, 'failed')
    },
  }
}
