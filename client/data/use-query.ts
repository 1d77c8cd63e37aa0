import { useLayoutEffect, useReducer, useState } from 'react'
import type { Endpoint, Endpoints } from '../../src/shared/wire.ts'
import type { Answer } from '../host/channel.ts'
import { stoppable, useStore } from '../store.ts'
import { poll } from './poll.ts'
import { ask, epoch, type Loaded } from './server.ts'

interface Options<T> {
  /** Fetches again when this changes. */
  revision?: number | string | boolean | undefined
  /** How long to wait before asking again, given the latest data and the number of answers since the last change. */
  again?: ((data: T, answers: number) => number | undefined) | undefined
}

const justAsked = new Map<string, Promise<unknown>>()

/** Equal requests that are made in the same instant share one, as the signs under many turns do. */
function askOnce<T>(request: string): Promise<Answer<T>> {
  if (!justAsked.has(request)) {
    justAsked.set(request, ask(...(JSON.parse(request) as Parameters<typeof ask>)))
    queueMicrotask(() => justAsked.delete(request))
  }
  return justAsked.get(request) as Promise<Answer<T>>
}

/**
 * Fetches on mount, after each change and on `reload`, and keeps the last data on show meanwhile. It asks nothing while
 * `payload` is undefined. With `again`, which must be stable, it also polls.
 */
export function useQuery<E extends Endpoint>(
  endpoint: E,
  payload: Endpoints[E][0] | undefined,
  { revision, again }: Options<Endpoints[E][1]> = {},
): Loaded<Endpoints[E][1]> & { reload: () => void } {
  const currentEpoch = useStore(epoch)
  const [loaded, setLoaded] = useState<Loaded<Endpoints[E][1]>>({})
  const [reloads, reload] = useReducer((count: number) => count + 1, 0)
  const request = payload && JSON.stringify([endpoint, payload])

  // A layout effect, so that the request is on its way while the browser lays out and paints.
  useLayoutEffect(() => {
    if (request === undefined) return
    let answers = 0
    let last: Endpoints[E][1] | undefined
    const load = async (until: AbortSignal) => {
      const answer = await askOnce<Endpoints[E][1]>(request)
      if (until.aborted) return
      if (answer.ok) last = answer.value
      setLoaded(({ data }) => (answer.ok ? { data: answer.value } : { data, failure: answer }))
      return last === undefined ? undefined : again?.(last, ++answers)
    }
    return stoppable((until) => (again ? poll(() => load(until), until) : load(until)))
  }, [request, revision, currentEpoch, reloads, again])

  return { ...loaded, reload }
}
