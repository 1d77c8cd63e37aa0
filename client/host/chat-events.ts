/** Turns events of the session log into rows of dsh's Chat. A throw here would stop Chat, so no field is trusted. */
import { BUNDLE_NAME } from '../../src/shared/wire.ts'

interface LogEvent {
  type: string
  seq: number
  surfaceOp?: unknown
  data?: {
    content?: unknown
    source?: { kind?: unknown; summary?: unknown }
  }
}

export interface CommandOutcome {
  kind: 'success' | 'error'
  text?: string
}

/** A message that the model was sent. */
export interface Message {
  /** Empty if the message was stored without one. */
  summary: string
  text: string
}

interface RowState {
  /** Set when the event gets a row. */
  message?: Message | undefined
  startsSubagent?: boolean
}

interface Match {
  event: LogEvent
  location: unknown
}

interface RowContext {
  key: string
  id: string
  start?: Match
  state?: RowState
}

type Earlier = { previous(kind: string): { state?: RowState } | undefined }

export type RowDefinition = ReturnType<typeof defineRow>

export interface RowRegistry {
  register(definition: RowDefinition): () => void
}

/** Our row goes just before dsh's own for the same message, which `chat-rows.css` then hides. */
const JUST_BEFORE = -0.01

const asText = (value: unknown): string => (typeof value === 'string' ? value : '')

function readMessage({ data }: LogEvent): Message {
  const blocks: ({ text?: unknown } | null)[] = Array.isArray(data?.content) ? data.content : []
  return { summary: asText(data?.source?.summary), text: blocks.map((block) => asText(block?.text)).join('\n') }
}

const isNewMessage = (event: LogEvent): boolean => event.type === 'user/message' && event.surfaceOp === 'append'

const isOurs = ({ data }: LogEvent): boolean => data?.source?.kind === `plugin:${BUNDLE_NAME}`

function defineRow(
  kind: string,
  matches: (event: LogEvent) => boolean,
  read: (event: LogEvent, previous: () => RowState | undefined) => RowState,
) {
  return {
    kind,
    target: 'chat',
    match: (event: LogEvent) => (matches(event) ? { id: String(event.seq), role: 'start' } : null),
    start: (_context: RowContext, { event }: Match, earlier: Earlier) =>
      read(event, () => earlier.previous(kind)?.state),
    update: ({ state }: RowContext) => state,
    buildViewNode({ key, id, start, state }: RowContext) {
      if (!start || !state?.message) return null
      const place = { target: 'chat', anchorSeq: start.event.seq + JUST_BEFORE, location: start.location }
      // A row at the level of its turn stays in sight, and still lets the turn's calls fold away.
      return { key, id, kind, ...place, groupTree: 'turn', visibility: 'visible', data: state.message }
    },
  }
}

/** Every message of ours, whatever it says, also a shorter brief that replaces the first. */
export const MESSAGE_ROW = defineRow(
  'pacer-message',
  (event) => event.type === 'user/message' && isOurs(event),
  (event) => ({ message: readMessage(event) }),
)

const startsSubagent = (event: LogEvent): boolean => event.type === 'subagent/descriptor'

/** Releases after 0.2.2-rc.3 give a subagent's task the source `agent-message`. */
const isPrompt = (event: LogEvent): boolean =>
  isNewMessage(event) && ['user', 'agent-message'].includes(asText(event.data?.source?.kind))

/** A subagent's first prompt. dsh logs a successor's brief as one, with no sign that it is ours. */
export const TASK_ROW = defineRow(
  'pacer-task',
  (event) => startsSubagent(event) || isPrompt(event),
  (event, previous) => {
    if (startsSubagent(event)) return { startsSubagent: true }
    return { message: previous()?.startsSubagent ? readMessage(event) : undefined }
  },
)
