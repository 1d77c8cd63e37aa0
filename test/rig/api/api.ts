/** What the rig needs of dsh's web API, and the parts of it that both generations share. */
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'

export interface SessionEvent {
  type: string
  seq: number
  time: number
  data: Record<string, unknown>
}

export interface Answer {
  id: string
  selected: string[]
  custom?: string
}

export interface OpenApproval {
  sessionId: string
  decide(outcome: 'allowed-once' | 'rejected'): Promise<void>
}

export interface OpenQuestion {
  sessionId: string
  questions: { id: string; question: string; options?: { label: string }[] }[]
  answer(answers: Answer[]): Promise<void>
  dismiss(): Promise<void>
}

export interface ListedSession {
  sessionId: string
  running: boolean
  parentSessionId?: string
  origin?: string
}

export interface Route {
  provider: string
  model: string
  reasoningEffort?: string
}

export interface HistoryPage {
  events: SessionEvent[]
  hasMore: boolean
}

type RpcResult<T> = { ok: true; value: T } | { ok: false; error: { code: string; message: string } }

/** One connection to one run of `dsh web`. It collects what dsh pushes from `open` until `close`. */
export abstract class Api {
  readonly origin: string
  /** What a request needs to be let in. */
  readonly headers: Record<string, string> = {}
  /** The events that were appended to any session, in order of arrival. */
  readonly events: { sessionId: string; event: SessionEvent }[] = []
  /** Each change of a projection. */
  readonly views: { sessionId: string; key: string; value: unknown }[] = []
  /** What waits for the person now, oldest first, by an id of dsh's. */
  readonly approvals = new Map<string, OpenApproval>()
  readonly questions = new Map<string, OpenQuestion>()
  #socket: WebSocket | undefined

  /** @param address as dsh printed it */
  constructor(address: string) {
    this.origin = new URL(address).origin
  }

  abstract open(): Promise<void>
  /** A call by rc.8's name and payload, such as `session.rename`, or by the generation's own name with a slash. */
  abstract rpc<T>(method: string, payload: object): Promise<T>
  /** The path and body with which a page calls a plugin's endpoint. */
  abstract channelRequest(plugin: string, endpoint: string, payload: unknown): { path: string; body: unknown }
  abstract channel<T>(plugin: string, endpoint: string, payload: unknown): Promise<T>
  abstract command<T>(sessionId: string, line: string): Promise<T>
  /** The newest events before `beforeSeq`. Neither this nor `projections` resumes a cold session. */
  abstract history(sessionId: string, beforeSeq: number | undefined): Promise<HistoryPage>
  abstract projections(sessionId: string): Promise<Record<string, unknown> | undefined>
  abstract model(sessionId: string): Promise<Route>
  abstract workspaces(): Promise<{ sessionIds: string[] }[]>

  close(): void {
    this.#socket?.close()
  }

  protected async connect<Message>(path: string, onMessage: (message: Message) => void): Promise<WebSocket> {
    // Node's WebSocket takes headers, which the browser's type for it does not know.
    const options = { headers: this.headers } as never
    const socket = (this.#socket = new WebSocket(`${this.origin.replace('http', 'ws')}${path}`, options))
    socket.addEventListener('message', ({ data }) => onMessage(JSON.parse(String(data)) as Message))
    await once(socket, 'open')
    return socket
  }

  protected async post<T>(path: string, body: unknown): Promise<T> {
    const headers = { ...this.headers, 'content-type': 'application/json' }
    const response = await fetch(this.origin + path, { method: 'POST', headers, body: JSON.stringify(body) })
    if (!response.ok) throw new Error(`${path}: HTTP ${response.status} ${await response.text()}`)
    return (await response.json()) as T
  }

  /** A refusal throws, with its `code`. */
  protected async request<T>(prefix: string, method: string, payload: unknown): Promise<T> {
    const { result } = await this.post<{ result: RpcResult<T> }>(`/${prefix}/${method}`, envelope(method, payload))
    if (result.ok) return result.value
    const { code, message } = result.error
    throw Object.assign(new Error(`${method}: ${code}: ${message}`), { code })
  }
}

export function envelope(method: string, payload: unknown): object {
  return { type: 'client-request', rpcId: randomUUID(), method, payload }
}
