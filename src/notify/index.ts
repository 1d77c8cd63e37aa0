/** notify: calls the person back when a session needs them, through their own command and through the browser's bell. */
import { formatExactDuration } from '../shared/duration.ts'
import { contained } from '../shared/health.ts'
import { type Language, Refusal } from '../shared/language.ts'
import { ALERT_EVENTS, type Alerts } from '../shared/ports/alerts.ts'
import type { Host, Subsystem } from '../shared/ports/host.ts'
import type { Session } from '../shared/ports/session.ts'
import type { Bilingual } from '../shared/wire.ts'
import { Bell, type BellPorts } from './bell.ts'
import { alertAtBudgets } from './budget-alerts.ts'
import { type NotifyConfig, wants } from './config.ts'
import { alertAtEndings, type EndingPorts } from './endings.ts'
import { Gatherer, type Told } from './gatherer.ts'
import { Sender, type SenderPorts } from './sender.ts'
import { TEXT } from './text/index.ts'
import { WaitTimers } from './wait-alerts.ts'

/** The ports that this subsystem uses. */
type NotifyHost = SenderPorts & BellPorts & EndingPorts & Pick<Host, 'files' | 'idleAgents'>

export interface Notify extends Subsystem {
  alerts: Alerts
  listen: Bell['listen']
  /** Takes over the turns that are running. Call it once the other subsystems have started. */
  resume(): void
  /** Throws a Refusal if the command fails. */
  sendTest(session: Session): Promise<Bilingual>
}

function describe(config: NotifyConfig, program: string): Bilingual[] {
  const { command = [], afterMs } = config
  const events = ALERT_EVENTS.filter((event) => wants(config, event))
  const after = formatExactDuration(afterMs)
  const hasShell = command.some((word) => /^-[a-z]*c$/.test(word))
  return [
    TEXT.both((t) => t.status.runs(program, events)),
    ...(events.includes('approval') || events.includes('question') ? [TEXT.both((t) => t.status.waits(after))] : []),
    ...(!hasShell && command.some((word) => /\$\{?PACER_/.test(word)) ? [TEXT.both((t) => t.status.unexpanded)] : []),
    TEXT.both((t) => t.status.tryIt),
  ]
}

export function startNotify(host: NotifyHost, config: NotifyConfig, language: Language): Notify {
  const sender = new Sender(host, config, language)
  const bell = new Bell(host)
  const unsent = new Set<Promise<void>>()

  function track(work: Promise<void>): void {
    const tracked = work.catch(host.fault).finally(() => unsent.delete(tracked))
    unsent.add(tracked)
  }

  const tell = contained(host, (told: Told) => {
    bell.add(told)
    track(sender.send(told))
  })
  const gatherer = new Gatherer(tell)
  const alert: Alerts['alert'] = (one, stored = Promise.resolve(true)) =>
    track(
      stored.then((isDue) => {
        if (!isDue) return
        // A headless dsh has only one run.
        if (one.cause === undefined || one.event === 'finished' || host.headless.isRunning())
          tell({ ...one, others: [] })
        else gatherer.add(one)
      }),
    )

  const timersOf = host.follow(
    (session) => new WaitTimers({ host, alert, afterMs: config.afterMs, onOver: () => bell.changed() }, session),
  )
  const allTimers = (): WaitTimers[] =>
    [...host.runningAgents(), ...host.idleAgents()].map(({ session }) => timersOf(session))
  const resumeEndings = alertAtEndings(host, alert)
  alertAtBudgets(host, alert, (session) => {
    // A run that is away stops at its limit and says so, which is enough for anyone who hears of stops.
    if (host.run.away.standingOf?.(session)) return wants(config, 'budget') && !wants(config, 'stopped')
    return wants(config, 'budget') || bell.isHeard
  })
  // Each wait of a headless run is followed by a new decision, which asks again.
  host.run.idle.join(host, { pending: () => (unsent.size > 0 ? Promise.race(unsent) : undefined) })
  // A notification under way is not waited for: it goes on by itself, and one that hangs would hold up the reload.
  host.onUnload(async () => {
    sender.stop()
    for (const timers of allTimers()) timers.stop()
  })

  return {
    alerts: { alert, canReach: () => wants(config, 'stopped') || bell.isHeard },
    listen: (payload) => bell.listen(payload),
    describe: () => describe(config, sender.program),
    resume: contained(host, () => {
      sender.inherit((told) => track(sender.send(told)))
      resumeEndings()
      for (const timers of allTimers()) timers.update()
    }),
    async sendTest({ id }) {
      const failure = await sender.sendTest(id)
      if (!failure) return TEXT.both((t) => t.status.testSent(sender.program))
      host.fault(failure[language])
      throw new Refusal(failure, 'failed')
    },
  }
}
