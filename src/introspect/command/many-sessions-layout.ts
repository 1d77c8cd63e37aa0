/** Lays out `/time chain`, `/time today` and `/time week`, by the same rules as a session's report. */
import { tokenCount } from '../../shared/log/events.ts'
import type { Language } from '../../shared/language.ts'
import { oneLine } from '../../shared/text.ts'
import type { SessionShare, WorkShare, WorkSummary } from '../../shared/wire.ts'
import { TOP_FINDINGS } from '../findings/findings.ts'
import { totalOf } from '../ledger/figures.ts'
import {
  LIST_ROWS,
  listRow,
  MIN_LISTED_MS,
  section,
  spanOf,
  spendLines,
  summaryLines,
  wallClockLines,
} from './session-layout.ts'
import { TEXT, type Texts } from '../text/index.ts'

const TABLE_ROWS = 10
const NAMED_LOGS = 3
const NAME_CHARS = 80

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0)
const hasWork = ({ turns, subagents, spend }: WorkShare): boolean => turns + subagents.count + spend.tokens > 0
const nameOf = ({ title, sessionId }: SessionShare): string => title || oneLine(sessionId, NAME_CHARS)

/** A table of one row would only repeat the totals. Rows past `limit` become one. */
function table<R extends WorkShare>(
  text: Texts['manySessions'],
  rows: R[],
  name: (row: R) => string,
  limit = Infinity,
): string[] {
  if (rows.length < 2) return []
  const lines = rows.slice(0, limit).map((row) => listRow(totalOf(row), text.share(name(row), row)))
  const others = rows.slice(limit)
  return others.length > 0 ? [...lines, listRow(sum(others.map(totalOf)), text.others(others.length))] : lines
}

function tables(text: Texts['manySessions'], { scope, days, workspaces, sessions }: WorkSummary): string[] {
  const dayName = ({ day }: { day: string }): string => `${day} ${text.weekdays[new Date(day).getUTCDay()]}`
  const pathName = ({ path }: { path: string | null }): string => oneLine(path ?? text.noWorkspace, 2 * NAME_CHARS)
  return [
    ...section(text.byDay, table(text, days.filter(hasWork), dayName)),
    ...section(text.byWorkspace, table(text, workspaces, pathName, TABLE_ROWS)),
    ...section(text.bySession, table(text, sessions, nameOf, scope === 'chain' ? Infinity : TABLE_ROWS)),
  ]
}

function slowestLines({ summary, sessions }: WorkSummary, language: Language): string[] {
  if (summary.turns < 2) return []
  return summary.slowestTurns.map((slow) => {
    const turn = TEXT[language].session.slowTurn(slow)
    const session = sessions.find(({ sessionId }) => sessionId === slow.sessionId)
    const needsName = session && sessions.length > 1 && session.title !== slow.prompt
    return listRow(slow.ms, needsName ? TEXT[language].manySessions.inSession(turn, nameOf(session)) : turn)
  })
}

function figureLines(work: WorkSummary, language: Language): string[] {
  const [text, common] = [TEXT[language].manySessions, TEXT[language].session]
  const { scope, summary, sessions } = work
  const { buckets, tokens, subagents } = summary
  const approvals = work.approvals.filter(({ ms }) => ms >= MIN_LISTED_MS).slice(0, LIST_ROWS)
  const sessionName = (id: string): string => {
    const session = sessions.find(({ sessionId }) => sessionId === id)
    return session ? nameOf(session) : id
  }
  const beside = {
    count: subagents.length,
    ms: sum(subagents.map(({ ms }) => ms)),
    tokens: sum(subagents.map((subagent) => subagent.tokens)),
  }
  return [
    text.headline(scope, sessions.length, summary.turns) + spanOf(common, buckets),
    ...summaryLines(summary, language, { sessionName: sessions.length > 1 ? sessionName : undefined }),
    ...section(
      text.approvals,
      approvals.map((approval) => listRow(approval.ms, text.approval(approval))),
    ),
    ...tables(text, work),
    ...section(common.slowestTurns, slowestLines(work, language)),
    '',
    ...wallClockLines(common, summary),
    ...spendLines(language, work.spend),
    ...(tokenCount(tokens) > 0 ? [common.tokens(summary.steps, tokens)] : []),
    ...(beside.count > 0 ? [text.subagents(beside)] : []),
  ]
}

function skippedLines(text: Texts['manySessions'], { skipped }: WorkSummary): string[] {
  return [...Map.groupBy(skipped, ({ reason }) => reason)].map(([reason, logs]) => {
    const ids = logs.slice(0, NAMED_LOGS).map(({ sessionId }) => oneLine(sessionId, NAME_CHARS))
    return text.skipped(reason, logs.length, [...ids, ...(logs.length > NAMED_LOGS ? ['…'] : [])].join(', '))
  })
}

/** The sessions that `workText` names. */
export function idsInText({ scope, sessions, summary, findings }: WorkSummary): string[] {
  const rows = sessions.slice(0, scope === 'chain' ? Infinity : TABLE_ROWS)
  const ofFindings = findings.slice(0, TOP_FINDINGS).flatMap(({ turns }) => turns.slice(0, 1))
  return [...rows, ...summary.slowestTurns, ...ofFindings].map(({ sessionId }) => sessionId)
}

export function workText(work: WorkSummary, language: Language): string {
  const text = TEXT[language].manySessions
  const { scope, sessions, skipped, runningTurns } = work
  return [
    ...(sessions.some(hasWork) ? figureLines(work, language) : [text.empty[scope]]),
    ...(scope === 'chain' && sessions.length + skipped.length === 1 ? [text.noHandoff] : []),
    ...(runningTurns > 0 ? [text.running(runningTurns)] : []),
    ...skippedLines(text, work),
  ]
    .join('\n')
    .trimEnd()
}
