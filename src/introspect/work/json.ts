/** A chain, a day or a week as `--json` prints it: a session's shape, with the tables added. */
import type { JsonObject } from '../../shared/json.ts'
import type { Language } from '../../shared/language.ts'
import type { WorkShare, WorkSummary } from '../../shared/wire.ts'
import { bucketsJson, summaryJson } from '../analysis/json.ts'
import { totalOf } from '../analysis/summary.ts'

const shareJson = (share: WorkShare): JsonObject => ({
  turns: share.turns,
  total_ms: totalOf(share),
  buckets: bucketsJson(share),
  tokens: share.tokens,
  subagents: share.subagents,
})

export function workJson(work: WorkSummary, language: Language): JsonObject {
  return {
    ...summaryJson(work.summary, language),
    ...(work.scope !== 'chain' && { wall_clock: null }),
    scope: work.scope,
    days: work.days.map((row) => ({ day: row.day, ...shareJson(row) })),
    workspaces: work.workspaces.map((row) => ({ path: row.path, sessions: row.sessions, ...shareJson(row) })),
    sessions: work.sessions.map((row) => ({
      session_id: row.sessionId,
      title: row.title,
      workspace: row.workspace,
      ...shareJson(row),
    })),
    approvals: work.approvals,
    running_turns: work.runningTurns,
    skipped: work.skipped.map(({ sessionId, reason }) => ({ session_id: sessionId, reason })),
  }
}
