/** A session's handoff state, for the header and for `/pacer`. */
import { formatCount } from '../shared/text.ts'
import type { Bilingual, HandoffView } from '../shared/wire.ts'
import type { Desk } from './handoff/desk.ts'
import { OFFER, SAY } from './handoff/outcome-text.ts'
import { recover } from './handoff/recover.ts'

export async function handoffView(desk: Desk): Promise<HandoffView> {
  await recover(desk)
  const { metric, dryRun } = desk.office.config()
  const { record, damage, spent, inheritance } = desk
  return {
    metric,
    progress: desk.progress(),
    spent,
    dryRun,
    // The threshold may have been raised since the offer.
    offer: record.offer && desk.reached() ? OFFER[record.offer] : null,
    pass: desk.pass?.stage ?? null,
    last: record.last ?? null,
    blocked: damage === undefined ? null : SAY.damaged(damage),
    from: inheritance?.link ?? null,
    to: record.to.at(-1)?.link ?? null,
  }
}

function progressLine({ metric, progress, spent, dryRun }: HandoffView): Bilingual {
  if (!progress) {
    return {
      en: "the context size or the model's window is not known, so nothing triggers (it needs a request, and dsh's tokenMeter service)",
      zh: '上下文大小或模型窗口未知，因此不会触发（需要先有一次请求，以及 dsh 的 tokenMeter 服务）',
    }
  }
  const [used, armedAt] = [progress.used, progress.armedAt].map(formatCount)
  const percent = Math.floor((progress.used / progress.armedAt) * 100)
  return {
    en: `${used} of ${armedAt} ${metric} tokens (${percent}%)${spent ? '; armed again once the context shrinks' : ''}${dryRun ? '; dry run' : ''}`,
    zh: `${metric === 'total' ? '累计' : '上下文'} token ${used} / ${armedAt}（${percent}%）${spent ? '；上下文缩小后重新生效' : ''}${dryRun ? '；试运行' : ''}`,
  }
}

export async function describeHandoff(desk: Desk): Promise<Bilingual[]> {
  const view = await handoffView(desk)
  const { offer, pass, last, blocked, from } = view
  const compactsFirst = view.metric === 'context' && desk.usage.compactedMidTurn && !view.to && !offer
  const lines = [
    progressLine(view),
    compactsFirst && {
      en: 'dsh compacted this session before a turn ended at the threshold. Lower the threshold to hand off first.',
      zh: '在某一轮结束时达到阈值之前，dsh 已压缩了本会话。若想先交接，请调低阈值。',
    },
    blocked,
    pass && { en: 'a handoff is under way', zh: '正在交接' },
    offer && {
      en: `offer: ${offer.en} Use /handoff, or /handoff --dismiss.`,
      zh: `建议交接：${offer.zh}可用 /handoff，或 /handoff --dismiss。`,
    },
    last && { en: `last pass: ${last.text.en}`, zh: `上一次交接：${last.text.zh}` },
    from && { en: `continues session ${from.sessionId}`, zh: `接续自会话 ${from.sessionId}` },
  ]
  return lines.filter((line) => line !== null && line !== false)
}
