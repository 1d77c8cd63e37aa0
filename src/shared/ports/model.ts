/** Calling a model outside a session's turns, and what a session's requests have shown of its model. */
import type { Tokens } from '../wire.ts'
import type { Route } from '../log/events.ts'
import type { Agent } from './agent.ts'

export interface ModelFailure {
  /**
   * - `overflow`: the request is larger than the model's window.
   * - `passing`: the same request may well succeed a moment later.
   * - `account`: the key or the balance is at fault, so no other request would do better.
   */
  kind: 'overflow' | 'passing' | 'account' | 'other'
  /** The provider's words, which may quote a key. */
  message: string
  /** The size of the window, if the message of an overflow names it. */
  statedWindow?: number | undefined
  /** How long the provider asks to be left alone. */
  retryAfterMs?: number | undefined
}

export interface ModelCall {
  /** The session that the call is about. The call leaves its log alone, and makes dsh upload none of it. */
  sessionId: string
  /** Each becomes one user message. */
  messages: string[]
  maxTokens: number
  /** Added to `maxTokens` if the model will reason, as far as the model's own cap allows. */
  reasoningTokens: number
  signal: AbortSignal
}

export interface ModelReply {
  text: string
  cutOff: boolean
  /** The call is never run. */
  calledTool: boolean
  /** As the provider reported them. */
  tokens: Tokens
  failure?: ModelFailure | undefined
}

/** A call that no session's log shows. `tokens` are all 0 if it ended before the provider reported any. */
export interface BilledCall {
  at: number
  provider: string
  model: string
  tokens: Tokens
}

/** A session's last request with all that has followed it, as it stood when this was taken. */
export interface Conversation {
  /** Until when the provider is likely to have it cached. */
  cachedUntil: number
  /** How many tokens the last request and its reply were billed. */
  billedTokens: number
  /** Sends the conversation unchanged, on its own route, with the call's messages at its end. It does not retry. */
  extend(this: void, call: ModelCall): Promise<ModelReply>
}

/** What is known of a window because a request did not fit it. */
export interface Overflow {
  statedWindow: number | undefined
  /** The largest input that the same model accepted in this session. */
  acceptedTokens: number
}

export interface ModelPorts {
  /** Throws when the route has no provider. */
  checkRoute(route: Route): void
  /** The window that dsh assumes for a model. */
  assumedWindow(route: Route): Promise<number | undefined>
  /** One call with no tools or retry, and with no reasoning where the model allows that. */
  complete(route: Route, call: ModelCall): Promise<ModelReply>
  /** Undefined if the conversation cannot be sent now, or no longer begins with a request that the model answered. */
  conversationOf(agent: Agent): Conversation | undefined
  /** The latest overflow on the session's last route, unless a larger request has been accepted since. It reads the log. */
  overflowOf(agent: Agent): Overflow | undefined
}
