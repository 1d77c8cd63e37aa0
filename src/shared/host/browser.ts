/** The two ways to a browser: a projection that dsh pushes, and a channel behind dsh's own origin checks. */
import type { Reporter } from '../health.ts'
import { parseObject } from '../json.ts'
import type { Host } from '../ports/host.ts'
import { BUNDLE_NAME, ROW_ID, SAVE_SETTING } from '../wire.ts'
import { translate } from './log/events.ts'
import { whenServed } from './services.ts'
import type { DshContext, DshEvent } from './shapes.ts'

/** Raise it whenever the projected fold changes: dsh caches the state on disk. */
const STATE_VERSION = 1

/** A schema that throws would break every other projection's snapshot too. */
const TRUSTING = { parse: (value: unknown): unknown => value }

interface Channel {
  /** rc.8 has one route for each channel, and says who may call it. 0.2 has one for each endpoint, behind its login. */
  name: string
  authority: 'trusted-host' | 'loopback'
  endpoints: readonly string[]
  answer(endpoint: string, payload: unknown): Promise<unknown>
}

export function browserPorts(ctx: DshContext, reporter: Reporter): Pick<Host, 'project' | 'serve' | 'serveSettings'> {
  function serve({ name, authority, endpoints, answer }: Channel): void {
    whenServed(ctx, reporter, 'connection', { en: 'the Web UI', zh: 'Web 界面' }, ({ connection }) => {
      if (!connection.fetch) {
        const handler = async (endpoint: string, payload: unknown): Promise<unknown> => ({
          ok: true,
          value: await answer(endpoint, payload),
        })
        return connection.rpc.handle(`/${name}`, handler, { authority })
      }
      for (const endpoint of endpoints) {
        connection.fetch.register({
          path: `/api/${BUNDLE_NAME}/${endpoint}`,
          methods: ['POST'],
          requestBody: 'buffered',
          fetch: async (request: Request) => Response.json(await answer(endpoint, parseObject(await request.text()))),
        })
      }
      return undefined
    })
  }

  return {
    project(initial, step) {
      const view = (state: typeof initial | undefined): unknown => state?.view ?? initial.view
      const apply = (state: typeof initial, logged: DshEvent): typeof initial => {
        try {
          const event = translate(logged, 0)
          return event ? step(state, event) : state
        } catch (error) {
          reporter.fault(error)
          return initial
        }
      }
      const common = { key: ROW_ID, stateVersion: STATE_VERSION, init: () => initial, apply }
      const rc8 = { schema: TRUSTING, view }
      const later = { stateSchema: TRUSTING, wire: { viewSchema: TRUSTING, view, summary: false } }
      const part = { en: 'live updates in the Web UI', zh: 'Web 界面的实时更新' }
      whenServed(ctx, reporter, 'sessionProjections', part, (served) =>
        served.sessionProjections.register({ ...common, ...rc8, ...later }),
      )
    },

    serve: (endpoints, answer) => serve({ name: BUNDLE_NAME, authority: 'trusted-host', endpoints, answer }),

    serveSettings(save) {
      const answer = (_endpoint: string, payload: unknown): Promise<unknown> => save(payload)
      serve({ name: `${BUNDLE_NAME}-${SAVE_SETTING}`, authority: 'loopback', endpoints: [SAVE_SETTING], answer })
    },
  }
}
