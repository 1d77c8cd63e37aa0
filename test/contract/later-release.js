// A stand-in for dsh 0.2.3-alpha.3, which cannot be installed here: the real 0.2 with the shapes changed that dsh's later
// source shows to differ. It proves that the bundle matches that reading of the source, not that the reading is right.

/** Each changes one shape on the real services. */
const CHANGES = {
  /** The request is no longer nested, and dsh counts what runs. */
  subagents(ctx, later) {
    const subagents = ctx.get('subagents')
    if (!subagents) return
    const start = subagents.startActivation.bind(subagents)
    subagents.startActivation = ({ parent, prompt, agentOptions, ...spec }) =>
      start({ ...spec, request: { parent, prompt, ...(agentOptions && { agentOptions }) } })
    subagents.capacityOf = () => ({ running: later.running, limit: 8 })
  },

  /** An agent owns its choice of model, and choosing saves no default. */
  agentModel(ctx) {
    const picked = new WeakMap()
    ctx.on('agent/created', ({ agent }) => {
      const current = () => picked.get(agent) ?? { provider: agent.options.provider, model: agent.options.model }
      agent.model = { current, select: (route) => void picked.set(agent, route) }
    })
    const apply = async ({ agent }, next) => ({ ...(await next()), ...picked.get(agent) })
    ctx.on('agent/request', apply, { prepend: true })
  },

  /** Agent Teams is switched on for each session. */
  teamSwitch(ctx) {
    const enabled = new Set()
    Object.assign(ctx.get('agentTeams') ?? {}, {
      isEnabled: ({ id }) => enabled.has(id),
      setEnabled: async ({ id }, on) => void (on ? enabled.add(id) : enabled.delete(id)),
    })
  },

  /** A registration that is refused rejects, where it used to throw. */
  projectionHandles({ sessionProjections }) {
    const { register } = sessionProjections
    sessionProjections.register = async function (unit) {
      return register.call(this, unit)
    }
  },
}

/** A `setup` for `startServices`. Set `dsh.later.running` to the number of children that dsh is to report. */
export function laterRelease(ctx, dsh) {
  dsh.later = { running: 0 }
  for (const change of Object.values(CHANGES)) change(ctx, dsh.later)
}
