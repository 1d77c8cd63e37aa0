/** What the browser and the server say to each other. `client/` shares this file and the folder beside it. */
import type { BellNote } from './wire/bell.ts'
import type { AwayEndpoints } from './wire/away.ts'
import type { Bilingual } from './wire/common.ts'
import type { HandoffEndpoints } from './wire/handoff.ts'
import type { SessionWait } from './wire/pulse.ts'
import type { RunEndpoints } from './wire/runs.ts'
import type { Status } from './wire/settings.ts'
import type { TimeEndpoints } from './wire/time.ts'
import type { WorkEndpoints } from './wire/many-sessions.ts'

export type * from './wire/away.ts'
export type * from './wire/bell.ts'
export * from './wire/budget.ts'
export type * from './wire/common.ts'
export { hasEdits, withEdit } from './wire/draft-edit.ts'
export type * from './wire/handoff.ts'
export type * from './wire/pulse.ts'
export * from './wire/runs.ts'
export type * from './wire/settings.ts'
export type * from './wire/spend.ts'
export type * from './wire/time.ts'
export type * from './wire/time-summary.ts'
export type * from './wire/many-sessions.ts'

/** The package name: each endpoint is at `/api/dsh-pacer/<endpoint>`. */
export const BUNDLE_NAME = 'dsh-pacer'

/** The patch row, the settings namespace and the projection key. */
export const ROW_ID = 'pacer'

/** Where the card sends a `SettingEdit`. */
export const SAVE_SETTING = 'save-setting'

/** When `/handoff` is unsure of a goal, its refusal ends with this and the goal. The page then opens the dialog with it. */
export const RETYPE_GOAL = '\n/handoff -- '

export const SUBSYSTEMS = ['introspect', 'approval', 'summary', 'away'] as const

export const TOOL_PREFIX = 'time_introspect_'
export const TOOL_VERBS = ['estimate', 'start', 'stop', 'shut', 'waken', 'status'] as const
export type ToolVerb = (typeof TOOL_VERBS)[number]

/** Input past these sizes is refused. Text is counted in UTF-16 units. */
export const LIMITS = { goalChars: 20_000, briefChars: 1_000_000, templateChars: 20_000, pageSize: 200 } as const

/** Each endpoint's payload and answer. */
export interface Endpoints extends AwayEndpoints, TimeEndpoints, WorkEndpoints, HandoffEndpoints, RunEndpoints {
  status: [Record<string, never>, Status]
  /** The open waits of every running session. There are none while approval is switched off. */
  waits: [Record<string, never>, SessionWait[]]
  /** What the bell has to show. The answer is held back for a while if its keys would be the `known` ones. */
  alerts: [{ listenedMs: number; known: string[] }, BellNote[]]
}

export type Endpoint = keyof Endpoints

/** The answers to endpoints for which no session is looked up. Their payloads have been validated. */
export type Answers<E extends Endpoint> = {
  [K in E]: (payload: Endpoints[K][0]) => Endpoints[K][1] | Promise<Endpoints[K][1]>
}

/** Every visible tab asks this often. */
export const POLLED_ENDPOINT = 'handoff-revision'

/** Their session is not looked up, since that can cost a read of the whole log. */
export const ID_ONLY_ENDPOINTS = [POLLED_ENDPOINT, 'work-progress', 'work-cancel'] as const
export type IdOnlyEndpoint = (typeof ID_ONLY_ENDPOINTS)[number]

/** `off`: that subsystem is switched off. `refused`: the request was sound, but cannot be done now. */
export type RefusalCode = 'bad-request' | 'not-found' | 'off' | 'refused' | 'cancelled' | 'failed'

/** The body of every response. */
export type Reply<T> = { ok: true; value: T } | { ok: false; code: RefusalCode; message: Bilingual }
