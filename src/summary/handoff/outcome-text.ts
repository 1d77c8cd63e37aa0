/** What people are told about handoffs, in the header, `/pacer` and `/handoff`. */
import { Refusal } from '../../shared/language.ts'
import { formatCount } from '../../shared/text.ts'
import type { Bilingual, HandoffView, SessionLink } from '../../shared/wire.ts'
import { because, both } from '../bilingual.ts'
import type { OfferCause } from './record.ts'

export function joined(...parts: (Bilingual | undefined)[]): Bilingual {
  const present = parts.filter((part) => part !== undefined)
  return both(present.map(({ en }) => en).join(' '), present.map(({ zh }) => zh).join(''))
}

export const OFFER: Record<OfferCause, Bilingual> = {
  confirm: both(
    'The threshold is crossed, and handoff.confirm asks you first.',
    '已达到阈值；handoff.confirm 要求先征得你的同意。',
  ),
  unattended: both(
    'The threshold is crossed again after three handoffs with no message from you.',
    '已连续交接三次而没有你的消息，现在又达到了阈值。',
  ),
  busy: both(
    'The threshold is crossed, but a job or subagent is still running here.',
    '已达到阈值，但本会话仍有后台任务或子智能体在运行。',
  ),
  goal: both(
    'The threshold is crossed, but the running goal cannot move to a successor.',
    '已达到阈值，但进行中的目标无法移交给继任者。',
  ),
  cancelled: both('The threshold is crossed, and you cancelled the handoff.', '已达到阈值；你取消了这次交接。'),
}

export const SAY = {
  done: ({ sessionId, subagent }: SessionLink) =>
    subagent
      ? both(`Handed off to subagent ${sessionId}.`, `已交接给子智能体 ${sessionId}。`)
      : both(`Handed off to session ${sessionId}.`, `已交接给会话 ${sessionId}。`),
  unconfirmed: both(
    'dsh stopped during a handoff, and whether its successor started is unknown, so no other was started. Use /handoff if there is none.',
    'dsh 在交接途中停止，无法确认继任者是否已启动，因此没有再启动一个。若没有继任者，请使用 /handoff。',
  ),
  interrupted: both(
    'dsh stopped during a handoff, before the successor had its brief.',
    'dsh 在交接途中停止，当时继任者还没有收到交接说明。',
  ),
  briefLost: both(
    "the successor's first turn ended before it took the brief",
    '继任者的第一轮在收到交接说明之前就结束了',
  ),
  failed: (error: unknown) => because(error, ({ en, zh }) => both(`The handoff failed: ${en}.`, `交接失败：${zh}。`)),
  retry: both('It is tried again after the next turn.', '下一轮结束后会重试。'),
  givenUp: (failures: number) =>
    both(`After ${failures} in a row this crossing is given up.`, `已连续失败 ${failures} 次，放弃这次交接。`),
  dryRun: ({ used }: NonNullable<HandoffView['progress']>) =>
    both(
      `Dry run: it would have handed off at ${formatCount(used)} tokens.`,
      `试运行：本应在 ${formatCount(used)} 个 token 时交接。`,
    ),
  goalStayed: both(
    'The goal did not move: it is stopped in the old session, where /goal can resume it.',
    '目标没有移交：它停在旧会话中，可用 /goal 恢复。',
  ),
  goalWaits: both(
    'The goal moved too. It was not running, so it waits there for /goal resume.',
    '目标也已移交。它原本没有在运行，可在新会话中用 /goal resume 恢复。',
  ),
  twin: ({ sessionId }: SessionLink) =>
    both(
      `${sessionId} took over after the same turn, so stop one of the two if they are on the same work.`,
      `${sessionId} 已在同一轮之后接手；若两者在做同一件事，请停止其中一个。`,
    ),
  stillBusy: both(
    'A job or subagent is still running here, and will wake this session when it ends.',
    '本会话仍有后台任务或子智能体在运行，结束时会唤醒本会话。',
  ),
  damaged: (damage: string) =>
    both(
      `Automatic handoff is stopped here, because its state file cannot be read. Mend or delete it. ${damage}`,
      `状态文件无法读取，本会话的自动交接已停止。请修复或删除它。${damage}`,
    ),
  unwritable: (error: unknown) =>
    because(error, ({ en, zh }) => both(`handoff state cannot be written: ${en}`, `无法写入交接状态：${zh}`)),
}

const dropped = (en: string, zh: string): Refusal => new Refusal(both(en, zh), 'cancelled')

/** The reasons with which a pass is aborted. None of them is a failure. */
export const STOP = {
  input: dropped('The handoff was dropped, because a new message arrived.', '有新消息到达，交接已放弃。'),
  cancel: dropped('The handoff was cancelled.', '交接已取消。'),
  unload: dropped(
    'The handoff was dropped, because dsh-pacer was reloaded or stopped.',
    'dsh-pacer 被重新加载或停止，交接已放弃。',
  ),
}

export const REFUSE = {
  empty: both(
    'There is nothing to hand off: this session has had no turn yet.',
    '没有可交接的内容：本会话还没有任何轮次。',
  ),
  running: both(
    'A turn or other work is running or queued. Try again when the session is idle.',
    '有一轮对话或其他工作正在运行或排队。请等会话空闲后再试。',
  ),
  pass: both('A handoff is already under way.', '已有一次交接正在进行。'),
  notLoaded: both('dsh has not loaded this session. Open it, then try again.', 'dsh 尚未加载此会话。请先打开它再试。'),
  childEnded: both(
    'This subagent has ended, and dsh has unloaded it. Hand off its parent session instead.',
    '此子智能体已结束，dsh 已将其卸载。请改为交接它的父会话。',
  ),
  dryRun: both('Dry run is on, so no successor is started.', '试运行已开启，不会启动继任者。'),
  stale: both(
    'The session has had another turn since this draft. Write a new draft; your text is unchanged.',
    '此草稿之后会话又进行了一轮。请重新生成草稿；你的文本未被改动。',
  ),
  overtaken: both(
    'The session has been handed off since this draft. Write a new draft if you want a second successor.',
    '此草稿之后会话已经交接过。若确实需要第二个继任者，请重新生成草稿。',
  ),
  blank: both('The brief is empty.', '交接说明是空的。'),
  noOffer: both('There is no offer to dismiss.', '没有可忽略的交接建议。'),
  overWindow: (tokens: number, limit: number) =>
    both(
      `The brief takes about ${formatCount(tokens)} tokens, and the successor has room for ${formatCount(limit)}.`,
      `交接说明约有 ${formatCount(tokens)} 个 token，而继任者只能容纳 ${formatCount(limit)} 个。`,
    ),
  tooLong: (what: Bilingual, length: number, limit: number) =>
    both(
      `The ${what.en} has ${formatCount(length)} characters, and the limit is ${formatCount(limit)}.`,
      `${what.zh}有 ${formatCount(length)} 个字符，上限是 ${formatCount(limit)}。`,
    ),
}
