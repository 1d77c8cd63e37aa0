// The services of 0.2 whose work rc.8 can do. Each offers only members that 0.2's source has, and is made for the
// context that asks, so that a registration ends with its owner.
import { UpgradedLog, upgradeHeader } from './log.js'

/** Methods that did not change. Agents and sessions among the arguments are swapped for the real ones. */
const UNCHANGED = {
  agentDefaultModel: ['currentSelection', 'saveSelection'],
  goals: ['get', 'disarm', 'pause', 'resume', 'create'],
  llm: ['listProviders', 'resolveModelInfo', 'stream'],
  permissionPresets: ['set'],
  planMode: ['get', 'set'],
  sessionTitle: ['rename'],
  tokenMeter: ['measure'],
  workspaceRegistry: ['list'],
}

export function translatedServices(host) {
  const { membrane } = host
  const { agent, session, payload, real: unwrap } = membrane
  const forward = (real, names) =>
    Object.fromEntries(names.map((name) => [name, (...args) => real[name](...args.map(unwrap))]))

  return {
    ...Object.fromEntries(Object.entries(UNCHANGED).map(([name, methods]) => [name, (real) => forward(real, methods)])),

    sessions: (real) => ({ ...forward(real, ['flush']), get: (id) => session(real.get(id)) }),

    agents: (real) => ({
      get: (id) => agent(real.get(id)),
      list: () => real.list().map(agent),
      async create({ setup, ...options }) {
        const handle = await real.create({ ...options, setup: (ctx) => setup?.(host.context(ctx)) })
        // 0.2's agent options have a reasoning effort, which rc.8 ignores.
        if (host.release.agentHasModel) host.models.select(handle.agent, options.agentOptions)
        return { ...handle, agent: agent(handle.agent) }
      },
    }),

    tools: (real) => ({
      ...forward(real, ['restrict']),
      register: (tool) => real.register({ ...tool, execute: (args, call) => tool.execute(args, payload(call)) }),
    }),

    commands: (real) => ({
      register: (command) => real.register({ ...command, handler: (call) => command.handler(payload(call)) }),
    }),

    jobs: (real, ctx) => ({
      list(sessionId) {
        if (typeof sessionId !== 'string') membrane.refuse('jobs.list takes a session id', TypeError)
        const views = real.list(ctx.get('agents').get(sessionId))
        return views.map(({ ownerSession, ...job }) => ({ ...job, ...(ownerSession && { owner: ownerSession }) }))
      },
    }),

    sessionQuery: (real) => ({
      async observeSession(id) {
        const { session: header, events } = await real.readSession(id)
        const log = new UpgradedLog({ header, events }, host.release)
        host.leases++
        const { inheritedEventCount } = log
        const release = () => void host.leases--
        return { header: upgradeHeader(header), events: log.events, inheritedEventCount, [Symbol.dispose]: release }
      },
      async readSession(id) {
        const { session: header, events } = await real.readSession(id)
        return { session: upgradeHeader(header), events: new UpgradedLog({ header, events }, host.release).events }
      },
    }),

    /** There is no `register`: forms come from the row's own schema. */
    settings: () => ({ configure: () => () => {} }),

    profileContext: () => ({ name: 'test', dir: host.dsh.profileDir, home: host.dsh.home }),

    workingDirectory: () => ({
      get: (outer) => host.directoryOf(unwrap(outer)),
      async set(outer, cwd) {
        host.moveTo(unwrap(outer).session, cwd)
        return cwd
      },
    }),
  }
}
