/** Either generation's events, as ours. This runs for every event of every session, so it only picks fields. */
import type { ApprovalOutcome, PacerEvent } from '../../events.ts'
import { asCount, asList, asObject, asText, type JsonObject } from '../../json.ts'
import type { DshEvent } from '../shapes.ts'
import { isFromPerson, isOurs, textOf } from './messages.ts'

const optionalText = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined)

type UsageEvent = Extract<PacerEvent, { kind: 'usage' }>

const chunkOf = (record: unknown): JsonObject => asObject(asObject(record).chunk)

function outcomeOf(outcome: unknown): ApprovalOutcome {
  if (outcome === 'allowed-once') return 'granted'
  return outcome === 'rejected' || outcome === 'cancelled' ? outcome : 'unavailable'
}

/** The object that holds a result's `isError` and `content`: the message on 0.2, its first block on rc.8. */
export function resultBody(message: JsonObject): JsonObject {
  return message.role === 'tool' ? message : asObject(asList(message.content)[0])
}

/** On 0.2 a failed attempt is billed too, and its usage is only in the recorded stream. */
function usageOf(time: number, data: JsonObject, source: UsageEvent['source'], inherited: boolean): UsageEvent {
  const usage = asObject(data.usage ?? chunkOf(asList(data.stream).findLast((record) => chunkOf(record).usage)).usage)
  const kinds = {
    input: asCount(usage.inputTokens),
    output: asCount(usage.outputTokens),
    cacheRead: asCount(usage.cacheReadTokens),
    cacheWrite: asCount(usage.cacheWriteTokens),
  }
  const tokens = kinds.input + kinds.output + kinds.cacheRead + kinds.cacheWrite
  return { kind: 'usage', time, tokens, kinds, source, inherited }
}

function messageOf(time: number, message: JsonObject, inherited: boolean): PacerEvent | undefined {
  const source = asObject(message.source)
  const fromPerson = isFromPerson(source)
  if (fromPerson || source.kind === 'agent-message') return { kind: 'input', time, fromPerson, inherited }
  if (!isOurs(source)) return undefined
  return {
    kind: 'notice',
    time,
    id: asText(message.id),
    summary: asText(source.summary),
    text: textOf(message.content),
  }
}

/** Undefined for an event that no fold reads. A field of an unexpected type reads as empty. */
export function translate(event: DshEvent, forkPoint: number): PacerEvent | undefined {
  const { time } = event
  const data = asObject(event.data)
  switch (event.type) {
    case 'assistant/chunk':
      return undefined
    case 'tool/call': {
      const id = asText(data.callId)
      return { kind: 'call', time, id, name: asText(data.name), args: data.arguments, parentId: undefined }
    }
    case 'tool/result': {
      // Pruning appends an old result again, as a replacement.
      if (event.surfaceOp !== undefined && event.surfaceOp !== 'append') return undefined
      const message = asObject(data.message)
      const failed = resultBody(message).isError === true
      return { kind: 'result', time, id: asText(asObject(message.source).callId), failed }
    }
    case 'step/start':
      return { kind: 'step-start', time }
    case 'step/end':
      return undefined
    case 'assistant/message':
      return usageOf(time, data, 'reply', event.seq < forkPoint)
    case 'assistant/attempt':
      return usageOf(time, data, 'failed-attempt', event.seq < forkPoint)
    case 'compaction/summary':
      return usageOf(time, data, 'compaction', event.seq < forkPoint)
    case 'tool/code-dispatch-start':
    case 'tool/ptc-dispatch-start': {
      const parentId = asText(data.parentCallId)
      return { kind: 'call', time, id: asText(data.subCallId), name: asText(data.name), args: data.arguments, parentId }
    }
    case 'tool/code-dispatch':
    case 'tool/ptc-dispatch':
      return { kind: 'result', time, id: asText(data.subCallId), failed: data.isError === true }
    case 'turn/start':
      return { kind: 'turn-start', time, turn: asCount(data.turn) }
    case 'turn/end':
      return { kind: 'turn-end', time, reason: asText(asObject(data.reason).kind) }
    case 'user/message':
      return messageOf(time, data, event.seq < forkPoint)
    // 0.2's Retry button.
    case 'agent/retry':
      return { kind: 'input', time, fromPerson: true, inherited: event.seq < forkPoint }
    case 'approval/asked':
      return {
        kind: 'asked',
        time,
        id: asText(data.id),
        tool: asText(data.toolName),
        callId: optionalText(data.callId),
      }
    case 'approval/decided':
      return { kind: 'decided', time, id: asText(data.id), outcome: outcomeOf(data.outcome) }
    case 'llm/retry':
      return { kind: 'retry-start', time }
    case 'llm/retry-started':
      return { kind: 'retry-end', time }
    case 'compaction/start':
      return { kind: 'compaction-start', time }
    case 'compaction/end':
      return { kind: 'compaction-end', time, failed: data.error !== undefined }
    case 'request/context':
      return { kind: 'context-window', time, tokens: asCount(data.contextWindow) }
    case 'goal/change':
      return { kind: 'goal', time }
    case 'command/run':
      return { kind: 'command', time, id: asText(data.commandId), name: asText(data.name), args: asText(data.args) }
    case 'command/done':
      return { kind: 'command-done', time, id: asText(data.commandId), failed: data.kind !== 'success' }
    default:
      return undefined
  }
}
