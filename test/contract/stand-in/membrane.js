// Real rc.8 sessions, agents and messages in their 0.2 shapes. The bundle never holds a real one.
import { UpgradedLog, upgradeHeader, upgradeMessage } from './log.js'

export class Membrane {
  /** What the bundle did that 0.2 would not accept. */
  violations = []
  #outer = new WeakMap()
  #inner = new WeakMap()
  #logs = new WeakMap()
  #host

  constructor(host) {
    this.#host = host
  }

  /** Throws as 0.2 does, and keeps a record in case the bundle swallows the error. */
  refuse(message, ErrorType = Error) {
    this.violations.push(message)
    throw new ErrorType(message)
  }

  /** The real object behind one of ours. Any other value is itself. */
  real = (value) => this.#inner.get(value) ?? value

  logOf(session) {
    if (!this.#logs.has(session)) {
      const { release, alter } = this.#host
      this.#logs.set(session, new UpgradedLog(session, { relaysTask: release.relaysTask, distort: alter.event }))
    }
    return this.#logs.get(session)
  }

  message = (real) => this.#wrap(real, () => upgradeMessage(real))

  /** A message from the bundle, checked as 0.2's storage checks it, in the shape that rc.8 stores. */
  admit = (message) => {
    if (this.#inner.has(message)) return this.#inner.get(message)
    const { id, role, content, source } = message
    if (!id || role !== 'user' || !Array.isArray(content)) this.refuse('the event lacks an identified message')
    if (!source.kind || source.kind === 'plugin') this.refuse('format v4 message requires a producer-owned source kind')
    const plugin = /^plugin:(.+)/.exec(source.kind)?.[1]
    return plugin ? { ...message, source: { ...source, kind: 'plugin', plugin } } : message
  }

  session = (real) =>
    this.#wrap(real, () => {
      const log = this.logOf(real)
      const session = {
        id: real.id,
        header: upgradeHeader(real.header),
        inheritedEventCount: log.inheritedEventCount,
        snapshotEvents: () => log.events,
        requestHeader: () => real.requestHeader(),
        append: (type, data) => void real.append(type, data),
      }
      return this.#host.alter.session?.(session) ?? session
    })

  agent = (real) =>
    this.#wrap(real, () => {
      const { release, models } = this.#host
      const queued = (list) => real.inbox[list].map(this.message)
      const model = { current: () => models.current(real), select: (route) => models.select(real, route) }
      return {
        id: real.id,
        get status() {
          return real.status
        },
        session: this.session(real.session),
        ctx: this.#host.context(real.ctx),
        inbox: {
          get nextTurn() {
            return queued('nextTurn')
          },
          get nextStep() {
            return queued('nextStep')
          },
          remove: (id) => real.inbox.remove(id),
        },
        followup: (message) => real.followup(this.admit(message)),
        whenIdle: () => real.whenIdle(),
        runMaintenance: (job) => real.runMaintenance(job),
        ...(release.agentHasModel && { model }),
      }
    })

  /** An event's payload, a command's invocation or a tool's execution. */
  payload = ({ agent, message, messages, ...rest }) => ({
    ...rest,
    ...(agent && { agent: this.agent(agent) }),
    ...(message && { message: this.message(message) }),
    ...(messages && { messages: messages.map(this.message) }),
  })

  #wrap(real, make) {
    if (real === undefined) return undefined
    if (!this.#outer.has(real)) {
      this.#outer.set(real, make())
      this.#inner.set(this.#outer.get(real), real)
    }
    return this.#outer.get(real)
  }
}
