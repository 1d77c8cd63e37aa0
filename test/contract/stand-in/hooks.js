// The events of 0.2 that the bundle may listen to. Each entry turns its listener into one for rc.8.

export function hooksOf({ membrane, models, release }) {
  const { payload, admit } = membrane
  const observed = (listener) => (real) => void listener(payload(real))

  return {
    'session/event': (listener) => (session, event) => {
      for (const upgraded of membrane.logOf(session).batchOf(event)) listener(membrane.session(session), upgraded)
    },
    // Cordis takes a listener for any name. This event is rc.8's, so it never comes.
    'hmr/config-update-failed': () => () => {},
    'agent/status': observed,
    'agent/disposed': observed,
    'agent/inbox/inserted': observed,
    'agent/created': (listener) => (real) => {
      const returned = listener({ ...payload(real), source: 'startup' })
      if (returned !== undefined) membrane.refuse('a value from an agent/created listener skips the later ones')
    },
    'agent/request': (listener) => async (real, next) => {
      if (!release.agentHasModel) return listener(payload(real), next)
      const fixed = models.current(real.agent)
      const { reasoningEffort: _, ...controls } = await next()
      const proposed = await listener(payload(real), async () => ({ ...controls, ...fixed }))
      const changed = ['provider', 'model', 'reasoningEffort'].find((key) => proposed[key] !== fixed[key])
      if (changed) membrane.refuse(`agent/request proposed another ${changed} after step preparation fixed it`)
      return proposed
    },
    'agent/pre-step': (listener) => async (real, next) => {
      const inner = async () => ({ ...payload(await next()), startsRequestSeries: true })
      const { startsRequestSeries, messages, ...decision } = await listener(payload(real), inner)
      if (!startsRequestSeries) membrane.refuse("the step's decision lost its startsRequestSeries")
      return { ...decision, ...(messages && { messages: messages.map(admit) }) }
    },
    'tools/execute': (listener) => (execution, next) => listener(payload(execution), next),
    'tools/post-execute': (listener) => async (execution, result, next) => {
      const mapContexts = ({ additionalContexts, ...decision }, map) => ({
        ...decision,
        ...(additionalContexts && { additionalContexts: additionalContexts.map(map) }),
      })
      const inner = async () => ({ ...mapContexts(await next(), membrane.message), info: {} })
      const { info, ...decision } = await listener(payload(execution), result, inner)
      if (!info) membrane.refuse("the call's decision lost its info")
      return mapContexts(decision, admit)
    },
  }
}
