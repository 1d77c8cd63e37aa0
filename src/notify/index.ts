/** notify: calls the person back when a session needs them, through their own command and through the browser's bell. */
import { formatExactDuration } from '../shared/duration.ts'
import { contained } from '../shared/health.ts'
import { type Language, Refusal } from '../shared/language.ts'
import { Pending } from '../shared/pending.ts'
import { ALERT_EVENTS, type Alerts } from '../shared/ports/alerts.ts'
import type { Subsystem } from '../shared/ports/host.ts'
import type { Session } from '../shared/ports/session.ts'
import type { RunHost } from '../shared/run/index.ts'
import type { Bilingual } from '../shared/wire.ts'
import { Bell } from './bell.ts'
import { alertAtBudgets } from './budget-alerts.ts'
import { type NotifyConfig, wants } from './config.ts'
import { alertAtEndings } from './endings.ts'
import { Gatherer, type Told } from './gatherer.ts'
import { Sender } from './sender.ts'
import { TEXT } from './text/index.ts'
import { alertAtWaits } from './wait-alerts.ts'

export interface Notify extends Subsystem {
  alerts: Alerts
  listen: Bell['listen']
  /** Takes over what an earlier load has left. Call it once the other subsystems have started. */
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

export function startNotify(host: RunHost, config: NotifyConfig, language: Language): Notify {
  const sender = new Sender(host, config, language)
  const bell = new Bell(host)
  const unsent = new Pending(host)
  const send = (told: Told): void => void unsent.add(sender.send(told))
  const tell = contained(host, (told: Told) => {
    bell.add(told)
    send(told)
  })
  const gatherer = new Gatherer(tell)
  const alert: Alerts['alert'] = (one, stored = Promise.resolve(true)) =>
    void unsent.add(
      stored.then((isDue) => {
        if (!isDue) return
        // A headless dsh has only one run.
        if (one.cause === undefined || one.event === 'finished' || host.headless.isRunning())
          tell({ ...one, others: [] })
        else gatherer.add(one)
      }),
    )

  const takeOverWaits = alertAtWaits(host, { alert, afterMs: config.afterMs, onOver: () => bell.changed() })
  alertAtEndings(host, alert)
  alertAtBudgets(host, alert, (session) => {
    // A run that is away stops at its limit and says so, which is enough for anyone who hears of stops.
    if (host.run.away.standingOf(session)) return wants(config, 'budget') && !wants(config, 'stopped')
    return wants(config, 'budget') || bell.isHeard
  })
  host.run.idle.join(host, { pending: () => unsent.done() })
  // A notification under way is not waited for: it goes on by itself, and one that hangs would hold up the reload.
  host.onUnload(async () => sender.stop())

  return {
    alerts: { alert, canReach: () => wants(config, 'stopped') || bell.isHeard },
    listen: (payload) => bell.listen(payload),
    describe: () => describe(config, sender.program),
    resume: contained(host, () => {
      takeOverWaits()
      sender.inherit(send)
    }),
    async sendTest({ id }) {
      const failure = await sender.sendTest(id)
      if (!failure) return TEXT.both((t) => t.status.testSent(sender.program))
      host.fault(failure[language])
      throw new Refusal(failure, 'failed')
    },
  }
}
