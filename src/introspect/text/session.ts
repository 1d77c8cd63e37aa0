/** The words of a report on a session or a turn. */
import { TEXT as RUN_TEXT } from '../../shared/run/text/index.ts'
import { formatDuration as time } from '../../shared/duration.ts'
import { tokenCount } from '../../shared/log/events.ts'
import { formatCost } from '../../shared/spend/spend.ts'
import { formatCount, plural } from '../../shared/text.ts'
import {
  inChinese,
  type Calibration,
  type CommandCost,
  type Overview,
  type SlowTurn,
  type SubagentCost,
  type TimeSummary,
  type Tokens,
} from '../../shared/wire.ts'
import { times } from './tools.ts'

/** dsh's reasons for a turn's end. One that is not here is shown as dsh names it. */
const REASONS_EN = new Map(
  Object.entries({
    aborted: 'cancelled',
    error: 'failed',
    forked: 'forked here',
    'max-tokens': 'cut off at the output limit',
  }),
)
const REASONS_ZH = new Map(
  Object.entries({
    running: '进行中',
    aborted: '已取消',
    error: '出错',
    interrupted: '已中断',
    blocked: '被拦截',
    forked: '在此分叉',
    'max-tokens': '达到输出上限',
  }),
)

export const en = {
  bucket: { modelMs: 'Model', toolMs: 'Tools', introspectMs: 'Introspection', humanMs: 'Waiting for you' },
  session: (turns: number, midTurn: boolean): string =>
    `Session (${plural(turns, midTurn ? 'finished turn' : 'turn')}): `,
  turn: (turn: number, reason: string): string =>
    `Turn ${turn}${reason === 'completed' ? '' : ` (${REASONS_EN.get(reason) ?? reason})`}: `,
  span: (totalMs: number, activeMs: number): string => `${time(totalMs)}, of which ${time(activeMs)} active`,
  estimate: (ms: number): string => `; estimated ${time(ms)}`,
  overrun: (ms: number): string => `, overran by ${time(ms)}`,
  model: {
    firstTokenMs: 'waiting for the first token',
    thinkingMs: 'thinking',
    answerMs: 'writing answers',
    toolArgsMs: 'writing tool arguments',
    retryMs: 'retries',
    compactionMs: 'compaction',
    reviewMs: 'auto review',
    otherMs: 'other',
  },
  asleep: 'machine asleep',
  openApproval: (subject: string, ms: number): string =>
    `\`${subject}\` has been waiting ${time(ms)} for your approval.`,
  incomplete: (cutOff: number, turns: number): string =>
    `Time may be missing: no end is recorded for ${turns === 1 ? 'the turn' : plural(cutOff, 'turn')}, as after a crash or while another dsh is at work.`,
  findings: 'Findings',
  sentences: (first: string, second: string): string => `${first} ${second}`.trimEnd(),
  inTurns: (turns: number[], more: boolean, session?: string): string =>
    ` (${turns.length === 1 ? 'turn' : 'turns'} ${turns.join(', ')}${session ? ` in ${session}` : ''}${more ? ', …' : ''})`,
  commands: 'Commands',
  command({ label, calls, failed, waitMs, subagentMs = 0 }: CommandCost): string {
    const notes = [
      plural(calls, 'call'),
      failed > 0 && `${failed} failed`,
      waitMs > 0 && `${time(waitMs)} for approval`,
      subagentMs > 0 && `${time(subagentMs)} in subagents`,
    ]
    return `${label} (${notes.filter(Boolean).join(', ')})`
  },
  slowestTurns: 'Slowest turns',
  slowTurn: ({ turn, prompt }: SlowTurn): string => `Turn ${turn}${prompt && `: ${prompt}`}`,
  subagents: 'Subagents, beside the time above',
  subagent: ({ task, tokens, spend }: SubagentCost): string =>
    `${task || 'Subagent'} (${[plural(tokens, 'token'), formatCost(spend)].filter(Boolean).join(', ')})`,
  otherSubagents: (count: number): string => `${count} more`,
  unreadSubagents: (count: number): string => `${plural(count, "subagent's log")} could not be read.`,
  wallClock(turnsMs: number, { backgroundMs, idleMs }: TimeSummary['between']): string {
    const parts = [
      `${time(turnsMs)} in turns`,
      backgroundMs > 0 && `${time(backgroundMs)} waiting on subagents or jobs`,
      idleMs > 0 && `${time(idleMs)} idle`,
    ]
    return `Wall clock: ${time(turnsMs + backgroundMs + idleMs)} (${parts.filter(Boolean).join(', ')})`
  },
  tokens: (steps: number, tokens: Tokens): string =>
    `Tokens without subagents: ${formatCount(tokenCount(tokens))} in ${plural(steps, 'step')} (${formatCount(tokens.output)} output${tokens.cacheRead > 0 ? `, ${formatCount(tokens.cacheRead)} read from the cache` : ''})`,
  calls: (calls: number): string => ` (${plural(calls, 'call')})`,
  otherTools: 'other tools',
  calibration: (value: Calibration): string =>
    `Calibration: turns take ${times(value)}x their estimate (median of ${value.turns} recent turns)`,
  budget: (lines: NonNullable<Overview['budget']>): string =>
    `Budget: ${lines.map(({ share, used, total, rest, unpriced }) => (unpriced !== undefined ? RUN_TEXT.en.budget.unkept(total, unpriced) : `${used} of ${total} used, ${rest} ${share > 1 ? 'over' : 'left'}`)).join('; ')}`,
  dormant: {
    model: 'Overrun reports: switched off by the model; /time reports on resumes them',
    person: 'Overrun reports: switched off by you; /time reports on resumes them',
  },
  empty: 'This session has no turns yet.',
  headless: (totalMs: number, steps: number, agents: number, parts: string[]): string =>
    `Time: ${time(totalMs)} in ${plural(steps, 'step')}${agents > 1 ? ` of ${agents} agents` : ''}. ${parts.join(', ')}`,
  /** What a turn is called that began without a prompt. */
  openedByBrief: '(handoff brief)',
  openedByNews: '(news from a job or another agent)',
  noSuchCall: 'The session has no such call.',
}

