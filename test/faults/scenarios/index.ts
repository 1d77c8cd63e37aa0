import type { Scenario } from '../scenario.ts'
import { away } from './away.ts'
import { awayChecks } from './away-checks.ts'
import { budget } from './budget.ts'
import { crowd } from './crowd.ts'
import { damage } from './damage.ts'
import { fullDisk, readOnly } from './folder.ts'
import { headless } from './headless.ts'
import { kills } from './kills.ts'
import { library } from './library.ts'
import { longTurn } from './long-turn.ts'
import { missingServices, takenNames } from './neighbours.ts'
import { badNotifier, notifiedOnce } from './notifier.ts'
import { reloads } from './reloads.ts'
import { throwsAtBoot, throwsInTurn } from './throws.ts'
import { uninstall } from './uninstall.ts'

/** `npm test` has one file for each group, and leaves out a scenario that has none. */
export type Group = 'throws' | 'crashes' | 'handoffs' | 'neighbours' | 'files'

/** They start in this order, so the long ones come first. */
export const SCENARIOS: { name: string; group?: Group; fault: string; run: Scenario }[] = [
  { name: 'throws', group: 'throws', fault: 'a throw inside a running subsystem', run: throwsInTurn },
  { name: 'boot-throws', group: 'throws', fault: 'a subsystem that throws as it starts', run: throwsAtBoot },
  { name: 'kills', group: 'crashes', fault: 'kill -9 at random points of a busy session', run: kills },
  { name: 'away', fault: 'kills and reloads while away: in a wait, a nudge, a withdrawal and a check', run: away },
  { name: 'away-checks', fault: 'a harmful copy of the bundle, which each check of `away` must find', run: awayChecks },
  { name: 'budget', group: 'crashes', fault: 'kills and reloads around a time check and a spent budget', run: budget },
  { name: 'notified', group: 'crashes', fault: 'reloads and kill -9 around a notification', run: notifiedOnce },
  {
    name: 'long-turn',
    group: 'handoffs',
    fault: 'kills and reloads between a crossing in mid-turn and its successor',
    run: longTurn,
  },
  { name: 'headless', group: 'handoffs', fault: 'a headless run that is stopped during its handoff', run: headless },
  { name: 'reloads', group: 'neighbours', fault: 'live reloads under a busy session', run: reloads },
  { name: 'crowd', group: 'neighbours', fault: 'many busy sessions at once', run: crowd },
  { name: 'names', group: 'neighbours', fault: 'a tool or command name that is taken', run: takenNames },
  {
    name: 'notifier',
    group: 'neighbours',
    fault: 'a notify command that hangs, floods its output or is missing',
    run: badNotifier,
  },
  { name: 'services', group: 'neighbours', fault: 'a profile without optional services', run: missingServices },
  { name: 'library', group: 'files', fault: 'many long stored sessions', run: library },
  { name: 'damage', group: 'files', fault: 'damaged archive and handoff files', run: damage },
  { name: 'uninstall', group: 'files', fault: 'every kind of message, a cold load, then uninstalling', run: uninstall },
  { name: 'read-only', group: 'files', fault: 'a read-only profile folder', run: readOnly },
  { name: 'full', group: 'files', fault: 'a profile folder with no room', run: fullDisk },
]
