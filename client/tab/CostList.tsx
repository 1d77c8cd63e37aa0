import type { ReactNode } from 'react'
import { formatDuration } from '../../src/shared/duration.ts'
import type { TimeSummary } from '../../src/shared/wire.ts'
import { t } from '../text/index.ts'
import { Meter } from '../ui/Meter.tsx'
import { count, notes, tokensNote } from '../ui/words.ts'
import { commandRows, type CostRow, modelRows, subagentRows, toolRows } from './cost-rows.ts'
import { Panel, useShowMore } from './Panel.tsx'
import { SplitBar } from './Split.tsx'

const FILLS = {
  model: 'model',
  subagents: 'model',
  commands: 'tool',
  tools: 'tool',
  reflection: 'introspect',
  waited: 'human',
  approvals: 'human',
  slowest: 'total',
  sessions: 'total',
  workspaces: 'total',
}

/** What took the time, a bar, and the time. `fullMs` is the time that fills the bar. */
export function Measure({ row, fullMs, fill }: { row: CostRow; fullMs: number; fill?: string }) {
  return (
    <span className="pacer-measure">
      <span className="pacer-inline">
        {row.isCode ? <code>{row.name}</code> : row.name}
        {row.note && <span className="pacer-small">{row.note}</span>}
      </span>
      {row.buckets ? (
        <SplitBar buckets={row.buckets} fullMs={fullMs} />
      ) : (
        <Meter value={row.ms} max={fullMs} fill={fill} />
      )}
      <span>{formatDuration(row.ms)}</span>
    </span>
  )
}

interface Props {
  kind: keyof typeof FILLS
  rows: CostRow[]
  /** Within a turn, the time that fills a row's bar. Otherwise the longest row fills it. */
  turnMs?: number
  note?: string
}

/** A ranked list under its title. What took no time gets no row, and without rows the list is not shown at all. */
export function CostList({ kind, rows, turnMs, note }: Props) {
  const isSessions = kind === 'sessions'
  // A session's row leads to it, so it stays even if the session has not worked yet.
  const timed = rows.filter(({ ms }) => ms > 0 || isSessions)
  const { shown, toggle } = useShowMore(timed, isSessions ? 10 : 5)
  if (timed.length === 0) return null
  const fullMs = turnMs ?? Math.max(...timed.map(({ ms }) => ms))
  return (
    <Panel name={turnMs === undefined ? kind : `turn-${kind}`} title={t(`${kind}.title`)} aside={toggle}>
      <ul className="pacer-stacked">
        {shown.map((row, rank) => (
          <li key={rank}>
            <Measure row={row} fullMs={fullMs} fill={FILLS[kind]} />
          </li>
        ))}
      </ul>
      {note && <p className="pacer-small">{note}</p>}
    </Panel>
  )
}

interface CostsProps {
  summary: TimeSummary
  link: (turn: TimeSummary['slowestTurns'][number]) => ReactNode
  /** Further cards. */
  children: ReactNode
}

/** The cards that say what the buckets are made of. The slowest turns are left out while they would be every turn. */
export function Costs({ summary, link, children }: CostsProps) {
  const { input, output, cacheRead, cacheWrite } = summary.tokens
  const usage = notes(count('steps', summary.steps), tokensNote(input + output + cacheRead + cacheWrite))
  const slowest = summary.slowestTurns.map((turn) => ({ name: link(turn), note: turn.prompt, ms: turn.ms }))
  return (
    <div className="pacer-cards">
      <CostList kind="model" rows={modelRows(summary.model)} note={usage} />
      <CostList kind="commands" rows={commandRows(summary.commands)} />
      <CostList kind="tools" rows={toolRows(summary.tools)} />
      <CostList kind="subagents" rows={subagentRows(summary.subagents)} note={t('subagents.beside')} />
      {children}
      {summary.turns > slowest.length && <CostList kind="slowest" rows={slowest} />}
    </div>
  )
}
