/** Calling a model outside a session's turns. */

export interface Route {
  provider: string
  model: string
  reasoningEffort?: string
}

export interface ModelCall {
  route: Route
  system: string
  prompt: string
  maxTokens: number
  signal: AbortSignal
}

export interface ModelPorts {
  /** Throws when the route has no provider. */
  checkRoute(route: Route): void
  /** One call with no session, tools or retry. Throws on a failure. */
  complete(call: ModelCall): Promise<{ text: string; cutOff: boolean }>
}
