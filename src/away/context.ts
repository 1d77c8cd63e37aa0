/** What the parts of away share. */
import type { Language } from '../shared/language.ts'
import type { Alerts } from '../shared/ports/alerts.ts'
import type { Session } from '../shared/ports/session.ts'
import type { RunHost } from '../shared/run/index.ts'
import type { AwayConfig } from './config.ts'
import type { Runs } from './runs.ts'
import type { SessionLog } from './session-log.ts'

export type AwayHost = RunHost & Alerts & { asksBeforeHandoff(this: void): boolean }

export interface AwayContext {
  host: AwayHost
  config: () => AwayConfig
  language: Language
  runs: Runs
  logOf(session: Session): SessionLog
  unloading: AbortSignal
}

/** For a text that is about to be stored or sent. It may be in no log, so it is searched too. */
export async function withoutSecrets({ host }: AwayContext, session: Session, text: string): Promise<string> {
  return (await host.secrets.of(session, { extra: [text] })).clean(text)
}
