/** approval: tells the model that a long gap around a call was the person answering a prompt. */
import type { Language } from '../shared/language.ts'
import type { Host, Subsystem } from '../shared/ports/host.ts'
import type { Thresholds } from '../shared/wire.ts'
import { approvalNotes, describeThresholds } from './pacer-lines.ts'
import type { ApprovalConfig } from './config.ts'
import { approvalNotice, burdenNotice } from './notice.ts'
import { Pace } from './pace.ts'
import { Waits } from './due-notices.ts'

export interface ApprovalNotices extends Subsystem {
  thresholds(): Thresholds
}

/** Editing the patch reloads us, and should not make us forget the person's pace. */
const paces = new WeakMap<object, Pace>()

export function startApproval(host: Host, config: () => ApprovalConfig, language: Language): ApprovalNotices {
  const pace = paces.get(host.process) ?? new Pace()
  paces.set(host.process, pace)
  const waitsOf = host.follow(() => new Waits(pace, config))

  host.afterCall((session, callId, endedAt) => {
    const at = endedAt ?? Date.now()
    const { wait, burden } = waitsOf(session).claim(callId, at) ?? {}
    // A guard can still stop a granted call, and then there is no run to tell apart from the wait.
    const explainsGap = wait && (wait.outcome !== 'granted' || endedAt !== undefined)
    const own = explainsGap ? approvalNotice(wait, at, language) : undefined
    return burden ? burdenNotice(burden, own, language) : own
  })

  const thresholds = (): Thresholds => pace.thresholds(config())
  return {
    thresholds,
    describe: () => [describeThresholds(thresholds(), config())],
    notes: () => approvalNotes(config()),
  }
}
