import { ACCEPTS, ERROR } from '../shared/config/error-text.ts'
import { choice, factor, flag, integer, live, milliseconds, share, withDefault } from '../shared/config/fields.ts'
import { ConfigError, type Values } from '../shared/config/section.ts'

/** The threshold before the person's pace is known, and of `fixed` mode when no duration is given. */
export const DEFAULT_THRESHOLD_MS = 30_000

export const MAX_SAMPLES = 20

export const approvalFields = {
  enabled: withDefault(flag, true),
  mode: live(choice(['auto', 'fixed'])),
  fixedMs: live(milliseconds(0)),
  thresholdMs: milliseconds(0),
  floorMs: withDefault(milliseconds(0), 10_000),
  ceilingMs: withDefault(milliseconds(0), 300_000),
  multiplier: withDefault(factor(1), 3),
  minSamples: withDefault(integer(1, MAX_SAMPLES), 3),
  rejectionScale: withDefault(share, 0.5),
  reportDenials: withDefault(flag, true),
}

type Written = Values<typeof approvalFields>

export type ApprovalConfig = Omit<Written, 'mode' | 'fixedMs' | 'thresholdMs'> & {
  mode: 'auto' | 'fixed'
  fixedMs: number
  /** What `thresholdMs` says, while a different `fixedMs` takes its place. */
  replacedMs?: number
}

export function resolveApproval({ mode, fixedMs, thresholdMs, ...rest }: Written): ApprovalConfig {
  if (rest.ceilingMs < rest.floorMs) {
    throw new ConfigError(
      'approval.ceilingMs',
      rest.ceilingMs,
      ERROR.expected(ACCEPTS.atLeast('approval.floorMs', rest.floorMs)),
    )
  }
  const written = fixedMs ?? thresholdMs
  return {
    ...rest,
    mode: mode ?? (written === undefined ? 'auto' : 'fixed'),
    fixedMs: written ?? DEFAULT_THRESHOLD_MS,
    ...(thresholdMs !== undefined && thresholdMs !== written && { replacedMs: thresholdMs }),
  }
}
