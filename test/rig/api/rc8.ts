import { Api, envelope, type HistoryPage, type OpenQuestion, type Route, type SessionEvent } from './api.ts'

type Frame = { sessionId: string } & (
  | { type: 'session/event'; event: SessionEvent }
  | { type: 'session/projection'; key: string; value: unknown }
  | { type: 'approval/requested' | 'approval/resolved'; approvalId: string }
  | { type: 'question/requested'; questions: OpenQuestion['questions'] }
  | { type: 'question/resolved'; questionRpcId: string }
)

interface History {
  events: { event: SessionEvent }[]
  hasMore: boolean
  projections?: { values: Record<string, unknown> }
}

/** The web API of dsh 0.1.0-rc.8, which pushes every session's events on one socket. */
export class Rc8Api extends Api {
  async open(): Promise<void> {
    await this.connect<{ rpcId: string; payload: Frame }>('/api/events.mux', (m) => this.#receive(m.rpcId, m.payload))
  }

  rpc<T>(method: string, payload: object): Promise<T> {
    return this.request('api', method, payload)
  }

  channelRequest(plugin: string, endpoint: string, payload: unknown): { path: string; body: unknown } {
    return { path: `/${plugin}/${endpoint}`, body: envelope(endpoint, payload) }
  }

  channel<T>(plugin: string, endpoint: string, payload: unknown): Promise<T> {
    return this.request(plugin, endpoint, payload)
  }

  command<T>(agentId: string, line: string): Promise<T> {
    return this.rpc('commands/execute', { args: { agentId, line, images: [] } })
  }

  async history(sessionId: string, beforeSeq: number | undefined): Promise<HistoryPage> {
    const { events, hasMore } = await this.rpc<History>('session.history', { sessionId, beforeSeq, maxMessages: 200 })
    return { events: events.map(({ event }) => event), hasMore }
  }

  async projections(sessionId: string): Promise<Record<string, unknown> | undefined> {
    return (await this.rpc<History>('session.history', { sessionId, maxMessages: 1 })).projections?.values
  }

  async model(sessionId: string): Promise<Route> {
    return (await this.rpc<{ current: Route }>('session.models', { sessionId })).current
  }

  async workspaces(): Promise<{ sessionIds: string[] }[]> {
    return (await this.rpc<{ items: { sessionIds: string[] }[] }>('workspace.list', {})).items
  }

  #receive(rpcId: string, frame: Frame): void {
    const { sessionId } = frame
    switch (frame.type) {
      case 'session/event':
        return void this.events.push({ sessionId, event: frame.event })
      case 'session/projection':
        return void this.views.push({ sessionId, key: frame.key, value: frame.value })
      case 'approval/requested': {
        const { approvalId } = frame
        return void this.approvals.set(approvalId, {
          sessionId,
          decide: async (outcome) => {
            await this.#respond(rpcId, { ok: true, value: { sessionId, approvalId, outcome } })
            this.approvals.delete(approvalId)
          },
        })
      }
      case 'approval/resolved':
        return void this.approvals.delete(frame.approvalId)
      case 'question/requested':
        return void this.questions.set(rpcId, {
          sessionId,
          questions: frame.questions,
          answer: (answers) => this.#respond(rpcId, { ok: true, value: { sessionId, answer: { answers } } }),
          dismiss: () => this.#respond(rpcId, { ok: false, error: { code: 'cancelled', message: '', details: {} } }),
        })
      case 'question/resolved':
        return void this.questions.delete(frame.questionRpcId)
    }
  }

  async #respond(rpcId: string, result: object): Promise<void> {
    const response = { type: 'client-response', rpcId, result }
    const receipt = await this.post<{ accepted: boolean; reason?: string }>('/api/respond', response)
    if (!receipt.accepted) throw new Error(`dsh refused the answer: ${receipt.reason}`)
    this.questions.delete(rpcId)
  }
}
