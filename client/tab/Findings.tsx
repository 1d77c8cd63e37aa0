import { formatDuration } from '../../src/shared/duration.ts'
import type { Finding } from '../../src/shared/wire.ts'
import { pick, t } from '../text/index.ts'
import { CodeSpans } from '../ui/CodeSpans.tsx'
import { Panel, useShowMore } from './Panel.tsx'
import type { TurnLink } from './use-turn-links.tsx'

const FIRST_FINDINGS = 3
const FIRST_TURNS = 3

/** Under its sentence stand any advice, and the turns with the most time at stake. */
function Item({ finding: { ms, text, advice, turns }, link }: { finding: Finding; link: TurnLink }) {
  const { shown, toggle } = useShowMore(turns, FIRST_TURNS)
  return (
    <li className="pacer-finding">
      <b>{formatDuration(ms)}</b>
      <div>
        <CodeSpans text={pick(text)} />
        <p className="pacer-small pacer-inline">
          {pick(advice)}
          {shown.map(link)}
          {toggle}
        </p>
      </div>
    </li>
  )
}

export function Findings({ findings, link }: { findings: Finding[]; link: TurnLink }) {
  const { shown, toggle } = useShowMore(findings, FIRST_FINDINGS)
  if (findings.length === 0) return null
  return (
    <Panel name="findings" title={t('findings.title')} aside={toggle}>
      <ul className="pacer-grid">
        {shown.map((finding) => (
          <Item key={`${finding.kind} ${finding.subject}`} finding={finding} link={link} />
        ))}
      </ul>
    </Panel>
  )
}
