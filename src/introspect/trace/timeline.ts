/** Turns a turn and its spans into the bars of a timeline. A bar holds labels and figures, and never a call's arguments. */
import type { JsonObject } from '../../shared/json.ts'
import { commandOf, subjectOf } from '../../shared/shell/subject.ts'
import type { Pausable } from '../../shared/slices.ts'
import { describeCall } from '../findings/evidence.ts'
import type { Span } from '../ledger/spans.ts'
import { bucketsOf, type Turn } from '../ledger/turn.ts'
import { snakeCase } from '../reports/json.ts'
import type { Texts } from '../text/index.ts'

/** The kinds of track, from top to bottom. */
export const TRACKS = ['turn', 'model', 'call', 'nested-call', 'wait', 'job'] as const

export interface Slice {
  track: (typeof TRACKS)[number]
  name: string
  startedAt: number
  endedAt: number
  args: JsonObject
}

type Content = [track: Slice['track'], name: string, args: object]

function contentOf(span: Span, text: Texts['trace']): Content {
  switch (span.kind) {
    case 'step': {
      const { firstTokenMs, thinkingMs, answerMs, toolArgsMs, retries, retryMs, tokens } = span
      const times = { firstTokenMs, thinkingMs, answerMs, toolArgsMs, retries, retryMs }
      return ['model', text.step, { ...times, tokens: snakeCase(tokens) }]
    }
    case 'call': {
      const { call, ran, ms, waitMs, endIsExact } = span
      const { label, failed } = describeCall(span)
      const args = { tool: subjectOf(call.name, undefined), ranMs: ran ? ms : 0, waitMs, failed, endIsExact }
      return [call.parent ? 'nested-call' : 'call', label, args]
    }
    case 'job':
      return ['job', describeCall(span.startedBy).label, { failed: span.failed }]
    case 'compaction':
      return ['model', text.compaction, {}]
    case 'wait': {
      const { tool, args, approval } = span
      if (!approval) return ['wait', text.question, {}]
      return ['wait', text.approval(subjectOf(tool, commandOf(tool, args))), { outcome: approval.outcome }]
    }
  }
}

/** If the turn is running, only its first `endedSpans` spans have ended. */
export function* slicesOf(figures: Turn, prompt: string, endedSpans: number, text: Texts['trace']): Pausable<Slice[]> {
  const { turn, spans, reason, estimateMs, asleepMs, mayMissTime } = figures
  const slices: Slice[] = []
  function add({ startedAt, endedAt }: Span | Turn, [track, name, args]: Content): void {
    const running = reason === 'running' && slices.length >= endedSpans && { running: true }
    // The machine's clock can step back.
    const end = Math.max(startedAt, endedAt)
    slices.push({ track, name, startedAt, endedAt: end, args: snakeCase({ turn, ...args, ...running }) })
  }
  for (const span of spans) yield add(span, contentOf(span, text))
  add(figures, ['turn', text.turn(turn), { ...bucketsOf(figures), reason, asleepMs, mayMissTime, estimateMs, prompt }])
  return slices
}
