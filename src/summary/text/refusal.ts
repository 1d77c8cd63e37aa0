/** Why a person's request is refused. */
import { formatCount } from '../../shared/text.ts'

export const en = {
  notLoaded: 'dsh has not loaded this session. Open it, then try again.',
  childEnded: 'This subagent has ended, and dsh has unloaded it. Hand off its parent session instead.',
  elsewhere: 'Another dsh process has this session open. Make the change there, or close that dsh first.',
  noDraft: 'There is no draft to discard.',
  nothingToCancel: 'No handoff is under way or queued.',
  noOffer: 'There is no offer to dismiss.',
  tooLong: (what: string, length: number, limit: number) =>
    `The ${what} has ${formatCount(length)} characters, and the limit is ${formatCount(limit)}.`,
}

export const zh: typeof en = {
  notLoaded: 'dsh 尚未加载此会话。请先打开它再试。',
  childEnded: '此子智能体已结束，dsh 已将其卸载。请改为交接它的父会话。',
  elsewhere: '另一个 dsh 进程已打开此会话。请在那里修改，或先关闭那个 dsh。',
  noDraft: '没有可丢弃的草稿。',
  nothingToCancel: '没有正在进行或排队的交接。',
  noOffer: '没有可忽略的交接建议。',
  tooLong: (what: string, length: number, limit: number) =>
    `${what}有 ${formatCount(length)} 个字符，上限是 ${formatCount(limit)}。`,
}
