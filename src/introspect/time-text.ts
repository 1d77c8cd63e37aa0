/** The words of `/time`. */
import { formatDuration as time } from '../shared/duration.ts'
import { plural } from '../shared/text.ts'
import type { Calibration, Overview } from '../shared/wire.ts'
import { times } from './tool-text.ts'

/** dsh's reasons for a turn's end. One that is not here is shown as dsh names it. */
const REASONS = new Map([
  ['running', { en: 'running', zh: '进行中' }],
  ['aborted', { en: 'cancelled', zh: '已取消' }],
  ['error', { en: 'failed', zh: '出错' }],
  ['interrupted', { en: 'interrupted', zh: '已中断' }],
  ['blocked', { en: 'blocked', zh: '被拦截' }],
  ['forked', { en: 'forked here', zh: '在此分叉' }],
  ['max-tokens', { en: 'cut off at the output limit', zh: '达到输出上限' }],
])

const en = {
  bucket: { modelMs: 'Model', toolMs: 'Tools', introspectMs: 'Introspection', humanMs: 'Waiting for you' },
  session: (turns: number, midTurn: boolean): string =>
    `Session (${plural(turns, midTurn ? 'finished turn' : 'turn')}): `,
  turn: (turn: number, reason: string): string =>
    `Turn ${turn}${reason === 'completed' ? '' : ` (${REASONS.get(reason)?.en ?? reason})`}: `,
  span: (totalMs: number, activeMs: number): string => `${time(totalMs)}, of which ${time(activeMs)} active`,
  estimate: (ms: number): string => `; estimated ${time(ms)}`,
  overrun: (ms: number): string => `, overran by ${time(ms)}`,
  retry: 'retry back-off',
  compaction: 'compaction',
  calls: (calls: number): string => ` (${plural(calls, 'call')})`,
  otherTools: 'other tools',
  calibration: (value: Calibration | null): string =>
    value
      ? `Calibration: turns take ${times(value)}x their estimate (median of ${value.turns} recent turns)`
      : 'Calibration: needs 3 recent turns with an estimate',
  budget: ({ totalMs, usedMs }: NonNullable<Overview['budget']>): string =>
    `Budget: ${time(usedMs)} of ${time(totalMs)} used, ${usedMs > totalMs ? `${time(usedMs - totalMs)} over` : `${time(totalMs - usedMs)} left`}`,
  dormant: 'Overrun reports: switched off by the model',
  empty: 'This session has no turns yet.',
}

export type TimeText = typeof en

const zh: TimeText = {
  bucket: { modelMs: '模型', toolMs: '工具', introspectMs: '自省', humanMs: '等待你' },
  session: (turns, midTurn) => `本会话（${midTurn ? '已结束的 ' : ''}${turns} 轮）：`,
  turn: (turn, reason) => `第 ${turn} 轮${reason === 'completed' ? '' : `（${REASONS.get(reason)?.zh ?? reason}）`}：`,
  span: (totalMs, activeMs) => `${time(totalMs)}，其中有效用时 ${time(activeMs)}`,
  estimate: (ms) => `；预估 ${time(ms)}`,
  overrun: (ms) => `，超出 ${time(ms)}`,
  retry: '重试等待',
  compaction: '上下文压缩',
  calls: (calls) => `（${calls} 次）`,
  otherTools: '其他工具',
  calibration: (value) =>
    value
      ? `校准：实际用时是预估的 ${times(value)} 倍（最近 ${value.turns} 次预估的中位数）`
      : '校准：需要最近至少 3 轮有预估',
  budget: ({ totalMs, usedMs }) =>
    `预算：共 ${time(totalMs)}，已用 ${time(usedMs)}，${usedMs > totalMs ? `超出 ${time(usedMs - totalMs)}` : `剩余 ${time(totalMs - usedMs)}`}`,
  dormant: '超时报告：已被模型关闭',
  empty: '本会话还没有任何轮次。',
}

export const TIME_TEXT = { en, zh }
