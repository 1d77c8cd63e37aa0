// A fake 0.2 page: a real Cordis context and React in happy-dom, with dsh's browser services in their 0.2 shapes.
// It loads the built lib/client.js, whose requests go to the stand-in server.
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { Window } from 'happy-dom'
import { hostPackage } from '../../support/services.js'

const window = new Window({ url: 'http://127.0.0.1/app/' })
Object.assign(globalThis, { window, document: window.document })
// React looks for a DOM when it is loaded.
const require = createRequire(import.meta.url)
const { createElement } = require('react')
const { createRoot } = require('react-dom/client')
const { Context } = await hostPackage('cordis', 'rc.8')

/** The slots that 0.2 declares, and the option that tells their entries apart. rc.8's settings slot is gone. */
const SLOTS = {
  'conversation.view': 'id',
  'conversation.session.header.utilities': 'id',
  'conversation.input.dock': 'id',
  'tool.call.toolview': 'key',
  'plugins.row.config': 'key',
}

const Button = ({ variant: _variant, size: _size, icon, children, ...props }) =>
  createElement('button', { type: 'button', ...props }, icon, children)

function loadClient(fetch) {
  const modules = { '@deepseek-ai/dsh-client-ui-primitives': { Button } }
  for (const name of ['react', 'react/jsx-runtime', 'react-dom']) modules[name] = require(name)
  let plugin
  const fromTable = (name) => modules[name] ?? assertOffered(name)
  window.__ModuleLoader__ = { load: ({ id, factory }) => (plugin = { name: id, ...factory(fromTable) }) }
  const script = readFileSync(new URL('../../../lib/client.js', import.meta.url), 'utf8')
  const { localStorage, sessionStorage } = window
  const globals = { fetch, localStorage, sessionStorage, ResizeObserver: window.ResizeObserver }
  new Function(...Object.keys(globals), script)(...Object.values(globals))
  return plugin
}

function assertOffered(name) {
  throw new Error(`dsh 0.2 offers no module "${name}"`)
}

/** The form of one row. A refusal resolves to false. */
function configForm(config, page) {
  const listeners = new Set()
  const read = () => ({ status: 'ready', user: config.raw, writable: true })
  let snapshot = read()
  return {
    getSnapshot: () => snapshot,
    subscribe(listener) {
      listeners.add(listener)
      return () => listeners.delete(listener)
    },
    async mutate(ops) {
      if (page.locked) return false
      config.mutate(ops)
      snapshot = read()
      for (const listener of listeners) listener()
      return true
    },
  }
}

export class Page {
  /** By `<slot> <id or key>`. */
  entries = new Map()
  /** What `uiWorkspace.openSession` was given. */
  opened = []
  /** Another patch file sets the row, so dsh refuses the form's writes. */
  locked = false
  #dictionaries = new Map()
  #list = { byId: { main: { displayTitle: 'Main' } } }
  #roots = []
  #host

  constructor(host) {
    this.#host = host
  }

  /** `without` names a service to leave out. */
  static async open(t, host, without) {
    const page = new Page(host)
    const ctx = new Context()
    for (const [name, service] of Object.entries(page.#services())) if (name !== without) ctx.provide(name, service)
    const fiber = ctx.plugin(loadClient(host.standIn.web.fetch))
    page.close = async () => {
      for (const root of page.#roots.splice(0)) root.unmount()
      await fiber.dispose()
    }
    t.after(page.close)
    await fiber
    return page
  }

  /** Renders one entry with dsh's standard props and the slot's own. Returns its element. */
  render(slot, props = {}) {
    const { options, component } = this.entries.get(slot)
    const element = document.body.appendChild(document.createElement('div'))
    const pulse = this.#host.pulse(this.#host.main)
    const standard = {
      t: this.#translator(options.locale),
      sessionId: 'main',
      useProjection: (key) => (key === 'pacer' ? pulse : undefined),
      useSessions: (select) => select(this.#list),
    }
    this.#roots.push(createRoot(element))
    this.#roots.at(-1).render(createElement(component, { ...standard, ...props }))
    return element
  }

  #translator(namespace) {
    return (key, params) =>
      this.#dictionaries.get(namespace).en[key].replaceAll(/\{(\w+)\}/g, (_, name) => params[name])
  }

  #services() {
    const add = (map, key, value) => {
      if (map.has(key)) throw new Error(`"${key}" is already registered`)
      map.set(key, value)
      return () => void map.delete(key)
    }
    const form = configForm(this.#host.standIn.config, this)
    return {
      slots: {
        inject: (name, register) => (SLOTS[name] ? register() : () => {}),
        register: (options, component) =>
          add(this.entries, `${options.name} ${options[SLOTS[options.name]]}`, { options, component }),
      },
      locale: {
        register: (namespace, dictionaries) => add(this.#dictionaries, namespace, dictionaries),
        bind: (namespace) => this.#translator(namespace),
      },
      // There is no `open`: what is on show belongs to `uiWorkspace`.
      sessions: {
        list: { getSnapshot: () => this.#list },
        refresh: async () => {
          const rows = this.#host.dsh.sessions().map(({ id }) => [id, { displayTitle: id }])
          this.#list = { byId: Object.fromEntries(rows) }
        },
      },
      uiWorkspace: {
        openSession: (target) => {
          if (typeof target === 'string' && !this.#list.byId[target]) throw new Error(`unknown session "${target}"`)
          this.opened.push(structuredClone(target))
        },
      },
      connection: { rpc: { call: async () => ({ ok: false, error: { message: 'HTTP 404' } }) } },
      configForms: { get: (rowId) => (rowId === 'pacer' ? form : undefined) },
    }
  }
}
