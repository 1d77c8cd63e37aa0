/** This subsystem's lines in `/pacer`. */
import { formatExactDuration as time } from '../../shared/duration.ts'

export const en = {
  limits: (ms: number, percent: number): string => `reports an overrun of at least ${time(ms)} and ${percent}%`,
  dormant: {
    model: 'dormant in this session: the model switched reports off',
    person: 'dormant in this session: you switched reports off',
  },
  checksByEstimate: 'time checks at 2, 4 and 8 times the estimate, or else when a finding has cost a minute',
  checksByFindings: 'time checks when a finding has cost a minute',
  noTools: 'introspect.tools is false, so the agent makes no estimates and gets no overrun reports.',
  shortBudget: (ms: number): string =>
    `The budget is only ${time(ms)}. A number with no unit is milliseconds in the patch file, so write 30m or 2h.`,
  archiveUnwritten: (cause: string): string => `archive files cannot be written: ${cause}`,
}

export const zh: typeof en = {
  limits: (ms, percent) => `超出预估至少 ${time(ms)} 且至少 ${percent}% 时报告`,
  dormant: { model: '本会话处于休眠：模型已关闭报告', person: '本会话处于休眠：你已关闭报告' },
  checksByEstimate: '用时达到预估的 2、4、8 倍，或某项发现耗时超过一分钟时，做时间检查',
  checksByFindings: '某项发现耗时超过一分钟时做时间检查',
  noTools: 'introspect.tools 为 false，智能体不做预估，也不会收到超时报告。',
  shortBudget: (ms) => `预算只有 ${time(ms)}。不带单位的数字在补丁文件中按毫秒计，请写成 30m 或 2h。`,
  archiveUnwritten: (cause) => `无法写入归档文件：${cause}`,
}
