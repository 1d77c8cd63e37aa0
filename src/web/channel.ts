/** Answers the browser: checks the payload, finds the session, and turns any "no" into a reply. */
import Schema from '@deepseek-ai/schemastery'
import { Refusal } from '../shared/language.ts'
import type { Handlers, Host } from '../shared/ports/host.ts'
import type { Session } from '../shared/ports/session.ts'
import { causeOf, oneLine } from '../shared/text.ts'
import {
  type Answers,
  type Endpoint,
  ID_ONLY_ENDPOINTS,
  LIMITS,
  type Reply,
  type RunEndpoints,
} from '../shared/wire.ts'
import { TEXT } from './text.ts'

type Sessionless = 'status' | 'waits' | 'alerts' | keyof RunEndpoints

const text = Schema.string().required()
const sessionId = text.pattern(/^[A-Za-z0-9][\w.:-]{0,199}$/)
const inSession = (fields: Record<string, Schema> = {}): Schema => Schema.object({ sessionId, ...fields }).required()
const paged = inSession({ before: Schema.natural(), limit: Schema.natural().min(1).max(LIMITS.pageSize).required() })
const confirmed = { knownSuccessors: Schema.natural(), leavePlanMode: Schema.boolean() }

const PAYLOADS: Record<Endpoint, Schema> = {
  status: Schema.object({}),
  waits: Schema.object({}),
  alerts: Schema.object({ listenedMs: Schema.natural().required(), known: Schema.array(text) }).required(),
  runs: Schema.object({}),
  'run-calls': Schema.object({
    unfinished: Schema.array(inSession({ since: Schema.number().required(), needsReading: Schema.boolean() })),
    awaitsSettling: Schema.boolean(),
  }),
  'run-report': inSession(),
  'run-stop': inSession(),
  'run-go-on': inSession(),
  overview: inSession(),
  explanation: inSession(),
  bars: inSession(),
  turn: inSession({ turn: Schema.natural().required() }),
  turns: paged,
  reports: paged,
  archive: inSession(),
  call: inSession({ callId: text, time: Schema.number().required() }),
  work: inSession({ scope: Schema.union(['chain', 'today', 'week']).required() }),
  'work-progress': inSession(),
  'work-cancel': inSession(),
  trace: inSession(),
  handoff: inSession(),
  'handoff-revision': inSession(),
  'handoff-read-draft': inSession(),
  'handoff-save-draft': inSession({
    goal: Schema.string(),
    notes: Schema.string(),
    editedSummary: Schema.string(),
    facts: Schema.array(Schema.object({ id: text, text: Schema.string() }).required()),
    restoredFacts: Schema.array(text),
  }),
  'handoff-write-summary': inSession(),
  'handoff-discard-draft': inSession(),
  'handoff-send-draft': inSession(confirmed),
  'handoff-cancel': inSession(),
  'handoff-dismiss': inSession(),
  away: inSession(),
  'away-start': inSession({ limits: Schema.string(), until: Schema.string() }),
  'away-off': inSession(),
}

const isEndpoint = (name: string): name is Endpoint => Object.hasOwn(PAYLOADS, name)

function check(endpoint: Endpoint, payload: unknown): { sessionId: string } {
  try {
    return PAYLOADS[endpoint](payload) as { sessionId: string }
  } catch (error) {
    throw TEXT.refusal((t) => t.badRequest(causeOf(error)), 'bad-request')
  }
}

export function serveChannel(
  host: Host,
  sessionless: { [E in Sessionless]?: Answers<E>[E] | undefined },
  handlers: Partial<Handlers<Exclude<Endpoint, Sessionless>>>,
): void {
  async function answer(endpoint: string, raw: unknown): Promise<unknown> {
    if (!isEndpoint(endpoint)) {
      const name = oneLine(endpoint, 40)
      throw TEXT.refusal((t) => t.noEndpoint(name), 'bad-request')
    }
    const payload = check(endpoint, raw)
    // The endpoint's own schema has just vouched for the payload.
    const plain = sessionless[endpoint as Sessionless] as ((payload: unknown) => unknown) | undefined
    if (plain) return plain(payload)
    const handler = handlers[endpoint as keyof typeof handlers] as
      | ((session: Pick<Session, 'id'>, payload: unknown) => unknown)
      | undefined
    if (!handler) throw TEXT.refusal((t) => t.off, 'off')
    if (ID_ONLY_ENDPOINTS.some((name) => name === endpoint)) return handler({ id: payload.sessionId }, payload)
    const session = await host.findSession(payload.sessionId)
    if (!session) throw TEXT.refusal((t) => t.noSession, 'not-found')
    await host.catchUp(session)
    return handler(session, payload)
  }

  host.serve(Object.keys(PAYLOADS).filter(isEndpoint), async (endpoint, payload): Promise<Reply<unknown>> => {
    try {
      return { ok: true, value: await answer(endpoint, payload) }
    } catch (error) {
      if (error instanceof Refusal) return { ok: false, code: error.code, message: error.text }
      host.fault(error)
      return { ok: false, code: 'failed', message: TEXT.both(() => causeOf(error)) }
    }
  })
}
