import { setTimeout as sleep } from 'node:timers/promises'
import type { ModelRequest, MockLlm } from './mock-llm.ts'
import type { Body } from './protocols.ts'
import type { Scripted } from './script.ts'
import type { Check, Truthy } from './until.ts'

export interface SessionEvent {
  type: string
  seq: number
  time: number
  data: Record<string, unknown>
}

export interface Frame {
  rpcId: string
  type: string
  sessionId?: string
  approvalId?: string
  event?: SessionEvent
  [field: string]: unknown
}

/** What a session needs of its host. */
interface Connection {
  frames: Frame[]
  llm: MockLlm
  until<T>(check: Check<T>, what: string, timeoutMs?: number): Promise<Truthy<T>>
  post<T>(path: string, body: object): Promise<T>
  rpc<T>(method: string, payload?: object): Promise<T>
}

interface History {
  events: { event: SessionEvent }[]
  hasMore: boolean
  projections?: { values: Record<string, unknown> }
}

export type Replies = Scripted<ModelRequest>[]

/** The API has no cancel answer, so `cancel` cancels the turn. */
type Decision = 'allow' | 'reject' | 'cancel'

export interface TurnOptions {
  /** One for each expected question, in order. */
  approvals?: { answer: Decision; afterMs?: number }[]
  timeoutMs?: number
}

export interface TurnResult {
  reason: { kind: string }
  events: SessionEvent[]
  /** Replies that the turn did not ask for. They are dropped. */
  unused: Replies
}

interface WaitOptions {
  after?: number
  where?: (event: SessionEvent) => boolean
  timeoutMs?: number | undefined
}

/** Drives one session of a running `dsh web`, as its browser would. */
export class Session {
  readonly id: string
  readonly #host: Connection
  readonly #answered = new Set<string | undefined>()

  constructor(host: Connection, id: string) {
    this.#host = host
    this.id = id
  }

  /** Events pushed since the last boot. */
  live(): SessionEvent[] {
    return this.#frames('session/event').flatMap((frame) => frame.event ?? [])
  }

  /** The first pushed event of this type with a `seq` above `after` that passes `where`. */
  waitFor(type: string, { after = -1, where = () => true, timeoutMs }: WaitOptions = {}): Promise<SessionEvent> {
    const find = () => this.live().find((event) => event.type === type && event.seq > after && where(event))
    return this.#host.until(find, type, timeoutMs)
  }

  /** The whole log. Reading it does not resume a cold session. */
  async events(): Promise<SessionEvent[]> {
    const events: SessionEvent[] = []
    for (let more = true; more;) {
      const page = await this.#history({ beforeSeq: events[0]?.seq, maxMessages: 200 })
      events.unshift(...page.events.map((entry) => entry.event))
      more = page.hasMore
    }
    return events
  }

  /** Projection values as a browser would get them. */
  async projections(): Promise<Record<string, unknown> | undefined> {
    return (await this.#history({ maxMessages: 1 })).projections?.values
  }

  /** The request bodies that the model was sent for this session's steps. */
  sent(): Body[] {
    const { requests } = this.#host.llm
    return requests.filter(({ kind, sessionId }) => kind === 'agent' && sessionId === this.id).map(({ body }) => body)
  }

  /** Queues replies and sends a prompt to an idle or cold session. Returns the `turn/start` event. */
  async prompt(text: string, replies: Replies = []): Promise<SessionEvent> {
    const after = this.live().at(-1)?.seq ?? -1
    this.#host.llm.script(this.id, ...replies)
    await this.#host.rpc('session.prompt', { sessionId: this.id, mode: 'queue', content: [{ type: 'text', text }] })
    return this.waitFor('turn/start', { after })
  }

  /** Waits for the end of the turn that `start` opened. */
  async turnEnd(start: SessionEvent, timeoutMs?: number): Promise<TurnResult> {
    const end = await this.waitFor('turn/end', { after: start.seq, timeoutMs })
    const events = this.live().filter(({ seq }) => seq >= start.seq && seq <= end.seq)
    return { reason: end.data.reason as TurnResult['reason'], events, unused: this.#host.llm.clear(this.id) }
  }

  /** A whole turn. */
  async turn(
    text: string,
    replies: Replies = [],
    { approvals = [], timeoutMs }: TurnOptions = {},
  ): Promise<TurnResult> {
    const start = await this.prompt(text, replies)
    for (const { answer, afterMs } of approvals) await this.answer(answer, afterMs)
    return this.turnEnd(start, timeoutMs)
  }

  /** The oldest approval question that is open now. */
  openApproval(): Frame | undefined {
    const isOpen = ({ approvalId }: Frame) =>
      !this.#answered.has(approvalId) && !this.#frames('approval/resolved').some((f) => f.approvalId === approvalId)
    return this.#frames('approval/requested').find(isOpen)
  }

  /** The next open approval question. */
  nextApproval(): Promise<Frame> {
    return this.#host.until(() => this.openApproval(), 'an approval')
  }

  /** Answers the next approval question, `afterMs` after seeing it. */
  async answer(decision: Decision, afterMs = 0): Promise<void> {
    const { rpcId, approvalId } = await this.nextApproval()
    this.#answered.add(approvalId)
    await sleep(afterMs)
    if (decision === 'cancel') return this.cancel()
    const value = { sessionId: this.id, approvalId, outcome: { allow: 'allowed-once', reject: 'rejected' }[decision] }
    const response = { type: 'client-response', rpcId, result: { ok: true, value } }
    const receipt = await this.#host.post<{ accepted: boolean; reason?: string }>('respond', response)
    if (!receipt.accepted) throw new Error(`the answer "${decision}" was refused: ${receipt.reason}`)
  }

  async cancel(): Promise<void> {
    await this.#host.rpc('session.cancel', { sessionId: this.id })
  }

  /** Runs a slash command. Gives undefined when there is no such command. */
  async command(line: string): Promise<{ kind: 'success' | 'error'; text: string } | undefined> {
    type Outcome = { result: { kind: 'success' | 'error'; text: string } } | undefined
    return (await this.#host.rpc<Outcome>('commands/execute', { args: { agentId: this.id, line, images: [] } }))?.result
  }

  #frames(type: string): Frame[] {
    return this.#host.frames.filter((frame) => frame.type === type && frame.sessionId === this.id)
  }

  #history(page: object): Promise<History> {
    return this.#host.rpc('session.history', { sessionId: this.id, ...page })
  }
}
