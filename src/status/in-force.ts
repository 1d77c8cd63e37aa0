/** The values in force, as the browser asks for them. */
import type { PacerConfig } from '../config.ts'
import type { SettingsView, Status, Thresholds } from '../shared/wire.ts'
import { DEFAULT_THRESHOLD_RATIO, DEFAULT_THRESHOLD_TOKENS } from '../summary/config.ts'

/** A subsystem that is not running is undefined. */
interface Running {
  introspect: object | undefined
  approval: { thresholds(): Thresholds } | undefined
  summary: object | undefined
  away: object | undefined
}

export function valuesInForce(version: string, config: PacerConfig, settings: SettingsView, running: Running): Status {
  const { minOverrunRatio, minOverrunMs } = config.introspect
  const { mode, fixedMs, reportDenials } = config.approval
  const { metric, thresholdTokens, thresholdRatio = DEFAULT_THRESHOLD_RATIO, dryRun, handoff } = config.summary
  const trigger = {
    metric,
    ...(thresholdTokens && { thresholdTokens }),
    thresholdRatio,
    defaultTokens: DEFAULT_THRESHOLD_TOKENS,
  }
  return {
    version,
    now: Date.now(),
    locale: config.locale,
    settings,
    introspect: running.introspect ? { minOverrunRatio, minOverrunMs } : null,
    approval: running.approval ? { mode, fixedMs, reportDenials, thresholds: running.approval.thresholds() } : null,
    summary: running.summary ? { ...trigger, dryRun, handoff: { confirm: handoff.confirm } } : null,
    away: running.away ? { waitMs: config.away.waitMs } : null,
  }
}
