import type { Language } from '../../shared/language.ts'
import type { Session } from '../../shared/ports/session.ts'
import type { RunHost } from '../../shared/run/index.ts'
import type { Digests } from './digests.ts'
import type { SessionView } from './session-view.ts'

/** What a person's request is answered from. No turn waits for any of it. */
export interface Sources {
  host: RunHost
  language: Language
  digests: Digests
  viewOf(this: void, session: Session): Promise<SessionView>
}
