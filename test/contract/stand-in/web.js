// What 0.2 sends to a browser: projections with a `wire`, and authenticated routes under /api.

const throughJson = (value) => JSON.parse(JSON.stringify(value))

export class Web {
  /** False once the page's cookie has expired. */
  signedIn = true
  #units = new Map()
  #routes = new Map()
  #host

  constructor(host) {
    this.#host = host
  }

  /** Makes later registrations of this key fail, as another version of the bundle would. */
  occupy(key) {
    this.#units.set(key, { stateVersion: -1 })
  }

  projections(ctx) {
    const install = (unit) => {
      if (this.#units.has(unit.key)) throw new Error(`session projection key "${unit.key}" is already registered`)
      return ctx.effect(() => {
        this.#units.set(unit.key, unit)
        return () => this.#units.delete(unit.key)
      })
    }
    if (!this.#host.release.projectionHandles) return { register: install }
    return {
      register(unit) {
        const handle = (async () => ({ dispose: install(unit) }))()
        // oxlint-disable-next-line unicorn/no-thenable -- this is dsh's shape
        return Object.assign(() => {}, { then: handle.then.bind(handle) })
      },
    }
  }

  /** Each step goes through dsh's disk cache, where the state is JSON. */
  view(session, key) {
    const unit = this.#units.get(key)
    if (!unit?.wire) return undefined
    const outer = this.#host.membrane.session(session)
    let state = unit.init(outer.header, outer.inheritedEventCount)
    for (const event of this.#host.membrane.logOf(session).events) {
      state = unit.stateSchema.parse(throughJson(unit.apply(state, event)))
    }
    return unit.wire.viewSchema.parse(unit.wire.view(state))
  }

  /** The views that ride in every row of the session list. */
  summaryKeys() {
    return [...this.#units.values()].filter(({ wire }) => wire && wire.summary !== false).map(({ key }) => key)
  }

  connection(ctx) {
    const { membrane } = this.#host
    const register = (route) => {
      const { path, methods, requestBody } = route
      if (!/^\/api(\/[\w$.-]+)+$/.test(path)) membrane.refuse(`invalid exact Fetch route "${path}"`)
      if (methods.length === 0 || requestBody !== 'buffered') membrane.refuse(`route "${path}" is incomplete`)
      if (this.#routes.has(path)) membrane.refuse(`exact Fetch route "${path}" is already registered`)
      return ctx.effect(() => {
        this.#routes.set(path, route)
        return () => this.#routes.delete(path)
      })
    }
    return {
      rpc: { handle: () => membrane.refuse('cannot get property "webServer" without inject') },
      fetch: { register },
    }
  }

  /** The page's `fetch`. The page is served under a prefix here, so a path with a leading slash misses. */
  fetch = async (url, init) => {
    if (!this.signedIn) return new Response('unauthorized', { status: 401 })
    const request = new Request(new URL(url, 'http://127.0.0.1/app/'), init)
    const { pathname } = new URL(request.url)
    const route = pathname.startsWith('/app/') && this.#routes.get(pathname.slice('/app'.length))
    return route && route.methods.includes(request.method)
      ? route.fetch(request)
      : new Response('not found', { status: 404 })
  }
}
