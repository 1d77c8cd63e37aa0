/**
 * Lays out `/time`. dsh shows only the start of the text until its row is opened, so the first line stands by itself.
 * Figures come before words, so that the columns line up in either language. A line that would say nothing is left out.
 */
import { TEXT as RUN_TEXT } from '../../shared/run/text/index.ts'
import { formatDuration as time } from '../../shared/duration.ts'
import { tokenCount } from '../../shared/log/events.ts'
import type { Language } from '../../shared/language.ts'
import { formatPercents } from '../../shared/shares.ts'
import { oneLine } from '../../shared/text.ts'
import type { Buckets, ModelSplit, Overview, Spend, TimeSummary, TurnView } from '../../shared/wire.ts'
import { findingsOf, TOP_FINDINGS } from '../findings/findings.ts'
import { mergeSummaries } from '../findings/summary.ts'
import { activeOf, BUCKETS, totalOf } from '../ledger/figures.ts'
import type { WholeSession } from '../sessions/whole-session.ts'
import { TEXT, type Texts } from '../text/index.ts'

const BAR_CELLS = 10
const TOOL_ROWS = { session: 3, turn: 10 }
export const LIST_ROWS = 5
const NAMED_TURNS = 3

/** A shorter time between turns, or in commands, is not worth a line. */
export const MIN_LISTED_MS = 1000

/** What a bucket is made of, shown under it. */
type Part = [ms: number, label: string]

const row = (gauge: string, ms: number, label: string): string => `${gauge.padEnd(16)}${time(ms).padStart(8)}  ${label}`
export const listRow = (ms: number, label: string): string => `  ${time(ms).padStart(8)}  ${label}`
export const section = (title: string, lines: string[]): string[] => (lines.length > 0 ? ['', title, ...lines] : [])

function modelParts(text: Texts['session'], model: ModelSplit): Part[] {
  const { otherMs, ...named } = model
  const parts = Object.entries(named).map(([key, ms]): Part => [ms, text.model[key as keyof typeof named]])
  return parts.some(([ms]) => ms > 0) ? [...parts.toSorted(([a], [b]) => b - a), [otherMs, text.model.otherMs]] : []
}

function toolParts(text: Texts['session'], { tools, buckets }: TimeSummary, rows: number): Part[] {
  const shown = tools
    .slice(0, rows)
    .map(({ name, calls, ms }): Part => [ms, oneLine(name, 60) + text.calls(Math.max(1, calls))])
  return [...shown, [shown.reduce((rest, [ms]) => rest - ms, buckets.toolMs), text.otherTools]]
}

function bucketTable(text: Texts['session'], summary: TimeSummary, toolRows: number): string[] {
  const { buckets } = summary
  const parts: Record<keyof Buckets, Part[]> = {
    modelMs: modelParts(text, summary.model),
    toolMs: toolParts(text, summary, toolRows),
    introspectMs: [],
    humanMs: [[summary.asleepMs, text.asleep]],
  }
  const percents = formatPercents(BUCKETS.map((bucket) => buckets[bucket]))
  return BUCKETS.flatMap((bucket, index) => {
    const ms = buckets[bucket]
    if (ms === 0) return []
    const bar = '█'.repeat(Math.round((ms * BAR_CELLS) / totalOf(buckets))).padEnd(BAR_CELLS, '░')
    const inside = parts[bucket]
      .filter(([partMs]) => partMs > 0)
      .map(([partMs, label]) => row('', partMs, `  ${label}`))
    return [row(bar + (percents[index] ?? '').padStart(5), ms, text.bucket[bucket]), ...inside]
  })
}

interface LineOptions {
  toolRows?: number
  /** Needed when the summary covers several sessions, since a turn's number means nothing without its session. */
  sessionName?: ((sessionId: string) => string) | undefined
}

/** A finding names its costliest turn, and the next ones of the same session. */
function findingLines(summary: TimeSummary, language: Language, { sessionName }: LineOptions): string[] {
  const text = TEXT[language].session
  const lines = findingsOf(summary)
    .slice(0, TOP_FINDINGS)
    .map((finding) => {
      const { turns } = finding
      const sessionId = turns[0]?.sessionId ?? ''
      const named = turns.flatMap((one) => (one.sessionId === sessionId ? [one.turn] : [])).slice(0, NAMED_TURNS)
      const where = summary.turns > 1 ? text.inTurns(named, turns.length > named.length, sessionName?.(sessionId)) : ''
      return `  ${text.sentences(finding.text[language], finding.advice[language])}${where}`
    })
  return section(text.findings, lines)
}

function commandLines(text: Texts['session'], { commands }: TimeSummary): string[] {
  const shown = commands
    .filter(({ ms, waitMs, failed }) => ms + waitMs >= MIN_LISTED_MS || failed > 0)
    .slice(0, LIST_ROWS)
  return section(
    text.commands,
    shown.map((command) => listRow(command.ms, text.command(command))),
  )
}

