/** The plugin entry: mounts the run model, each subsystem that is switched on, then `/pacer` and the browser's data path. */
import type { Context } from '@deepseek-ai/cordis'
import type Schema from '@deepseek-ai/schemastery'
import manifest from '../package.json' with { type: 'json' }
import { startApproval } from './approval/index.ts'
import { startAway } from './away/index.ts'
import { configSchema, readConfig } from './config.ts'
import { startFront } from './front.ts'
import { startIntrospect } from './introspect/index.ts'
import { startNotify } from './notify/index.ts'
import { startReports } from './report/index.ts'
import { Health, orNothing } from './shared/health.ts'
import { markLive, type Part, processOf, Seam } from './shared/host/index.ts'
import { languageOf } from './shared/language.ts'
import { NO_ALERTS } from './shared/ports/alerts.ts'
import type { Session } from './shared/ports/session.ts'
import { Run, type RunHost } from './shared/run/index.ts'
import { SecretMemory } from './shared/secrets/redactor.ts'
import { priceTableOf } from './shared/spend/price-table.ts'
import { BUNDLE_NAME } from './shared/wire.ts'
import { changesOf } from './summary/brief/facts/run-changes.ts'
import { startSummary } from './summary/index.ts'
import { handoffRecords } from './summary/state/links.ts'
import type { FileStore } from './summary/state/store.ts'

export const name = BUNDLE_NAME

/** Empty on purpose: dsh does not boot if a profile lacks a service that is named here. */
export const inject: string[] = []

/** dsh unloads the parts in the reverse of this order. */
const MOUNT_ORDER = ['notify', 'approval', 'summary', 'away', 'introspect'] as const

const say = (line: string): void => console.error(line)

export const Config: Schema = configSchema(markLive, say)

export async function apply(ctx: Context, row: unknown): Promise<void> {
  const { version } = manifest
  const health = new Health(processOf(ctx), say)
  const seam = new Seam(ctx, health)
  const { config, store } = seam.liveSettings({ row, read: readConfig })
  const { locale } = config()
  const language = languageOf(locale)
  const timeLanguage = languageOf(config().introspect.locale ?? locale)

  await seam.follow(['run', ...MOUNT_ORDER.filter((part) => config()[part].enabled), 'report', 'front'])
  const common = seam.mount('run', language, (host) => {
    const { store: records, links } = handoffRecords(host)
    const secrets = new SecretMemory().redactor(host, links)
    const priceTable = priceTableOf(config().introspect.prices)
    const run = new Run({ ...host, secrets }, { links, priceTable, language, budgetLanguage: timeLanguage })
    return { records, secrets, run }
  })
  /** Every part but the front needs the run model. */
  const mount = <T>(part: Part, start: (host: RunHost, records: FileStore) => T, spoken = language): T | undefined =>
    common &&
    seam.mount(part, spoken, (host) => start({ ...host, secrets: common.secrets, run: common.run }, common.records))

  const notify = mount('notify', (host) => startNotify(host, config().notify, language))
  const alerts = notify?.alerts ?? NO_ALERTS
  const approval = mount('approval', (host) => startApproval(host, () => config().approval, language))
  const summary = mount('summary', (host, records) =>
    startSummary({ ...host, ...alerts }, () => config().summary, language, records),
  )
  const asksBeforeHandoff = (): boolean => summary !== undefined && config().summary.handoff.confirm
  const away = mount('away', (host) =>
    startAway({ ...host, ...alerts, asksBeforeHandoff }, () => config().away, language),
  )
  // Last, so that its report is the last message of a step.
  const introspect = mount(
    'introspect',
    (host) => startIntrospect(host, () => config().introspect, timeLanguage),
    timeLanguage,
  )
  const findings = async (session: Session) => (await introspect?.findingsOfChain(session)) ?? []
  const edition = JSON.stringify([version, config().introspect.prices])
  const reports = mount('report', (host) => startReports(host, { changes: changesOf, findings, edition }, language))
  // A fold that is added after this would read a long session's past in one go.
  await seam.catchUp()
  notify?.resume()
  const run = common?.run
  orNothing(health.reporter('bundle'), () => run?.idle.resume())
  away?.resume()
  seam.release()

  const parts = { run, introspect, approval, summary, away, notify, reports }
  seam.mount('front', language, (host) => startFront(host, { version, config, store, health, language }, parts))
}
