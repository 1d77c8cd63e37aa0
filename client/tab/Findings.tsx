import { formatDuration } from '../../src/shared/duration.ts'
import type { Finding, TimeSummary, TurnShare } from '../../src/shared/wire.ts'
import { t } from '../text/index.ts'
import { Plain } from '../ui/Button.tsx'
import { CodeSpans } from '../ui/CodeSpans.tsx'
import { pick } from '../ui/words.ts'
import { Panel, useShowMore } from './Panel.tsx'

const FIRST_FINDINGS = 3
const FIRST_TURNS = 3

export interface TurnLinks {
  /** What a link to the turn says. */
  nameOf: (turn: TurnShare) => string
  onChoose: (turn: TurnShare) => void
}

function TurnLink({ turn, nameOf, onChoose }: { turn: TurnShare } & TurnLinks) {
  return (
    <Plain className="pacer-link" onClick={() => onChoose(turn)}>
      {nameOf(turn)}
    </Plain>
  )
}

const keyOf = ({ sessionId, turn }: TurnShare): string => `${sessionId} ${turn}`

/** Any advice, and the turns with the most time at stake. */
function Advice({ finding, ...links }: { finding: Finding } & TurnLinks) {
  const { shown, toggle } = useShowMore(finding.turns, FIRST_TURNS)
  return (
    <p className="pacer-small pacer-turn-links">
      {finding.advice.en && <span>{pick(finding.advice)}</span>}
      {shown.map((turn) => (
        <TurnLink key={keyOf(turn)} turn={turn} {...links} />
      ))}
      {toggle}
    </p>
  )
}

export function Findings({ findings, ...links }: { findings: Finding[] } & TurnLinks) {
  const { shown, toggle } = useShowMore(findings, FIRST_FINDINGS)
  if (findings.length === 0) return null
  return (
    <Panel name="findings" title={t('findings.title')} aside={toggle}>
      <ul className="pacer-grid pacer-findings">
        {shown.map((finding) => (
          <li key={`${finding.kind} ${finding.subject}`}>
            <b>{formatDuration(finding.ms)}</b>
            <div>
              <p>
                <CodeSpans text={pick(finding.text)} />
              </p>
              <Advice finding={finding} {...links} />
            </div>
          </li>
        ))}
      </ul>
    </Panel>
  )
}

/** It is left out while it would list every turn. */
export function SlowestTurns({ summary, ...links }: { summary: TimeSummary } & TurnLinks) {
  const turns = summary.slowestTurns
  if (summary.turns <= turns.length) return null
  return (
    <Panel name="slowest" title={t('slowest.title')}>
      <ul className="pacer-grid pacer-slowest">
        {turns.map((turn) => (
          <li key={keyOf(turn)}>
            <span className="pacer-turn-links">
              <TurnLink turn={turn} {...links} />
              <span className="pacer-muted">{turn.prompt}</span>
            </span>
            {formatDuration(turn.ms)}
          </li>
        ))}
      </ul>
    </Panel>
  )
}
