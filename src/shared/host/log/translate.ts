/** dsh's events, as ours. This runs for every event of every session, so it only picks fields. */
import {
  type ApprovalOutcome,
  type BlockStart,
  type EventOf,
  type PacerEvent,
  type Route,
  tokenCount,
} from '../../log/events.ts'
import type { Message, Todo } from '../../log/content.ts'
import { asCount, asList, asObject, asText, type JsonObject } from '../../json.ts'
import type { DshEvent } from '../dsh/shapes.ts'
import { isFromPerson, isOurs, producerOf, promptOf, textOf } from './messages.ts'
import { readMessage } from './senders.ts'
import { jobStatus, LoggedResult } from './stock-tools.ts'

const optionalText = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined)

const isOpenTodo = (todo: unknown): boolean => asObject(todo).status !== 'completed'

const todoOf = ({ content, status }: JsonObject): Todo => ({ content: asText(content), status: asText(status) })

const NO_BLOCKS: readonly BlockStart[] = []

/** Only a `block-start` chunk has a `blockType`. Testing for that field is cheaper than comparing each chunk's type. */
function blockOf(blockType: unknown): BlockStart['block'] {
  return blockType === 'reasoning' ? 'thinking' : blockType === 'tool-call' ? 'tool-args' : 'answer'
}

function outcomeOf(outcome: unknown): ApprovalOutcome {
  if (outcome === 'allowed-once') return 'granted'
  return outcome === 'rejected' || outcome === 'cancelled' ? outcome : 'unavailable'
}

function blocksIn(stream: readonly unknown[]): readonly BlockStart[] {
  let blocks: BlockStart[] | undefined
  // dsh freezes its events, and V8 runs `for of` on a frozen array much more slowly.
  for (let index = 0; index < stream.length; index++) {
    const record = asObject(stream[index])
    const blockType = asObject(record.chunk).blockType
    if (blockType !== undefined) (blocks ??= []).push({ time: asCount(record.time), block: blockOf(blockType) })
  }
  return blocks ?? NO_BLOCKS
}

export function tokensOf(raw: unknown): EventOf<'usage'>['kinds'] {
  const usage = asObject(raw)
  return {
    input: asCount(usage.inputTokens),
    output: asCount(usage.outputTokens),
    cacheRead: asCount(usage.cacheReadTokens),
    cacheWrite: asCount(usage.cacheWriteTokens),
  }
}

const lastUsageIn = (stream: readonly unknown[]): unknown =>
  stream.map((record) => asObject(asObject(record).chunk).usage).findLast(Boolean)

const routeOf = ({ provider, model }: JsonObject): Route => ({ provider: asText(provider), model: asText(model) })

/** The event holds the whole timed stream, and a failed attempt has its usage only there. */
function usageOf(time: number, data: JsonObject, source: EventOf<'usage'>['source'], inherited: boolean): PacerEvent {
  const stream = asList(data.stream)
  const kinds = tokensOf(data.usage ?? lastUsageIn(stream))
  const named = source === 'reply' ? asObject(asObject(data.message).source) : data
  const route = named.model === undefined ? undefined : routeOf(named)
  return {
    kind: 'usage',
    time,
    tokens: tokenCount(kinds),
    kinds,
    blocks: blocksIn(stream),
    route,
    source,
    inherited,
    text: () => textOf(data.summary ?? asObject(data.message).content),
    hiddenSeqs: source === 'compaction' ? asList(data.shadowedSeqs) : undefined,
  }
}

function messageOf(time: number, data: JsonObject, inherited: boolean): PacerEvent {
  const source = asObject(data.source)
  const message = (): Message => readMessage(data)
  const fromPerson = isFromPerson(source)
  if (fromPerson || source.kind === 'agent-message')
    return { kind: 'input', time, fromPerson, inherited, text: () => promptOf(data.content), message }
  if (source.kind === 'subagent-settled' || producerOf(source) === 'tool-jobs')
    return { kind: 'background-news', time, id: asText(source.senderSessionId), message }
  if (source.kind === 'goal') return { kind: 'goal-round', time }
  if (!isOurs(source)) return { kind: 'plugin-input', time, message }
  return {
    kind: 'notice',
    time,
    id: asText(data.id),
    summary: asText(source.summary),
    text: textOf(data.content),
  }
}

