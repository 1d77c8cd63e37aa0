/** The plugin entry: mounts each subsystem that is switched on, then `/pacer` and the browser's data path. */
import type { Context } from '@deepseek-ai/cordis'
import type Schema from '@deepseek-ai/schemastery'
import manifest from '../package.json' with { type: 'json' }
import { startApproval } from './approval/index.ts'
import { configFields, configSchema, readConfig, tunablesOf } from './config.ts'
import { startIntrospect } from './introspect/index.ts'
import { pacerCommand } from './pacer-command.ts'
import { liveSchema } from './shared/config/section.ts'
import { type Area, Health } from './shared/health.ts'
import { markLive, processOf, Seam } from './shared/host/index.ts'
import { type Language, languageOf } from './shared/language.ts'
import type { Host } from './shared/ports/host.ts'
import { BUNDLE_NAME, type Status } from './shared/wire.ts'
import { DEFAULT_THRESHOLD_TOKENS } from './summary/config.ts'
import { startSummary } from './summary/index.ts'
import { serveChannel } from './web/channel.ts'
import { NO_PULSE, stepPulse } from './web/pulse.ts'

export const name = BUNDLE_NAME

/** Empty on purpose: dsh does not boot if a profile lacks a service that is named here. */
export const inject: string[] = []

/** Outside `apply`: a closure made there would keep every subsystem in memory for as long as `mountedHealth` lives. */
const say = (line: string): void => console.error(line)

/** The mounted bundle's. dsh checks an edit through `Config`, outside `apply`. */
let mountedHealth: Health | undefined

export const Config: Schema = configSchema(markLive, (line) => {
  say(line)
  mountedHealth?.reporter('bundle').fault(line)
})

export async function apply(ctx: Context, row: unknown): Promise<void> {
  const { version } = manifest
  const health = new Health(processOf(ctx), say)
  mountedHealth = health
  const seam = new Seam(ctx, health)
  const config = seam.liveConfig({ row, read: readConfig, tunablesOf, tunablesSchema: liveSchema(configFields) })
  const { locale } = config()
  const language = languageOf(locale)

  async function mount<A extends Exclude<Area, 'bundle'>, T>(
    area: A,
    start: (host: Host, own: () => ReturnType<typeof config>[A], language: Language) => T,
    spoken = language,
  ): Promise<T | undefined> {
    if (!config()[area].enabled) return undefined
    return seam.mount(area, spoken, (host) => start(host, () => config()[area], spoken))
  }

  const approval = await mount('approval', startApproval)
  const summary = await mount('summary', startSummary)
  // Last, so that its report is the last message of a step.
  const introspect = await mount('introspect', startIntrospect, languageOf(config().introspect.locale ?? locale))

  function status(): Status {
    const tunables = tunablesOf(config())
    const { reportDenials } = config().approval
    const fallbacks = { defaultTokens: DEFAULT_THRESHOLD_TOKENS, thresholdRatio: config().summary.thresholdRatio }
    return {
      version,
      now: Date.now(),
      locale,
      introspect: introspect ? tunables.introspect : null,
      approval: approval ? { ...tunables.approval, thresholds: approval.thresholds(), reportDenials } : null,
      summary: summary ? { ...tunables.summary, ...fallbacks } : null,
    }
  }

  await seam.mount('bundle', language, (host) => {
    host.addCommand(pacerCommand(version, { introspect, approval, summary }, health, language))
    serveChannel(host, status, { ...introspect?.handlers, ...summary?.handlers })
    if (introspect ?? approval ?? summary) host.project(NO_PULSE, stepPulse)
    return true
  })
}
