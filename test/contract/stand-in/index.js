// A fake dsh 0.2. Real rc.8 services run the loop, and the bundle sees them only through the shapes of 0.2, as read
// from dsh's source (docs/compatibility.md names the revisions). What that source does not show is not offered.
import * as bundle from '../../../src/index.ts'
import { agentTeams, Models, sessionController, subagents } from './agents.js'
import { RowConfig } from './config.js'
import { hooksOf } from './hooks.js'
import { Membrane } from './membrane.js'
import { translatedServices } from './services.js'
import { Web } from './web.js'

export const RELEASES = {
  '0.2.1': { nestsRequest: true },
  '0.2.3': { agentHasModel: true, projectionHandles: true, relaysTask: true, teamsPerSession: true },
}

/** The rc.8 service whose presence decides, for services that rc.8 lacks. */
const BACKED_BY = {
  sessionController: 'apiProxy',
  agentTeams: 'sessions',
  workingDirectory: 'sessions',
  profileContext: 'sessions',
}

export class StandIn {
  /** The harness of the real services. */
  dsh
  /** Observations of stored sessions that have not been disposed. */
  leases = 0
  /** The prompts given to another vendor's agent. */
  external = []
  /** That agent is done when this resolves. */
  externalWork = async () => {}
  membrane = new Membrane(this)
  models = new Models(this)
  web = new Web(this)
  config = new RowConfig(bundle.Config)
  #hooks
  #services = {
    ...translatedServices(this),
    sessionController: () => sessionController(this),
    subagents: () => subagents(this),
    agentTeams: () => agentTeams(this),
    sessionProjections: (_real, ctx) => this.web.projections(ctx),
    connection: (_real, ctx) => this.web.connection(ctx),
  }

  /** `alter` makes a host that nobody has seen: `{ service(name, service), session(session), event(event) }`. */
  constructor(version, alter = {}) {
    this.release = RELEASES[version]
    this.alter = alter
    this.#hooks = hooksOf(this)
  }

  get serviceNames() {
    return Object.keys(this.#services)
  }

  /** Options for `startServices` or `restart`. */
  get options() {
    const apply = (ctx, row) => bundle.apply(this.context(ctx), this.config.mount(row))
    const setup = (ctx, dsh) => {
      this.dsh = dsh
      this.models.attend(ctx)
    }
    return { setup, plugin: { name: bundle.name, inject: bundle.inject, apply } }
  }

  directoryOf(session) {
    const moved = this.membrane.logOf(session).events.findLast(({ type }) => type === 'working-directory/change')
    return moved?.data.cwd ?? session.header.cwd
  }

  moveTo(session, cwd) {
    if (cwd !== this.directoryOf(session)) this.membrane.logOf(session).append('working-directory/change', { cwd })
  }

  /** As in Cordis, a service is a property only where it was injected, and any other property throws. */
  context(real, injected = []) {
    const get = (name) => {
      const backing = this.#services[name] && real.get(BACKED_BY[name] ?? name)
      const service = backing && this.#services[name](backing, real)
      return service && this.alter.service ? this.alter.service(name, service) : service
    }
    const members = {
      fiber: real.fiber,
      baseUrl: undefined,
      get,
      effect: (setup) => real.effect(setup),
      plugin: ({ name, apply }) => real.plugin({ name, apply: (ctx) => apply(this.context(ctx)) }),
      on: (name, listener, options) => {
        const hook = this.#hooks[name] ?? this.membrane.refuse(`the stand-in has no event "${name}"`)
        return real.on(name, hook(listener), options)
      },
      inject: (names, use) => {
        const backing = names.map((name) => BACKED_BY[name] ?? name)
        return real.inject(backing, (ctx) => (names.every(get) ? use(this.context(ctx, names)) : undefined))
      },
    }
    return new Proxy(members, {
      get(_, key) {
        if (key in members || typeof key === 'symbol') return members[key]
        if (injected.includes(key)) return get(key)
        throw new Error(`cannot get property "${key}" without inject`)
      },
    })
  }
}