export const zh: typeof en = {
  bucket: { modelMs: '模型', toolMs: '工具', introspectMs: '自省', humanMs: '等待你' },
  session: (turns, midTurn) => `本会话（${midTurn ? '已结束的 ' : ''}${turns} 轮）：`,
  turn: (turn, reason) => `第 ${turn} 轮${reason === 'completed' ? '' : `（${REASONS_ZH.get(reason) ?? reason}）`}：`,
  span: (totalMs, activeMs) => `${time(totalMs)}，其中有效时间 ${time(activeMs)}`,
  estimate: (ms) => `；预估 ${time(ms)}`,
  overrun: (ms) => `，超出 ${time(ms)}`,
  model: {
    firstTokenMs: '等待首个 token',
    thinkingMs: '思考',
    answerMs: '输出回答',
    toolArgsMs: '输出工具参数',
    retryMs: '重试',
    compactionMs: '上下文压缩',
    reviewMs: '自动审查',
    otherMs: '其他',
  },
  asleep: '机器休眠',
  openApproval: (subject, ms) => `\`${subject}\` 正在等待你的审批，已等了 ${time(ms)}。`,
  incomplete: (cutOff, turns) =>
    `可能少计了时间：${turns === 1 ? '这一轮' : `有 ${cutOff} 轮`}没有结束的记录，可能是 dsh 崩溃过，或另一个 dsh 仍在运行。`,
  findings: '发现',
  sentences: (first, second) => first + second,
  inTurns: (turns, more, session) =>
    `（${session ? `会话“${session}”的` : ''}第 ${turns.join('、')} 轮${more ? '等' : ''}）`,
  commands: '命令',
  command({ label, calls, failed, waitMs, subagentMs = 0 }) {
    const notes = [
      `${calls} 次`,
      failed > 0 && `失败 ${failed} 次`,
      waitMs > 0 && `等待审批 ${time(waitMs)}`,
      subagentMs > 0 && `子智能体占 ${time(subagentMs)}`,
    ]
    return `${label}（${notes.filter(Boolean).join('，')}）`
  },
  slowestTurns: '最慢的轮次',
  slowTurn: ({ turn, prompt }) => `第 ${turn} 轮${prompt && `：${prompt}`}`,
  subagents: '子智能体（不计入以上时间）',
  subagent: ({ task, tokens, spend }) =>
    `${task || '子智能体'}（${[`${formatCount(tokens)} 个 token`, formatCost(spend)].filter(Boolean).join('，')}）`,
  otherSubagents: (count) => `另外 ${count} 个`,
  unreadSubagents: (count) => `有 ${count} 个子智能体的日志无法读取。`,
  wallClock(turnsMs, { backgroundMs, idleMs }) {
    const parts = [
      `轮次内 ${time(turnsMs)}`,
      backgroundMs > 0 && `等待子智能体或后台任务 ${time(backgroundMs)}`,
      idleMs > 0 && `空闲 ${time(idleMs)}`,
    ]
    return `总时长：${time(turnsMs + backgroundMs + idleMs)}（${parts.filter(Boolean).join('，')}）`
  },
  tokens: (steps, tokens) =>
    `不含子智能体的 token：${steps} 步共 ${formatCount(tokenCount(tokens))}（输出 ${formatCount(tokens.output)}${tokens.cacheRead > 0 ? `，缓存命中 ${formatCount(tokens.cacheRead)}` : ''}）`,
  calls: (calls) => `（${calls} 次）`,
  otherTools: '其他工具',
  calibration: (value) => `校准：实际用时是预估的 ${times(value)} 倍（最近 ${value.turns} 次预估的中位数）`,
  budget: (lines) =>
    `预算：${lines.map(({ share, used, total, rest, unpriced }) => (unpriced !== undefined ? RUN_TEXT.zh.budget.unkept(total, unpriced) : inChinese(`共 ${total}，已用 ${used}，${share > 1 ? '超出' : '剩余'} ${rest}`))).join('；')}`,
  dormant: {
    model: '超时报告：已被模型关闭；可用 /time reports on 恢复',
    person: '超时报告：已被你关闭；可用 /time reports on 恢复',
  },
  empty: '本会话还没有任何轮次。',
  headless: (totalMs, steps, agents, parts) =>
    `用时：${time(totalMs)}，${agents > 1 ? `${agents} 个智能体` : ''}共 ${steps} 步。${parts.join('，')}`,
  openedByBrief: '（交接说明）',
  openedByNews: '（后台任务或其他智能体的消息）',
  noSuchCall: '会话中没有这次调用。',
}
