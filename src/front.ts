/** What the bundle as a whole shows the person: `/pacer`, the browser's data, and the last lines of a headless run. */
import type { ApprovalNotices } from './approval/index.ts'
import type { Away } from './away/index.ts'
import type { PacerConfig } from './config.ts'
import type { Introspect } from './introspect/index.ts'
import type { Notify } from './notify/index.ts'
import type { Reports } from './report/index.ts'
import { startSettings } from './settings/index.ts'
import type { Health } from './shared/health.ts'
import type { Language } from './shared/language.ts'
import type { Host } from './shared/ports/host.ts'
import type { SettingsStore } from './shared/ports/settings.ts'
import type { Run } from './shared/run/index.ts'
import { SAVE_SETTING, type SessionWait, type Status } from './shared/wire.ts'
import { pacerCommand } from './status/command.ts'
import { valuesInForce } from './status/in-force.ts'
import type { Handoffs } from './summary/index.ts'
import { serveChannel } from './web/channel.ts'
import { NO_PULSE, stepPulse } from './web/pulse.ts'

interface Bundle {
  version: string
  config(this: void): PacerConfig
  store: SettingsStore
  health: Health
  language: Language
}

/** A part that is switched off, or that failed to start, is undefined. */
interface Parts {
  run: Run | undefined
  introspect: Introspect | undefined
  approval: ApprovalNotices | undefined
  summary: Handoffs | undefined
  away: Away | undefined
  notify: Notify | undefined
  reports: Reports | undefined
}

/** What every running session is waiting for, each session's oldest wait first. */
function openWaits(host: Host, run: Run): SessionWait[] {
  const running = host.agents().filter((agent) => !agent.isIdle())
  return running.flatMap(({ session }) =>
    [...run.turnsOf(session).waits.all.values()].map((wait) => ({ ...wait, sessionId: session.id })),
  )
}

/** Mount it after the parts. All that it registers is undone when the bundle unloads. */
export function startFront(host: Host, { version, config, store, health, language }: Bundle, parts: Parts): void {
  const { run, introspect, approval, summary, away, notify, reports } = parts
  const running = [introspect, approval, summary].filter((subsystem) => subsystem !== undefined)
  const settings = startSettings(config, store, running)
  const status = async (): Promise<Status> => valuesInForce(version, config(), await settings.view(), parts)
  const waits = (): SessionWait[] => (approval && run ? openWaits(host, run) : [])
  // With no command, notify only serves the browser's bell.
  const listed = { introspect, approval, summary, away, notify: config().notify.command?.length ? notify : undefined }

  host.addCommand(pacerCommand({ version, release: host.release }, listed, { settings, reports }, health, language))
  serveChannel(
    host,
    { status, waits, alerts: notify?.listen, ...reports?.handlers },
    { ...introspect?.handlers, ...summary?.handlers, ...away?.handlers },
  )
  host.serve([SAVE_SETTING], (_endpoint, payload) => settings.save(payload))
  host.project(NO_PULSE, stepPulse)
  host.onUnload(async () => {
    run?.idle.close()
    run?.headless.end()
    const time = (await introspect?.runTime(run?.headless.successorIds() ?? [])) ?? []
    for (const line of (await reports?.ending(time)) ?? time) host.say(line)
  })
}
