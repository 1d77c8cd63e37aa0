/** What `npm test` leaves out of dsh and Chromium to save time. The demo, the benchmark and `npm run faults` keep it all. */
import type { Dsh, Generation } from './dsh.ts'

const isLean = (): boolean => process.env.RIG_LEAN === '1'

/** The adapter for other providers, and the telemetry that is switched off anyway. */
const BASE: Record<Generation, string[]> = {
  '0.2': ['llm-pi-ai', 'otel', 'session-telemetry-otel'],
  'rc.8': ['llm-pi-ai', 'session-telemetry-otel'],
}

/** The account, the terminal, document previews, dsh's own settings pages and its preset for writing plugins. */
const WEB: Record<Generation, string[]> = {
  '0.2': [
    'account-controller',
    'ui-settings-account',
    'terminal-controller',
    'ui-sidebar-terminal',
    'office-to-pdf',
    'ui-sidebar-documentpreview',
    'ui-settings-agent-loop',
    'ui-settings-models',
    'ui-settings-plugin-inventory',
    'ui-settings-session-log',
    'ui-settings-shell',
    'ui-settings-subagent',
    'ui-settings-web-search',
    'preset-cordis',
    'cordis-host-runner',
    'cordis-client-runner',
    'cordis-inspect-providers',
    'ui-cordis',
  ],
  'rc.8': [],
}

/** Switches off the rows above, which the bundle neither calls nor shares a screen with. They cost a quarter of a boot. */
export function leanRows({ generation, isPinned }: Dsh, profile: string): object[] {
  if (!isLean() || !isPinned || !['web', 'headless'].includes(profile)) return []
  return [...BASE[generation], ...(profile === 'web' ? WEB[generation] : [])].map((id) => ({ id, disabled: true }))
}

/** A test's page is gone before V8's optimising compilers have paid for themselves. */
export const leanChromiumFlags = (): string[] => (isLean() ? ['--js-flags=--max-opt=1'] : [])
