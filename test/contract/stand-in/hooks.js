// The events of 0.2 that the bundle may listen to. Each entry turns its listener into one for rc.8.

export function hooksOf(membrane) {
  const { payload, admit } = membrane
  const observed = (listener) => (real) => void listener(payload(real))

  return {
    'session/event': (listener) => (session, event) => {
      for (const upgraded of membrane.logOf(session).batchOf(event)) listener(membrane.session(session), upgraded)
    },
    'agent/status': observed,
    'agent/disposed': observed,
    'agent/inbox/inserted': observed,
    'agent/created': (listener) => (real) => {
      const returned = listener({ ...payload(real), source: 'startup' })
      if (returned !== undefined) membrane.refuse('a value from an agent/created listener skips the later ones')
    },
    'agent/request': (listener) => (real, next) => listener(payload(real), next),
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
