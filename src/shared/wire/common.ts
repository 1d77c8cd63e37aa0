/** The shapes that every part of the browser contract uses. */

/** One sentence in both languages, so that each reader picks its own. */
export interface Bilingual {
  en: string
  zh: string
}

export interface SessionLink {
  sessionId: string
  /** Set when that session is a subagent, which dsh opens by this address. */
  subagent: { parentSessionId: string; mode: 'one-shot' | 'continuable' } | null
}

export interface InSession {
  sessionId: string
}