/** Undefined for an event that says nothing to us. A field of an unexpected type reads as empty. */
export function translate(event: DshEvent, forkPoint: number): PacerEvent | undefined {
  const { time } = event
  const data = asObject(event.data)
  switch (event.type) {
    case 'tool/call': {
      const id = asText(data.callId)
      return { kind: 'call', time, id, name: asText(data.name), args: data.arguments, parentId: undefined }
    }
    case 'tool/result': {
      // Pruning appends an old result again, as a replacement.
      if (event.surfaceOp !== undefined && event.surfaceOp !== 'append') return undefined
      const message = asObject(data.message)
      return new LoggedResult(time, asObject(message.source).callId, data, message)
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
    case 'tool/ptc-dispatch-start': {
      const parentId = asText(data.parentCallId)
      return { kind: 'call', time, id: asText(data.subCallId), name: asText(data.name), args: data.arguments, parentId }
    }
    case 'tool/ptc-dispatch':
      return new LoggedResult(time, data.subCallId, data, data)
    case 'job/registered':
      return { kind: 'job-start', time, id: asText(data.jobId), callId: optionalText(asObject(data.toolCall).callId) }
    case 'job/settled': {
      const status = jobStatus(asText(data.jobId), asText(data.status), asText(data.detail))
      return { kind: 'job-end', time, id: status.id, failed: status.ending === 'failed', status }
    }
    case 'turn/start':
      return { kind: 'turn-start', time, turn: asCount(data.turn), inherited: event.seq < forkPoint }
    case 'turn/end': {
      const { kind, reason, error } = asObject(data.reason)
      const { code, message } = asObject(error)
      const failed = kind === 'error' && { failure: { code: asText(code), message: asText(message) } }
      return {
        kind: 'turn-end',
        time,
        reason: asText(kind),
        atShutdown: asObject(reason).kind === 'disposed',
        ...(kind === 'aborted' && { cancelledBy: asText(asObject(reason).kind) }),
        ...failed,
      }
    }
    case 'user/message':
      return messageOf(time, data, event.seq < forkPoint)
    // The Retry button of later releases.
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
    case 'approval/policy':
      return { kind: 'approval-policy', time, asks: data.policy !== 'never' }
    case 'subagent/catalog':
      return { kind: 'subagent-start', time, id: asText(data.childId), inBackground: data.mode !== 'one-shot' }
    case 'llm/retry':
      return { kind: 'retry-start', time }
    case 'llm/retry-started':
      return { kind: 'retry-end', time }
    case 'compaction/start':
      return { kind: 'compaction-start', time }
    case 'compaction/end':
      return { kind: 'compaction-end', time, failed: data.error !== undefined }
    case 'request/header':
      if (data.reason === 'resume') return { kind: 'agent-resumed', time }
      return data.reason === 'change' ? { kind: 'request-change', time } : undefined
    case 'request/context':
      return { kind: 'context-window', time, tokens: asCount(data.contextWindow), route: routeOf(data) }
    case 'todo/write':
      return {
        kind: 'todos',
        time,
        open: asList(data.todos).filter(isOpenTodo).length,
        todos: () => asList(data.todos).map(asObject).map(todoOf),
      }
    case 'goal/change': {
      const { objective, phase } = asObject(data.goal)
      return {
        kind: 'goal',
        time,
        goal: data.goal ? { objective: asText(objective), phase: asText(phase) } : undefined,
      }
    }
    case 'team/task': {
      const { id, status, subject, description } = asObject(data.task)
      const text = [subject, description].map(asText).filter(Boolean).join(': ')
      return { kind: 'team-task', time, id: asText(id), status: asText(status), text }
    }
    case 'agent/inbox/spliced':
      if (data.target !== 'next-turn') return undefined
      return { kind: 'queued', time, ids: asList(data.inserted).map((message) => asText(asObject(message).id)) }
    case 'subagent/descriptor':
      return { kind: 'task-follows', time }
    // dsh 0.2.3 renamed this event.
    case 'working-directory/change':
    case 'workspace-root/change':
      return { kind: 'directory', time, path: asText(data.cwd) }
    case 'command/run':
      return { kind: 'command', time, id: asText(data.commandId), name: asText(data.name), args: asText(data.args) }
    case 'command/done':
      return { kind: 'command-done', time, id: asText(data.commandId), failed: data.kind !== 'success' }
    default:
      return undefined
  }
}
