// Replies and readers for the tests of introspect and approval in a real dsh process.
import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { call } from '../rig/host.ts'
import { texts } from '../rig/protocols.ts'

export const bash = (command, rest) => call('bash', { command, description: 'Run it', ...rest })

/** A command that dsh asks the person about. */
export const askingBash = (command) =>
  bash(command, { sandbox_permissions: 'danger-full-access', justification: 'It needs more room.' })

/** The messages that start with `prefix` in the session's latest request. */
export const received = (session, prefix) => texts(session.sent().at(-1)).filter((text) => text.startsWith(prefix))

export const REPORT = '{"type":"time_introspect"'

/** The `env` of a host whose clock `skipMinutes` can move. */
export const SKIPPING_CLOCK = { NODE_OPTIONS: `--import=${import.meta.resolve('./skipping-clock.js')}` }

export const skipMinutes = (host, minutes) => appendFileSync(join(host.home, 'skipped-minutes'), '.'.repeat(minutes))
