/**
 * The words for each live key, in the card's order. `/pacer` uses the same labels. A choice with no names for its
 * values is drawn as a switch, whose first value is on.
 */

export const en = {
  'approval.mode': {
    label: 'Adaptive',
    hint: 'Learn how long you usually take to answer.',
  },
  'approval.fixedMs': {
    label: 'Fixed duration',
    hint: 'Used in place of a learned time while Adaptive is off.',
  },
  'introspect.minOverrunRatio': {
    label: 'Overrun share',
    hint: 'As a share of the estimate.',
  },
  'introspect.minOverrunMs': {
    label: 'Overrun time',
    hint: 'Waiting for you does not count.',
  },
  'introspect.midTurn': {
    label: 'Time checks',
    hint: 'Tell the agent while a turn runs long.',
  },
  'introspect.budget': {
    label: 'Budget',
    hint: 'For each new session: 2h, 5M tokens, $20, or several.',
  },
  'introspect.pauseAtBudget': {
    label: 'Pause when used up',
    hint: 'Once the budget is spent, only your messages start a turn.',
  },
  'summary.metric': {
    label: 'Metric',
    hint: 'Everything billed so far, cache included, or what the model is sent now.',
    choices: { total: 'Tokens used', context: 'Context size' },
  },
  'summary.thresholdTokens': {
    label: 'Threshold',
    hint: 'Hand off after the turn that reaches this.',
  },
  'summary.thresholdRatio': {
    label: 'Share of the window',
    hint: 'Used while Threshold is empty. dsh compacts the context at 80% or sooner, so stay below that.',
  },
  'summary.midTurn': {
    label: 'End long turns',
    hint: 'At the threshold, ask the agent to wrap up so that its successor can go on. Not with Ask first or Dry run.',
  },
  'summary.handoff.confirm': {
    label: 'Ask first',
    hint: 'Only suggest a handoff in the session’s header.',
  },
  'summary.dryRun': {
    label: 'Dry run',
    hint: 'Report what would happen, and start nothing.',
  },
  'away.waitMs': {
    label: 'Wait for you',
    hint: 'During /away, an approval or a question is withdrawn after this long, and you are told of an outage. Such as 10m or 1h.',
  },
}

export const zh: typeof en = {
  'approval.mode': {
    label: '自适应',
    hint: '学习你通常多久作答。',
  },
  'approval.fixedMs': {
    label: '固定时长',
    hint: '关闭自适应后，用它代替学得的时长。',
  },
  'introspect.minOverrunRatio': {
    label: '超时比例',
    hint: '相对于预估的比例。',
  },
  'introspect.minOverrunMs': {
    label: '超时时长',
    hint: '等待你的时间不计入。',
  },
  'introspect.midTurn': {
    label: '时间检查',
    hint: '某一轮耗时过长时，当场提醒智能体。',
  },
  'introspect.budget': {
    label: '预算',
    hint: '每个新会话的预算：2h、5M tokens、$20，可同时写几项。',
  },
  'introspect.pauseAtBudget': {
    label: '用完后暂停',
    hint: '预算用完后，只有你的消息会开始新的一轮。',
  },
  'summary.metric': {
    label: '计量方式',
    hint: '至今计费的全部 token（含缓存），或当前发给模型的内容。',
    choices: { total: '累计 token', context: '上下文大小' },
  },
  'summary.thresholdTokens': {
    label: '阈值',
    hint: '达到此值的那一轮结束后交接。',
  },
  'summary.thresholdRatio': {
    label: '窗口比例',
    hint: '阈值留空时使用。dsh 最迟在 80% 时压缩上下文，请设得更低。',
  },
  'summary.midTurn': {
    label: '提前结束长轮次',
    hint: '达到阈值时请智能体收尾，由继任者接着做。开启先询问或试运行时不会如此。',
  },
  'summary.handoff.confirm': {
    label: '先询问',
    hint: '只在会话顶部建议交接。',
  },
  'summary.dryRun': {
    label: '试运行',
    hint: '只报告将会发生什么，不启动任何会话。',
  },
  'away.waitMs': {
    label: '等待你的时长',
    hint: '在 /away 期间，超过此时长就撤回审批或问题，并把服务中断通知你。例如 10分钟 或 1h。',
  },
}
