import { formatDuration } from '../../src/shared/duration.ts'
import type { Buckets, ToolCost } from '../../src/shared/wire.ts'
import { useApp } from '../app.ts'
import { count } from '../ui/format.ts'
import { Meter } from '../ui/Meter.tsx'
import { BUCKETS, msIn, percentIn, usedBuckets } from './buckets.ts'

export function Swatch({ fill }: { fill: string }) {
  return <span className="pacer-swatch" data-fill={fill} />
}

export function SplitBar({ buckets, width }: { buckets: Buckets; width?: string }) {
  return (
    <span className="pacer-meter pacer-split" aria-hidden="true" style={{ width }}>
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
            <span className="pacer-small">{percentIn(buckets, bucket)}</span>
          </dd>
        </div>
      ))}
    </dl>
  )
}

/** `fullMs` is the time that fills a row's meter. */
export function ToolList({ tools, fullMs, fill = 'tool' }: { tools: ToolCost[]; fullMs: number; fill?: string }) {
  const { t } = useApp()
  return (
    <ul className="pacer-tools">
      {tools.map((tool) => (
        <li key={tool.name}>
          <code title={tool.name}>{tool.name}</code>
          <Meter value={tool.ms} max={fullMs} fill={fill} />
          <span className="pacer-small">{count(t, 'calls', tool.calls)}</span>
          <span>{formatDuration(tool.ms)}</span>
        </li>
      ))}
    </ul>
  )
}
