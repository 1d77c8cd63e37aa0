import { formatDuration } from '../../src/shared/duration.ts'
import type { Buckets, ToolCost } from '../../src/shared/wire.ts'
import { useApp } from '../app.ts'
import { count, percent } from '../ui/format.ts'
import { Meter } from '../ui/Meter.tsx'
import { BUCKETS, msIn, totalMs, usedBuckets } from './buckets.ts'

export function Swatch({ fill }: { fill: string }) {
  return <span className="pacer-swatch" data-fill={fill} />
}

export function SplitBar({ buckets }: { buckets: Buckets }) {
  return (
    <span className="pacer-meter pacer-split" aria-hidden="true">
      {usedBuckets(buckets).map((bucket) => (
        <span key={bucket} data-fill={bucket} style={{ flexGrow: msIn(buckets, bucket) }} />
      ))}
    </span>
  )
}

export function SplitFigures({ buckets }: { buckets: Buckets }) {
  const { t } = useApp()
  return (
    <dl className="pacer-figures">
      {BUCKETS.map((bucket) => (
        <div key={bucket} data-bucket={bucket}>
          <dt className="pacer-row pacer-small">
            <Swatch fill={bucket} />
            {t(`bucket.${bucket}`)}
          </dt>
          <dd>
            <b>{msIn(buckets, bucket) > 0 ? formatDuration(msIn(buckets, bucket)) : '0s'}</b>{' '}
            <span className="pacer-small">{percent(msIn(buckets, bucket), totalMs(buckets))}</span>
          </dd>
        </div>
      ))}
    </dl>
  )
}

export function ToolList({ tools, fill = 'tool' }: { tools: ToolCost[]; fill?: string }) {
  const { t } = useApp()
  const longest = Math.max(0, ...tools.map((tool) => tool.ms))
  return (
    <ul className="pacer-tools">
      {tools.map((tool) => (
        <li key={tool.name}>
          <code title={tool.name}>{tool.name}</code>
          <Meter value={tool.ms} max={longest} fill={fill} />
          <span className="pacer-small">{count(t, 'calls', tool.calls)}</span>
          <span>{formatDuration(tool.ms)}</span>
        </li>
      ))}
    </ul>
  )
}
