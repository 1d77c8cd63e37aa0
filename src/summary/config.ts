import { ACCEPTS, ERROR } from '../shared/config/error-text.ts'
import {
  amount,
  choice,
  flag,
  integer,
  live,
  milliseconds,
  share,
  text,
  tokens,
  withDefault,
} from '../shared/config/fields.ts'
import { ConfigError, type Values } from '../shared/config/section.ts'
import type { SuccessorKind } from '../shared/ports/successors.ts'
import { LIMITS } from '../shared/wire.ts'

export const DEFAULT_THRESHOLD_TOKENS = 100_000_000
export const DEFAULT_THRESHOLD_RATIO = 0.6
export const DEFAULT_MAX_INPUT_CHARS = 48_000
export const DEFAULT_MAX_UNATTENDED = 3

const name = text(200)

export const summaryFields = {
  enabled: withDefault(flag, true),
  metric: live(withDefault(choice(['total', 'context']), 'total')),
  thresholdTokens: live(tokens(1000)),
  thresholdRatio: live(share),
  midTurn: live(withDefault(flag, true)),
  maxUnattended: withDefault(integer(0), DEFAULT_MAX_UNATTENDED),
  onlyCompletedTurns: withDefault(flag, true),
  summarizeSubagentSessions: withDefault(flag, false),
  maxConsecutiveFailures: withDefault(integer(0), 3),
  dryRun: live(withDefault(flag, false)),
  redactSecrets: withDefault(flag, true),
  carryOver: withDefault(flag, true),
  summary: {
    provider: name,
    model: name,
    maxInputChars: amount(1000),
    maxOutputTokens: withDefault(tokens(256), 4096),
    timeoutMs: withDefault(milliseconds(1000, 86_400_000), 120_000),
  },
  handoff: {
    target: choice(['auto', 'session', 'subagent']),
    confirm: live(withDefault(flag, false)),
    provider: name,
    delivery: choice(['parent', 'caller']),
    labelPrefix: withDefault(name, 'handoff'),
    promptTemplate: text(LIMITS.templateChars),
  },
}

export type SummaryConfig = Values<typeof summaryFields>

export function checkSummary({ summary: { provider, model } }: SummaryConfig): void {
  if ((provider === undefined) === (model === undefined)) return
  const [written, missing] = provider === undefined ? ['model', 'provider'] : ['provider', 'model']
  throw new ConfigError(
    `summary.summary.${written}`,
    provider ?? model,
    ERROR.expected(ACCEPTS.alongWith(`summary.summary.${missing}`)),
  )
}

/** Whether the config asks for a kind of successor. Such a config gets one in every profile. */
export function namesSuccessor({ handoff: { target, provider, delivery } }: SummaryConfig): boolean {
  return (target ?? provider ?? delivery) !== undefined
}

/**
 * `endsRun` is for an agent whose end is the end of a headless run. Its successor is by default a session, which can be
 * resumed and can take a goal. A subagent does not wake it by default, because its own answer ends the run.
 */
export function successorKind(
  config: SummaryConfig,
  { hostsSessions, endsRun }: { hostsSessions: boolean; endsRun: boolean },
): SuccessorKind {
  const { provider, delivery } = config.handoff
  const target = config.handoff.target ?? (namesSuccessor(config) ? 'subagent' : endsRun ? 'session' : 'auto')
  if (target === 'session' || (target === 'auto' && hostsSessions)) return { target: 'session' }
  return { target: 'subagent', provider: provider ?? 'spawn', delivery: delivery ?? (endsRun ? 'caller' : 'parent') }
}
