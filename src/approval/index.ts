/** approval: tells the model that a long gap around a call was the person answering a prompt. */
import { formatDuration, formatExactDuration } from '../shared/duration.ts'
import type { Language } from '../shared/language.ts'
import type { Host, Subsystem } from '../shared/ports/host.ts'
import { plural } from '../shared/text.ts'
import type { Bilingual, Thresholds } from '../shared/wire.ts'
import { approvalNotes } from './config-text.ts'
import type { ApprovalConfig } from './config.ts'
import { approvalNotice, burdenNotice } from './notice.ts'
import { Pace } from './pace.ts'
import { Waits } from './waits.ts'

export interface Approval extends Subsystem {
  thresholds(): Thresholds
}

/** Editing the patch reloads us, and should not make us forget the person's pace. */
const paces = new WeakMap<object, Pace>()

function describeThresholds(
  { basis, grantedMs, rejectedMs, samples }: Thresholds,
  { minSamples, reportDenials }: ApprovalConfig,
): Bilingual {
  const [granted, rejected] = [grantedMs, rejectedMs].map(basis === 'fixed' ? formatExactDuration : formatDuration)
  const mode = {
    fixed: { en: 'fixed', zh: '固定' },
    cold: { en: `auto, cold until it has ${minSamples}`, zh: `自适应，满 ${minSamples} 个样本前使用初始值` },
    learned: { en: 'auto, learned', zh: '自适应，已学习' },
  }[basis]
  const when = reportDenials
    ? { en: `${granted} when granted, ${rejected} when rejected`, zh: `批准等待达 ${granted}、拒绝等待达 ${rejected}` }
    : { en: `${granted} when granted, never otherwise`, zh: `仅在批准等待达 ${granted}` }
  return {
    en: `notices from ${when.en} (${plural(samples, 'sample')}; ${mode.en})`,
    zh: `${when.zh} 时提示（${samples} 个样本；${mode.zh}）`,
  }
}

export function startApproval(host: Host, config: () => ApprovalConfig, language: Language): Approval {
  const pace = paces.get(host.process) ?? new Pace()
  paces.set(host.process, pace)
  const waitsOf = host.follow(() => new Waits(pace, config))

  host.afterCall((session, callId, endedAt) => {
    const at = endedAt ?? Date.now()
    const waits = waitsOf(session)
    const [wait, burden] = [waits.claim(callId, at), waits.claimBurden(callId)]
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
