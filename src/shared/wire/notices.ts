/**
 * The one-line summaries of our messages to the model. dsh stores no field of ours beside a message, so the browser
 * reads its kind and figures back from the summary, and shows it in the page's language. Logs hold these forms for
 * good: add a form, and never change one. A summary that is not listed is shown as it was stored.
 */
import { inChinese } from './budget.ts'
import type { Bilingual } from './common.ts'

const SUMMARIES = {
  report: {
    en: 'Time report: turn {turn} took {took}, estimated {estimate}',
    zh: '时间报告：第 {turn} 轮用时 {took}，预估 {estimate}',
  },
  approval: { en: 'Approval wait: {wait} for {tool}', zh: '审批等待：{tool}，{wait}' },
  approvalRepeats: {
    en: 'Approval wait: {subject} needed approval {count} times, {wait} in all',
    zh: '审批等待：{subject} 请求审批 {count} 次，共 {wait}',
  },
  approvalTotal: {
    en: 'Approval wait: {count} approvals in this turn took {wait}',
    zh: '审批等待：本轮 {count} 次审批共 {wait}',
  },
  checkEstimate: {
    en: 'Time check: {used} used, past {times}x the estimate of {estimate}',
    zh: '时间检查：已用 {used}，达到预估 {estimate} 的 {times} 倍',
  },
  checkRepeats: { en: 'Time check: {cost} on a repeated command', zh: '时间检查：重复运行同一命令用了 {cost}' },
  checkNoProgress: { en: 'Time check: {cost} on a call that keeps failing', zh: '时间检查：反复失败的调用用了 {cost}' },
  checkSleeping: { en: 'Time check: {cost} in sleep commands', zh: '时间检查：sleep 命令用了 {cost}' },
  checkTimeouts: { en: 'Time check: {cost} on calls that timed out', zh: '时间检查：超时的调用用了 {cost}' },
  checkReads: { en: 'Time check: {cost} on reads made one by one', zh: '时间检查：逐个读取多用了 {cost}' },
  budget: { en: 'Time budget: {total}', zh: '时间预算：{total}' },
  budgetMark: { en: 'Time budget: {percent}% of {total} reached', zh: '时间预算：已达 {total} 的 {percent}%' },
  budgetOver: {
    en: 'Time budget: 100% of {total} reached, and {over} over',
    zh: '时间预算：已达 {total} 的 100%，超出 {over}',
  },
  budgetDefault: { en: 'Time budget: {total}, as for every new session', zh: '时间预算：{total}（新会话的默认值）' },
  budgetInherited: {
    en: 'Time budget: {used} of {total} used before the handoff',
    zh: '时间预算：共 {total}，交接前已用 {used}',
  },
  budgetAgain: {
    en: 'Time budget: {used} of {total} used, told again after compaction',
    zh: '时间预算：共 {total}，已用 {used}（压缩后再次告知）',
  },
  limits: { en: 'Budget: {total}', zh: '预算：{total}' },
  limitsFirst: { en: 'Budget: {used} of {total} used', zh: '预算：共 {total}，已用 {used}' },
  limitsMark: { en: 'Budget: {percent}% of {total} reached', zh: '预算：已达 {total} 的 {percent}%' },
  // A summary is cut at 120 characters, so the model's name comes last.
  limitsUnpriced: {
    en: 'Budget: {total} cannot be kept, with no such price for {model}',
    zh: '预算：{total} 无法计量，缺少相应价格：{model}',
  },
  limitsFirstUnpriced: {
    en: 'Budget: {used} of {total} used, but no such price for {model}',
    zh: '预算：共 {total}，已用 {used}，但缺少相应价格：{model}',
  },
  limitsLifted: { en: 'Budget: lifted', zh: '预算：已取消' },
  brief: { en: 'Handoff brief from {sessionId}', zh: '来自 {sessionId} 的交接说明' },
  wrapUp: {
    en: 'Handoff: at {tokens} tokens, the agent was asked to end its turn',
    zh: '交接：已达 {tokens} 个 token，已请智能体结束本轮',
  },
  wrapUpReminder: {
    en: 'Handoff: at {tokens} tokens, the agent was reminded to end its turn',
    zh: '交接：已达 {tokens} 个 token，已再次提醒智能体结束本轮',
  },
  goOn: {
    en: 'Handoff: it did not happen, so the agent was told to go on',
    zh: '交接：未能交接，已请智能体继续',
  },
  handedOff: {
    en: 'Handoff: the agent was told that {sessionId} has the work',
    zh: '交接：已告知智能体，工作已交给 {sessionId}',
  },
  shorterBrief: {
    en: 'Shorter handoff brief, in place of one that did not fit',
    zh: '较短的交接说明，取代放不下的那份',
  },
  carried: {
    en: 'Carried over after compaction: your messages and the todo list',
    zh: '压缩后保留：你的消息与待办清单',
  },
  away: { en: 'Away: the agent was told that you have left', zh: '离开：已告知智能体你不在' },
  awayOver: { en: 'Away: the agent was told that this is over', zh: '离开：已告知智能体离开模式结束' },
  awayTodos: { en: 'Away: nudged, since todos are open', zh: '离开：仍有待办，已提醒继续' },
  awayCheck: { en: 'Away: nudged, since the check does not pass', zh: '离开：检查未通过，已提醒继续' },
  awayEarlierJob: {
    en: 'Away: the agent was told that a job from before the handoff is running',
    zh: '离开：已告知智能体，交接前的后台任务仍在运行',
  },
  awayEarlierJobEnded: {
    en: 'Away: the agent was told that the jobs from before the handoff have ended',
    zh: '离开：已告知智能体，交接前的后台任务已结束',
  },
  awayJob: { en: 'Away: nudged, since a job is still running', zh: '离开：后台任务仍在运行，已提醒' },
  awayOutputCap: { en: 'Away: nudged, since the reply hit the output cap', zh: '离开：回复达到输出上限，已提醒继续' },
  awayCutOff: { en: 'Away: nudged, since the turn was cut off', zh: '离开：本轮被中断，已提醒继续' },
  awayRestart: { en: 'Away: resumed after dsh restarted', zh: '离开：dsh 重启后已恢复' },
  awayApproval: {
    en: 'Away: the approval for {tool} was withdrawn after {wait}',
    zh: '离开：{tool} 的审批在 {wait} 后撤回',
  },
  awayQuestion: { en: 'Away: a question was withdrawn after {wait}', zh: '离开：问题在 {wait} 后撤回' },
  awayPlan: { en: 'Away: a plan review was withdrawn after {wait}', zh: '离开：计划审阅在 {wait} 后撤回' },
  awayGoOn: { en: 'You let the run go on', zh: '你让任务继续' },
} as const satisfies Record<string, Bilingual>

