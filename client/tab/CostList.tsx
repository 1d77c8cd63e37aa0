import type { ReactNode } from 'react'
import { formatDuration } from '../../src/shared/duration.ts'
import type { TimeSummary } from '../../src/shared/wire.ts'
import { t } from '../text/index.ts'
import { Meter } from '../ui/Meter.tsx'
import { count, notes, tokensNote } from '../ui/words.ts'
import { commandRows, type CostRow, modelRows, subagentRows, toolRows } from './cost-rows.ts'
import { Panel, useShowMore } from './Panel.tsx'

const FIRST_ROWS = 5

const FILLS = {
  model: 'model',
  subagents: 'model',
  commands: 'tool',
  tools: 'tool',
  reflection: 'introspect',
  waited: 'human',
  approvals: 'human',
  workspaces: 'total',
}

interface Props {
  kind: keyof typeof FILLS
  rows: CostRow[]
  /** Within a turn, the time that fills a row's meter. Without it the list is a card, on the scale of its longest row. */
  turnMs?: number
  note?: string
}

/** A ranked list under its title. What took no time gets no row, and without rows the list is not shown at all. */
export function CostList({ kind, rows, turnMs, note }: Props) {
  const timed = rows.filter(({ ms }) => ms > 0)
  const { shown, toggle } = useShowMore(timed, FIRST_ROWS)
  if (timed.length === 0) return null
  const maxMs = turnMs ?? Math.max(...timed.map(({ ms }) => ms))
  const frame = turnMs === undefined ? { name: kind } : { name: `turn-${kind}`, className: 'pacer-stacked' }
  return (
    <Panel {...frame} title={t(`${kind}.title`)} aside={toggle}>
      <ul className="pacer-grid pacer-costs">
        {shown.map((row, rank) => (
          <li key={rank}>
            <span>
              {row.isCode ? <code>{row.name}</code> : <span>{row.name}</span>}
              {row.note && <span className="pacer-small">{row.note}</span>}
            </span>
            <Meter value={row.ms} max={maxMs} fill={FILLS[kind]} />
            <span>{formatDuration(row.ms)}</span>
          </li>
        ))}
      </ul>
      {note && <p className="pacer-small">{note}</p>}
    </Panel>
  )
}

/** The cards that say what the buckets are made of. `children` are further cards. */
export function Costs({ summary, children }: { summary: TimeSummary; children: ReactNode }) {
  const { input, output, cacheRead, cacheWrite } = summary.tokens
  const usage = notes(count('steps', summary.steps), tokensNote(input + output + cacheRead + cacheWrite))
  return (
    <div className="pacer-cards">
      <CostList kind="model" rows={modelRows(summary.model)} note={usage} />
      <CostList kind="commands" rows={commandRows(summary.commands)} />
      <CostList kind="tools" rows={toolRows(summary.tools)} />
      <CostList kind="subagents" rows={subagentRows(summary.subagents)} note={t('subagents.beside')} />
      {children}
    </div>
  )
}
