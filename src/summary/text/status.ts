/** The lines of `/pacer` about a session's handoff. */
import { formatCount } from '../../shared/text.ts'
import type { HandoffView } from '../../shared/wire.ts'

export const en = {
  unmeasured:
    "the context size or the model's window is not known, so nothing triggers (it needs a request, and dsh's tokenMeter service)",
  progress(
    progress: NonNullable<HandoffView['progress']>,
    { metric, share, countedFrom, spent, dryRun }: Omit<HandoffView, 'progress'>,
  ): string {
    const [used, armedAt, from] = [progress.used, progress.armedAt, countedFrom].map(formatCount)
    const percent = Math.floor((share ?? 0) * 100)
    const isRearmed = countedFrom > 0
    return `${used} of ${armedAt} ${metric} tokens (${percent}%${isRearmed ? `, counted from ${from}` : ''})${spent ? '; armed again once the context shrinks' : ''}${dryRun ? '; dry run' : ''}`
  },
  compactsFirst:
    'dsh compacted this session before a turn ended at the threshold. Lower the threshold to hand off first.',
  askedToWrapUp: 'the agent has been asked to end its turn, and the handoff follows',
  stranded:
    'the agent ended its turn for a handoff that has not happened, so the work waits: use /handoff, or tell it to go on',
  unattended: (handoffs: number, limit: number) =>
    `automatic handoffs since your last message: ${handoffs}${limit < Infinity ? ` of at most ${limit}` : ''}`,
  underWay: 'a handoff is under way',
  queued: 'a handoff starts when the turn ends; /handoff --cancel takes it back',
  draft: 'a draft is open, so a crossing only raises an offer; /handoff sends it, and /handoff --discard drops it',
  offer: (text: string) => `offer: ${text} Use /handoff, or /handoff --dismiss.`,
  last: (text: string) => `last attempt: ${text}`,
  continues: (id: string) => `continues session ${id}`,
  unreadable: (id: string) => `dsh cannot open session ${id}: it cannot read its log.`,
  successors: (ids: string[]) => `successors: ${ids.join(', ')}`,
}

export const zh: typeof en = {
  unmeasured: '上下文大小或模型窗口未知，因此不会触发（需要先有一次请求，以及 dsh 的 tokenMeter 服务）',
  progress(progress, { metric, share, countedFrom, spent, dryRun }) {
    const [used, armedAt, from] = [progress.used, progress.armedAt, countedFrom].map(formatCount)
    const percent = Math.floor((share ?? 0) * 100)
    const isRearmed = countedFrom > 0
    return `${metric === 'total' ? '累计' : '上下文'} token ${used} / ${armedAt}（${percent}%${isRearmed ? `，从 ${from} 起算` : ''}）${spent ? '；上下文缩小后重新生效' : ''}${dryRun ? '；试运行' : ''}`
  },
  compactsFirst: '在某一轮结束时达到阈值之前，dsh 已压缩了本会话。若想先交接，请调低阈值。',
  askedToWrapUp: '已请智能体结束本轮，随后就会交接',
  stranded: '智能体为交接结束了本轮，但交接没有发生，工作已停下：请使用 /handoff，或让它继续',
  unattended: (handoffs: number, limit: number) =>
    `你上次发消息以来的自动交接：${handoffs} 次${limit < Infinity ? `，最多 ${limit} 次` : ''}`,
  underWay: '正在交接',
  queued: '这一轮结束后就会交接；可用 /handoff --cancel 撤回',
  draft: '有一份草稿，因此达到阈值时只会建议交接；/handoff 可发出它，/handoff --discard 可丢弃它',
  offer: (text: string) => `建议交接：${text}可用 /handoff，或 /handoff --dismiss。`,
  last: (text: string) => `上一次交接：${text}`,
  continues: (id: string) => `接续自会话 ${id}`,
  unreadable: (id: string) => `dsh 读不了会话 ${id} 的日志，因此无法打开它。`,
  successors: (ids: string[]) => `继任者：${ids.join('、')}`,
}
