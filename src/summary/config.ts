import { badValue } from '../shared/config/read.ts'
import {
  amount,
  choice,
  duration,
  flag,
  integer,
  live,
  section,
  share,
  text,
  tokens,
} from '../shared/config/schemas.ts'
import { LIMITS } from '../shared/wire.ts'

export const DEFAULT_THRESHOLD_TOKENS = 100_000_000
export const DEFAULT_THRESHOLD_RATIO = 0.6
export const DEFAULT_MAX_INPUT_CHARS = 48_000
export const DEFAULT_MAX_UNATTENDED = 3

export const summarySchema = section({
  enabled: flag.default(true),
  metric: live(
    choice(['total', 'context'])
      .default('total')
      .description(
        '`total` is the tokens billed so far, cache reads and writes included. `context` is the current context size',
      ),
  ),
  thresholdTokens: live(
    tokens
      .min(1000)
      .description(
        'Hand off at this figure; reaching it is a *crossing*. Unset, it is 100M for `total`, and `thresholdRatio` applies to `context`',
      ),
  ),
  thresholdRatio: live(share.description("That share of the model's context window. Unset, it is 60%")),
  midTurn: live(
    flag
      .default(true)
      .description(
        'When a running turn crosses the threshold, [ask the model to end it](handoff.md#in-a-long-turn) so that the handoff can follow',
      ),
  ),
  maxUnattended: integer
    .default(DEFAULT_MAX_UNATTENDED)
    .description(
      'Automatic handoffs in a row with no message from you. The next crossing [only asks](handoff.md#when-it-only-asks). 0 sets no limit',
    ),
  onlyCompletedTurns: flag.default(true).description('A cancelled or failed turn does not trigger a handoff'),
  summarizeSubagentSessions: flag
    .default(false)
    .description('Subagents hand off too, to another subagent. One that took over from a main session always does'),
  maxConsecutiveFailures: integer
    .default(3)
    .description('Failed attempts before a crossing is given up. 0 retries for ever'),
  dryRun: live(flag.default(false).description('Decide and report, with no model call, successor or stored state')),
  redactSecrets: flag
    .default(true)
    .description('Remove secrets from the brief and [the other texts](privacy.md#secrets) of a handoff'),
  carryOver: flag
    .default(true)
    .description(
      'After dsh compacts, give the model your removed messages, other instructions and the todo list again',
    ),
  summary: section({
    provider: text.description(
      "The route of the summary call. Write both this and `model`, or neither to use the session's",
    ),
    model: text.description('The model on that route'),
    maxInputChars: amount
      .min(1000)
      .description(
        "The size of the [summary call's](handoff.md#the-summary-call) transcript, 48,000 if unset. Once it is written, the call always reads the redacted transcript, never the conversation itself",
      ),
    maxOutputTokens: tokens
      .min(256)
      .default(4096)
      .description('The cap on its text. A model that reasons gets up to 8,192 more'),
    timeoutMs: duration.min(1000).max(86_400_000).default(120_000).description('Its time limit'),
  }),
  handoff: section({
    target: choice(['auto', 'session', 'subagent']).description(
      'The kind of successor. `auto` is a session where the profile has a Web UI, else a subagent. Unset, it is `subagent` when `provider` or `delivery` is written, else `session` in a [headless run](runs.md#headless-runs), else `auto`',
    ),
    confirm: live(flag.default(false).description('Ask before every automatic handoff')),
    provider: text.description('The subagent provider, `spawn` when unset'),
    delivery: choice(['parent', 'caller']).description(
      'With `parent` the old session is told when the subagent ends, and takes a turn; with `caller` it is not. Unset, it is `caller` in a headless run, else `parent`',
    ),
    labelPrefix: text.default('handoff').description("Starts the successor's title"),
    promptTemplate: text.max(LIMITS.templateChars).description('Replaces the built-in template of the brief'),
  }),
})

export type SummaryConfig = ReturnType<typeof summarySchema>

export function checkSummary({ summary: { provider, model } }: SummaryConfig): void {
  if ((provider === undefined) === (model === undefined)) return
  const [written, missing] = provider === undefined ? ['model', 'provider'] : ['provider', 'model']
  throw badValue(`summary.summary.${written}`, provider ?? model, (t) => t.alongWith(`summary.summary.${missing}`))
}

/** Whether the config asks for a kind of successor. Such a config gets one in every profile. */
export function namesSuccessor({ handoff: { target, provider, delivery } }: SummaryConfig): boolean {
  return (target ?? provider ?? delivery) !== undefined
}
