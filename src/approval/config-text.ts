/** Says which approval keys another key leaves without effect. */
import type { SettingNote } from '../shared/wire.ts'
import { type ApprovalConfig, approvalFields, DEFAULT_THRESHOLD_MS } from './config.ts'

const ADAPTIVE_ONLY = ['ceilingMs', 'multiplier', 'minSamples'] as const

export function approvalNotes(config: ApprovalConfig): SettingNote[] {
  const notes: SettingNote[] = []
  const note = (key: string, en: string, zh: string): number => notes.push({ key: `approval.${key}`, text: { en, zh } })
  const isChanged = (key: keyof ApprovalConfig): boolean => config[key] !== approvalFields[key].default

  if (config.mode === 'auto' && config.fixedMs !== DEFAULT_THRESHOLD_MS) {
    note('fixedMs', 'Fixed duration has no effect while Adaptive is on.', '自适应开启时，固定时长不起作用。')
  }
  for (const key of config.mode === 'fixed' ? ADAPTIVE_ONLY.filter(isChanged) : []) {
    note(key, `approval.${key} has no effect while Adaptive is off.`, `自适应关闭时，approval.${key} 不起作用。`)
  }
  if (!config.reportDenials && isChanged('rejectionScale')) {
    note(
      'rejectionScale',
      'approval.rejectionScale has no effect while approval.reportDenials is false.',
      'approval.reportDenials 为 false 时，approval.rejectionScale 不起作用。',
    )
  }
  return notes
}
