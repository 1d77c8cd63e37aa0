import { extent } from './format.ts'

/** Decoration: the figures that it draws are always written beside it. */
export function Meter({ value, max = 1, fill = 'model' }: { value: number; max?: number; fill?: string | undefined }) {
  return (
    <span className="pacer-meter" aria-hidden="true">
      {value > 0 && <span data-fill={fill} style={{ width: extent(value, max) }} />}
    </span>
  )
}