export type NoticeKind = keyof typeof SUMMARIES

type Names<Form> = Form extends `${string}{${infer Name}}${infer Rest}` ? Name | Names<Rest> : never
type Values<Kind extends NoticeKind> = Record<Names<(typeof SUMMARIES)[Kind]['en']>, string | number>

export interface Summary {
  kind: NoticeKind
  values: Record<string, string>
  text: Bilingual
}

const PLACEHOLDER = /\{(\w+)\}/g

function fill(kind: NoticeKind, values: Record<string, string | number>): Bilingual {
  const filled = (form: string): string => form.replaceAll(PLACEHOLDER, (_, name: string) => String(values[name]))
  return { en: filled(SUMMARIES[kind].en), zh: filled(SUMMARIES[kind].zh) }
}

export const writeSummary: <Kind extends NoticeKind>(kind: Kind, values: Values<Kind>) => Bilingual = fill

/** The form with the most words of its own comes first, since a shorter one may match the same summary. */
const READERS = (Object.keys(SUMMARIES) as NoticeKind[])
  .flatMap((kind) => Object.values(SUMMARIES[kind]).map((form: string) => ({ kind, form })))
  .sort((a, b) => b.form.replaceAll(PLACEHOLDER, '').length - a.form.replaceAll(PLACEHOLDER, '').length)
  .map(({ kind, form }) => {
    const source = form.replaceAll(/[$()*+.?[\\\]^|]/g, '\\$&').replaceAll(PLACEHOLDER, '(?<$1>.+?)')
    return { kind, pattern: new RegExp(`^${source}$`) }
  })

/** Reads a summary that was stored in either language. */
export function readSummary(stored: string): Summary | undefined {
  for (const { kind, pattern } of READERS) {
    const match = pattern.exec(stored)
    if (!match) continue
    const { en, zh } = fill(kind, match.groups ?? {})
    return { kind, values: { ...match.groups }, text: { en, zh: inChinese(zh) } }
  }
  return undefined
}
