/** The words for each key that the settings card can change, in the card's order. `/pacer` uses the same labels. */
import type { Bilingual } from './wire.ts'

export interface SettingText {
  label: Bilingual
  hint: Bilingual
  /** The name of each value of a choice. */
  choices?: Readonly<Record<string, Bilingual>>
  /** Draws a choice between two values as a switch. */
  asSwitch?: { on: string; off: string }
}

export const SETTING_TEXT: Readonly<Record<string, SettingText>> = {
  'approval.mode': {
    label: { en: 'Adaptive', zh: '自适应' },
    hint: { en: 'Learn how long you usually take to answer.', zh: '学习你通常多久作答。' },
    asSwitch: { on: 'auto', off: 'fixed' },
  },
  'approval.fixedMs': {
    label: { en: 'Fixed duration', zh: '固定时长' },
    hint: { en: 'Used in place of a learned time while Adaptive is off.', zh: '关闭自适应后，用它代替学得的时长。' },
  },
  'introspect.minOverrunRatio': {
    label: { en: 'Overrun share', zh: '超时比例' },
    hint: { en: 'As a share of the estimate.', zh: '相对于预估的比例。' },
  },
  'introspect.minOverrunMs': {
    label: { en: 'Overrun time', zh: '超时时长' },
    hint: { en: 'Waiting for you does not count.', zh: '等待你的时间不计入。' },
  },
  'introspect.midTurn': {
    label: { en: 'Time checks', zh: '时间检查' },
    hint: { en: 'Tell the agent while a turn runs long.', zh: '某一轮耗时过长时，当场提醒智能体。' },
  },
  'introspect.budget': {
    label: { en: 'Budget', zh: '时间预算' },
    hint: { en: 'Active time for each new session, such as 2h.', zh: '每个新会话可用的有效时间，例如 2h。' },
  },
  'introspect.pauseAtBudget': {
    label: { en: 'Pause when used up', zh: '用完后暂停' },
    hint: {
      en: 'A spent budget holds goal rounds and automatic handoffs.',
      zh: '预算用完后，暂停目标的后续轮次与自动交接。',
    },
  },
  'summary.metric': {
    label: { en: 'Metric', zh: '计量方式' },
    hint: {
      en: 'Everything billed so far, cache included, or what the model is sent now.',
      zh: '至今计费的全部 token（含缓存），或当前发给模型的内容。',
    },
    choices: { total: { en: 'Tokens used', zh: '累计 token' }, context: { en: 'Context size', zh: '上下文大小' } },
  },
  'summary.thresholdTokens': {
    label: { en: 'Threshold', zh: '阈值' },
    hint: { en: 'Hand off after the turn that reaches this.', zh: '达到此值的那一轮结束后交接。' },
  },
  'summary.thresholdRatio': {
    label: { en: 'Share of the window', zh: '窗口比例' },
    hint: {
      en: 'Used while Threshold is empty. dsh compacts the context at 80% or sooner, so stay below that.',
      zh: '阈值留空时使用。dsh 最迟在 80% 时压缩上下文，请设得更低。',
    },
  },
  'summary.midTurn': {
    label: { en: 'End long turns', zh: '提前结束长轮次' },
    hint: {
      en: 'At the threshold, ask the agent to wrap up so that its successor can go on. Not with Ask first or Dry run.',
      zh: '达到阈值时请智能体收尾，由继任者接着做。开启先询问或试运行时不会如此。',
    },
  },
  'summary.handoff.confirm': {
    label: { en: 'Ask first', zh: '先询问' },
    hint: { en: 'Only suggest a handoff in the session’s header.', zh: '只在会话顶部建议交接。' },
  },
  'summary.dryRun': {
    label: { en: 'Dry run', zh: '试运行' },
    hint: { en: 'Report what would happen, and start nothing.', zh: '只报告将会发生什么，不启动任何会话。' },
  },
}
