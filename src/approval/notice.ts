import { formatDuration } from '../shared/duration.ts'
import type { ApprovalOutcome } from '../shared/events.ts'
import type { Language } from '../shared/language.ts'
import type { Notice } from '../shared/ports/session.ts'
import { oneLine } from '../shared/text.ts'
import { writeSummary } from '../shared/wire/notices.ts'
import type { Wait } from './waits.ts'

type Sentence = (tool: string, wait: string, run: string) => string

const MAX_CHARS: Record<ApprovalOutcome, number> = { granted: 200, rejected: 200, cancelled: 170, unavailable: 170 }

const TEXT: Record<Language, Record<ApprovalOutcome, Sentence>> = {
  en: {
    granted: (tool, wait, run) =>
      `Approval wait: the user took ${wait} to approve ${tool} before it ran. The run itself took ${run}. The gap is no evidence about your work.`,
    rejected: (tool, wait) =>
      `Approval wait: the user took ${wait} to refuse ${tool}. The refusal stands; a late one need not be a verdict on the approach. If it conflicts with the request, ask before reworking.`,
    cancelled: (tool, wait) =>
      `Approval wait: ${tool} waited ${wait} for the user and was cancelled. The call never ran, so this is no evidence about the code.`,
    unavailable: (tool, wait) =>
      `Approval wait: ${tool} waited ${wait} for the user, and nobody answered. The call never ran.`,
  },
  zh: {
    granted: (tool, wait, run) =>
      `审批等待：用户用了 ${wait} 批准 ${tool}，之后它才开始运行。运行本身用时 ${run}。不能据这段间隔判断你的工作好坏。`,
    rejected: (tool, wait) =>
      `审批等待：用户在 ${wait} 后拒绝了 ${tool}。拒绝有效，但迟来的拒绝未必是在否定你的思路。若它与用户的要求冲突，先询问再返工。`,
    cancelled: (tool, wait) => `审批等待：${tool} 等待用户 ${wait} 后被取消。该调用从未运行，不能据此判断代码的好坏。`,
    unavailable: (tool, wait) => `审批等待：${tool} 等待用户 ${wait}，无人回应。该调用从未运行。`,
  },
}

export function approvalNotice(
  { tool, waitMs, outcome, decidedAt }: Wait,
  endedAt: number,
  language: Language,
): Notice {
  const sentence = TEXT[language][outcome]
  const wait = formatDuration(waitMs)
  const run = formatDuration(endedAt - decidedAt)
  const name = oneLine(tool, MAX_CHARS[outcome] - sentence('', wait, run).length)
  return { text: sentence(name, wait, run), summary: writeSummary('approval', { tool: name, wait })[language] }
}
