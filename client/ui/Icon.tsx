/** dsh's own icons change names between generations, so these are drawn to match them. */
const PATHS = {
  alert: 'M8 2.2 14.3 13.3H1.7ZM8 6.6v3M8 11.4v.1',
  back: 'M13 8H3M7 4 3 8l4 4',
  bell: 'M4 7a4 4 0 0 1 8 0v2.5l1.2 2H2.8L4 9.5ZM6.6 13.7h2.8',
  check: 'm3.5 8.5 3 3 6-7',
  chevron: 'm4 6 4 4 4-4',
  clock: 'M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0ZM8 4.8V8l2.2 1.4',
  close: 'm4 4 8 8M12 4l-8 8',
  dash: 'M4 8h8',
  dot: 'M8 8h0',
  download: 'M8 2.5v8M4.8 7.5 8 10.7l3.2-3.2M3 13.5h10',
  forward: 'M3 8h10M9 4l4 4-4 4',
  info: 'M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0ZM8 7.5V11M8 5.1v.1',
  moon: 'M13.3 9.6A5.6 5.6 0 0 1 6.4 2.7a5.6 5.6 0 1 0 6.9 6.9Z',
  prompt: 'm3 4.5 3.5 3.5L3 11.5M8.5 11.5H13',
  runs: 'm1.8 4.2 1.4 1.4 2.5-3M1.8 11.2l1.4 1.4 2.5-3M8.2 4.2h6M8.2 11.4h6',
  spinner: 'M14 8a6 6 0 1 1-6-6',
}

export type IconName = keyof typeof PATHS

export function Icon({ name }: { name: IconName }) {
  return (
    <svg className="pacer-icon" data-icon={name} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  )
}
