/** A summary as `--json` prints it. This shape is public: add to it, and raise the version for any other change. */
import type { JsonObject } from '../../shared/json.ts'
import type { Language } from '../../shared/language.ts'
import type { Spend, TimeSummary, WorkShare, WorkSummary } from '../../shared/wire.ts'
import { findingsOf } from '../findings/findings.ts'
import { totalOf } from '../ledger/figures.ts'

/** The same fields under their public names, such as `model_ms` for `modelMs`. It leaves their values alone. */
export const snakeCase = (fields: object): JsonObject =>
  Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [name.replaceAll(/[A-Z]/g, '_$&').toLowerCase(), value]),
  )

/** `cost` is rounded, to drop the error of binary fractions. */
export const spendJson = (spend: Spend): JsonObject =>
  snakeCase({ ...spend, cost: spend.cost && Number(spend.cost.toPrecision(12)) })

export function summaryJson(summary: TimeSummary, language: Language): JsonObject {
  const { turns, steps, buckets, tools, between, estimates, asleepMs, incompleteTurns } = summary
  const { reviewMs, ...model } = summary.model
  const totalMs = totalOf(buckets)
  return snakeCase({
    type: 'time_summary',
    version: 1,
    turns,
    totalMs,
    buckets: snakeCase(buckets),
    model: snakeCase({ steps, ...model, otherMs: model.otherMs + reviewMs }),
    commands: summary.commands.map(snakeCase),
    slowestTurns: summary.slowestTurns.map(snakeCase),
    findings: findingsOf(summary).map(({ kind, ms, text, advice, subject, count, modelCanAct, turns: where }) => {
      const words = { text: text[language], advice: advice[language] }
      return snakeCase({ kind, ms, ...words, subject, count, modelCanAct, turns: where.map(snakeCase) })
    }),
    tools,
    tokens: snakeCase(summary.tokens),
    wallClock: snakeCase({ totalMs: totalMs + between.backgroundMs + between.idleMs, turnsMs: totalMs, ...between }),
    subagents: summary.subagents.map((row) => snakeCase({ ...row, spend: spendJson(row.spend) })),
    estimates,
    asleepMs,
    autoReviewMs: reviewMs,
    incompleteTurns,
  })
}

function rowJson(name: object, row: WorkShare): JsonObject {
  const { turns, modelMs, toolMs, introspectMs, humanMs, tokens, subagents, spend } = row
  const buckets = snakeCase({ modelMs, toolMs, introspectMs, humanMs })
  return snakeCase({ ...name, turns, totalMs: totalOf(row), buckets, tokens, subagents, spend: spendJson(spend) })
}

/** A chain, a day or a week has a session's shape, with the tables added. */
export function workJson(work: WorkSummary, language: Language): JsonObject {
  return {
    ...summaryJson(work.summary, language),
    ...(work.scope !== 'chain' && { wall_clock: null }),
    spend: spendJson(work.spend),
    scope: work.scope,
    days: work.days.map((row) => rowJson({ day: row.day }, row)),
    workspaces: work.workspaces.map((row) => rowJson({ path: row.path, sessions: row.sessions }, row)),
    sessions: work.sessions.map((row) =>
      rowJson({ sessionId: row.sessionId, title: row.title, workspace: row.workspace }, row),
    ),
    approvals: work.approvals,
    running_turns: work.runningTurns,
    skipped: work.skipped.map(snakeCase),
  }
}
