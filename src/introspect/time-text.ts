/** The output of `/time`. Bars and figures come first on a line, so columns line up in either language. */
import { formatDuration as time } from '../shared/duration.ts'
import type { Language } from '../shared/language.ts'
import { oneLine, plural } from '../shared/text.ts'
import type { Buckets, Calibration, Overview, ToolCost, TurnView } from '../shared/wire.ts'
import { shares } from './shares.ts'
import { times } from './tool-text.ts'

const BAR_CELLS = 10
const BUCKETS = ['modelMs', 'toolMs', 'introspectMs', 'humanMs'] as const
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

const en = {
  bucket: { modelMs: 'Model', toolMs: 'Tools', introspectMs: 'Introspection', humanMs: 'Waiting for you' },
  session: (turns: number): string => `Session, ${plural(turns, 'turn')}: `,
  turn: (turn: number, reason: string): string => `Turn ${turn}${reason === 'completed' ? '' : ` (${reason})`}: `,
  last: 'Last: ',
  span: (total: number, active: number): string =>
    total === active ? time(total) : `${time(total)}, ${time(active)} active`,
  estimate: (ms: number): string => `; estimated ${time(ms)}`,
  overrun: (ms: number): string => `, overran by ${time(ms)}`,
  inside: (retryMs: number, compactionMs: number): string =>
    `Model time includes ${[retryMs && `${time(retryMs)} of retry back-off`, compactionMs && `${time(compactionMs)} of compaction`].filter(Boolean).join(' and ')}.`,
  costliest: 'Costliest tools:',
  tools: 'Tools:',
  calls: (calls: number): string => ` (${plural(calls, 'call')})`,
  calibration: (value: Calibration | null): string =>
    value
      ? `Calibration: active time is a median ${times(value)} of the estimate, over ${value.turns} turns.`
      : 'Calibration: needs 3 recent turns with an estimate.',
  budget: (totalMs: number, usedMs: number): string =>
    `Budget: ${time(usedMs)} of ${time(totalMs)} used, ${usedMs > totalMs ? `${time(usedMs - totalMs)} over` : `${time(totalMs - usedMs)} left`}.`,
  dormant: 'The model has switched overrun reports off.',
  empty: 'No turn has finished yet.',
}

const zh: typeof en = {
  bucket: { modelMs: '模型', toolMs: '工具', introspectMs: '自省', humanMs: '等待你' },
  session: (turns) => `本会话，共 ${turns} 轮：`,
  turn: (turn, reason) => `第 ${turn} 轮${reason === 'completed' ? '' : `（${REASONS_ZH.get(reason) ?? reason}）`}：`,
  last: '最近：',
  span: (total, active) => (total === active ? time(total) : `${time(total)}，有效用时 ${time(active)}`),
  estimate: (ms) => `；预估 ${time(ms)}`,
  overrun: (ms) => `，超出 ${time(ms)}`,
  inside: (retryMs, compactionMs) =>
    `模型用时含${[retryMs && `重试等待 ${time(retryMs)}`, compactionMs && `上下文压缩 ${time(compactionMs)}`].filter(Boolean).join('、')}。`,
  costliest: '最耗时的工具：',
  tools: '工具：',
  calls: (calls) => `（${calls} 次）`,
  calibration: (value) =>
    value
      ? `校准：最近 ${value.turns} 轮中，有效用时的中位数是预估的 ${times(value)}。`
      : '校准：需要最近至少 3 轮有预估。',
  budget: (totalMs, usedMs) =>
    `预算：${time(totalMs)} 中已用 ${time(usedMs)}，${usedMs > totalMs ? `超出 ${time(usedMs - totalMs)}` : `剩余 ${time(totalMs - usedMs)}`}。`,
  dormant: '模型已关闭超时报告。',
  empty: '还没有已结束的轮次。',
}

type Text = typeof en
const TEXT: Record<Language, Text> = { en, zh }

function spanOf(text: Text, { modelMs, toolMs, introspectMs, humanMs }: Buckets): string {
  const activeMs = modelMs + toolMs + introspectMs
  return text.span(activeMs + humanMs, activeMs)
}

function bucketLines(text: Text, buckets: Buckets): string[] {
  const percents = shares(
    BUCKETS.map((bucket) => buckets[bucket]),
    100,
  )
  return BUCKETS.map((bucket, index) => {
    const percent = percents[index] ?? 0
    const bar = '█'.repeat(Math.round((percent * BAR_CELLS) / 100)).padEnd(BAR_CELLS, '░')
    return `  ${bar} ${`${percent}%`.padStart(4)} ${time(buckets[bucket]).padStart(8)}  ${text.bucket[bucket]}`
  })
}

function toolLines(text: Text, heading: string, tools: readonly ToolCost[]): string[] {
  const lines = tools.map(
    ({ name, calls, ms }) => `  ${time(ms).padStart(8)}  ${oneLine(name, 80)}${text.calls(calls)}`,
  )
  return lines.length === 0 ? [] : [heading, ...lines]
}

function headline(text: Text, turn: TurnView): string {
  const estimate = turn.estimateMs === null ? '' : text.estimate(turn.estimateMs)
  const overrun = turn.overrunMs === null ? '' : text.overrun(turn.overrunMs)
  return text.turn(turn.turn, turn.reason) + spanOf(text, turn) + estimate + overrun
}

export function budgetLine({ totalMs, usedMs }: NonNullable<Overview['budget']>, language: Language): string {
  return TEXT[language].budget(totalMs, usedMs)
}

export function sessionText(overview: Overview, last: TurnView | undefined, language: Language): string {
  const text = TEXT[language]
  const { turns, totals, tools, calibration, budget, dormant, running } = overview
  const closed = last && [
    text.session(turns) + spanOf(text, totals),
    ...bucketLines(text, totals),
    ...toolLines(text, text.costliest, tools.slice(0, 3)),
    text.last + headline(text, last),
  ]
  const rest = [
    running && headline(text, running),
    last && text.calibration(calibration),
    budget && budgetLine(budget, language),
    dormant && text.dormant,
  ]
  return [...(closed ?? [text.empty]), ...rest].filter(Boolean).join('\n')
}

export function turnText(turn: TurnView, language: Language): string {
  const text = TEXT[language]
  const inside = turn.retryMs + turn.compactionMs > 0 ? [text.inside(turn.retryMs, turn.compactionMs)] : []
  return [headline(text, turn), ...bucketLines(text, turn), ...inside, ...toolLines(text, text.tools, turn.tools)].join(
    '\n',
  )
}
