import type { Scenario } from '../scenario.ts'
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

export const SCENARIOS: { name: string; fault: string; run: Scenario }[] = [
  { name: 'uninstall', fault: 'every kind of message, a cold load, then uninstalling', run: uninstall },
  { name: 'library', fault: 'many long stored sessions', run: library },
  { name: 'services', fault: 'a profile without optional services', run: missingServices },
  { name: 'names', fault: 'a tool or command name that is taken', run: takenNames },
  { name: 'read-only', fault: 'a read-only profile folder', run: readOnly },
  { name: 'full', fault: 'a profile folder with no room', run: fullDisk },
  { name: 'damage', fault: 'damaged archive and handoff files', run: damage },
  { name: 'reloads', fault: 'live reloads under a busy session', run: reloads },
  { name: 'crowd', fault: 'many busy sessions at once', run: crowd },
  { name: 'kills', fault: 'kill -9 at random points of a busy session', run: kills },
  { name: 'budget', fault: 'kills and reloads around a time check and a spent budget', run: budget },
  { name: 'notifier', fault: 'a notify command that hangs, floods its output or is missing', run: badNotifier },
  { name: 'notified', fault: 'reloads and kill -9 around a notification', run: notifiedOnce },
  { name: 'long-turn', fault: 'kills and reloads between a crossing in mid-turn and its successor', run: longTurn },
  { name: 'headless', fault: 'a headless run that is stopped during its handoff', run: headless },
  { name: 'boot-throws', fault: 'a subsystem that throws as it starts', run: throwsAtBoot },
  { name: 'throws', fault: 'a throw inside a running subsystem', run: throwsInTurn },
]
