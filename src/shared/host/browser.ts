/** The two ways to a browser: a projection that dsh pushes, and a channel behind dsh's own origin checks. */
import type { Reporter } from '../health.ts'
import { asObject, parseObject } from '../json.ts'
import type { Host } from '../ports/host.ts'
import { BUNDLE_NAME, ROW_ID } from '../wire.ts'
import { jsonResponse } from './json-response.ts'
import { translate } from './log/translate.ts'
import { isOurs } from './log/messages.ts'
import { whenServed } from './dsh/services.ts'
import type { DshContext, DshEvent } from './dsh/shapes.ts'

/** Raise it whenever the projected fold changes: dsh caches the state on disk. */
const STATE_VERSION = 4

/** A schema that throws would break every other projection's snapshot too. */
const TRUSTING = { parse: (value: unknown): unknown => value }

/** dsh steps a projection through a whole log with no pause. Messages cost most to translate, and a pulse needs only ours. */
const isSkipped = ({ type, data }: DshEvent): boolean =>
  type === 'assistant/message' || (type === 'user/message' && !isOurs(asObject(asObject(data).source)))

export function browserPorts(ctx: DshContext, reporter: Reporter): Pick<Host, 'project' | 'serve'> {
  function serve(endpoints: readonly string[], answer: (endpoint: string, payload: unknown) => Promise<unknown>): void {
    whenServed(
      ctx,
      reporter,
      'connection',
      (t) => t.webUi,
      ({ connection }) => {
        for (const endpoint of endpoints) {
          connection.fetch.register({
            path: `/api/${BUNDLE_NAME}/${endpoint}`,
            methods: ['POST'],
            requestBody: 'buffered',
            fetch: async (request: Request) => jsonResponse(await answer(endpoint, parseObject(await request.text()))),
          })
        }
      },
    )
  }

  return {
    project(initial, step) {
      const view = (state: typeof initial | undefined): unknown => state?.view ?? initial.view
      const apply = (state: typeof initial, logged: DshEvent): typeof initial => {
        if (isSkipped(logged)) return state
        try {
          const event = translate(logged, 0)
          return event ? step(state, event) : state
        } catch (error) {
          reporter.fault(error)
          return initial
        }
      }
      const wire = { viewSchema: TRUSTING, view, summary: false }
      const definition = {
        key: ROW_ID,
        stateVersion: STATE_VERSION,
        stateSchema: TRUSTING,
        init: () => initial,
        apply,
        wire,
      }
      whenServed(
        ctx,
        reporter,
        'sessionProjections',
        (t) => t.liveUpdates,
        (served) => served.sessionProjections.register(definition),
      )
    },
    serve,
  }
}
