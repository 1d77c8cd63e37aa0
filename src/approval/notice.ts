import { formatDuration } from '../shared/duration.ts'
import type { Language } from '../shared/language.ts'
import type { ApprovalOutcome } from '../shared/log/events.ts'
import type { Notice } from '../shared/ports/session.ts'
import { oneLine } from '../shared/text.ts'
import { writeSummary } from '../shared/wire/notices.ts'
import { TEXT } from './text/index.ts'
import type { Burden } from './turn-approvals.ts'
import type { ApprovalWait } from './due-notices.ts'

const MAX_CHARS: Record<ApprovalOutcome, number> = { granted: 200, rejected: 200, cancelled: 170, unavailable: 170 }

export function approvalNotice(
  { tool, waitMs, outcome, decidedAt }: ApprovalWait,
  endedAt: number,
  language: Language,
): Notice {
  const sentence = TEXT[language].notice.wait[outcome]
  const wait = formatDuration(waitMs)
  const run = formatDuration(endedAt - decidedAt)
  const name = oneLine(tool, MAX_CHARS[outcome] - sentence('', wait, run).length)
  return { text: sentence(name, wait, run), summary: writeSummary('approval', { tool: name, wait })[language] }
}

/** It is added to the notice of the call's own wait, if there is one. */
export function burdenNotice({ subject, count, waitMs }: Burden, own: Notice | undefined, language: Language): Notice {
  const text = TEXT[language].notice
  const wait = formatDuration(waitMs)
  const [summary, sentence] =
    subject === undefined
      ? [writeSummary('approvalTotal', { count, wait }), text.total(count, wait)]
      : [writeSummary('approvalRepeats', { subject, count, wait }), text.repeats(subject, count, wait)]
  return { summary: summary[language], text: (own ? own.text + text.space : text.prefix) + sentence + text.advice }
}