/** The findings, the buckets with their parts, and the commands, of any span of work. */
export function summaryLines(summary: TimeSummary, language: Language, options: LineOptions = {}): string[] {
  const text = TEXT[language].session
  const findings = findingLines(summary, language, options)
  return [
    ...(findings.length > 0 ? [...findings, ''] : []),
    ...bucketTable(text, summary, options.toolRows ?? TOOL_ROWS.session),
    ...(summary.incompleteTurns > 0 ? [text.incomplete(summary.incompleteTurns, summary.turns)] : []),
    ...commandLines(text, summary),
  ]
}

export function wallClockLines(text: Texts['session'], { buckets, between }: TimeSummary): string[] {
  return between.backgroundMs + between.idleMs >= MIN_LISTED_MS ? [text.wallClock(totalOf(buckets), between)] : []
}

export function spendLines(language: Language, spend: Spend, chainSpend: Spend | null = null): string[] {
  const text = TEXT[language].spend
  return [
    ...(spend.tokens > 0 ? [text.spend + text.figures(spend)] : []),
    ...(chainSpend && chainSpend.tokens > spend.tokens ? [text.chainSpend + text.figures(chainSpend)] : []),
  ]
}

export function spanOf(text: Texts['session'], buckets: Buckets): string {
  const [totalMs, activeMs] = [totalOf(buckets), activeOf(buckets)]
  return time(totalMs) === time(activeMs) ? time(totalMs) : text.span(totalMs, activeMs)
}

function headline(text: Texts['session'], turn: TurnView): string {
  const estimate = turn.estimateMs === null ? '' : text.estimate(turn.estimateMs)
  const overrunMs = activeOf(turn) - (turn.estimateMs ?? Infinity)
  return (
    text.turn(turn.turn, turn.reason) + spanOf(text, turn) + estimate + (overrunMs > 0 ? text.overrun(overrunMs) : '')
  )
}

export interface ShownTurn {
  view: TurnView
  summary: TimeSummary
}

export function turnText({ view, summary }: ShownTurn, language: Language): string {
  const text = TEXT[language].session
  return [
    headline(text, view),
    ...view.openApprovals.map(({ subject, ms }) => text.openApproval(subject, ms)),
    ...summaryLines(summary, language, { toolRows: TOOL_ROWS.turn }),
  ].join('\n')
}

export interface ShownSession extends Omit<WholeSession, 'running'> {
  overview: Overview
  last: TurnView | undefined
  running: ShownTurn | undefined
}

function subagentLines(text: Texts['session'], { summary: { subagents }, unreadSubagents }: ShownSession): string[] {
  const others = subagents.slice(LIST_ROWS)
  const othersMs = others.reduce((sum, { ms }) => sum + ms, 0)
  return section(text.subagents, [
    ...subagents.slice(0, LIST_ROWS).map((subagent) => listRow(subagent.ms, text.subagent(subagent))),
    ...(others.length > 0 ? [listRow(othersMs, text.otherSubagents(others.length))] : []),
    ...(unreadSubagents > 0 ? [`  ${text.unreadSubagents(unreadSubagents)}`] : []),
  ])
}

function finishedLines(shown: ShownSession, last: TurnView, language: Language): string[] {
  const text = TEXT[language].session
  const { summary, running } = shown
  const { turns, buckets, tokens } = summary
  const slowest = turns > 1 ? summary.slowestTurns.map((slow) => listRow(slow.ms, text.slowTurn(slow))) : []
  return [
    text.session(turns, running !== undefined) + spanOf(text, buckets),
    ...summaryLines(summary, language),
    ...section(text.slowestTurns, slowest),
    ...subagentLines(text, shown),
    '',
    ...wallClockLines(text, summary),
    ...spendLines(language, shown.spend, shown.chainSpend),
    ...(tokenCount(tokens) > 0 ? [text.tokens(summary.steps, tokens)] : []),
    headline(text, last),
  ]
}

/** In a first turn, the session's subagents and their commands can only be this turn's. */
function runningLines(shown: ShownSession, running: ShownTurn, language: Language): string[] {
  if (shown.last) return [turnText(running, language)]
  const summary = mergeSummaries([running.summary, shown.summary])
  return [
    turnText({ ...running, summary }, language),
    ...subagentLines(TEXT[language].session, shown),
    ...spendLines(language, shown.spend, shown.chainSpend),
  ]
}

export function sessionText(shown: ShownSession, language: Language): string {
  const text = TEXT[language].session
  const { last, running } = shown
  const { calibration, budget, isPaused, dormantBy } = shown.overview
  return [
    ...(last ? finishedLines(shown, last, language) : []),
    ...(running ? runningLines(shown, running, language) : []),
    ...((last ?? running) ? [] : [text.empty]),
    ...(calibration ? [text.calibration(calibration)] : []),
    ...(budget ? [text.budget(budget)] : []),
    ...(isPaused ? [RUN_TEXT[language].budget.held] : []),
    ...(dormantBy ? [text.dormant[dormantBy]] : []),
  ].join('\n')
}
