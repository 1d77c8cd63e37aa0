import { useLayoutEffect, useReducer, useState } from 'react'
import type { Endpoint, Endpoints } from '../../src/shared/wire.ts'
import { useApp } from './app.ts'
import { poll } from './poll.ts'
import type { Loaded } from './server.ts'
import { useStore } from './store.ts'

interface Options<T> {
  /** Fetches again when this changes. */
  revision?: number | string | undefined
  /** How long to wait before asking again, given the latest data and the number of answers since the last change. */
  again?: ((data: T, answers: number) => number | undefined) | undefined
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
  const { server } = useApp()
  const epoch = useStore(server.epoch)
  const [loaded, setLoaded] = useState<Loaded<Endpoints[E][1]>>({})
  const [reloads, reload] = useReducer((count: number) => count + 1, 0)
  const request = payload && JSON.stringify(payload)

  // A layout effect, so that the request is on its way while the browser lays out and paints.
  useLayoutEffect(() => {
    if (request === undefined) return
    const asked = JSON.parse(request) as Endpoints[E][0]
    let current = true
    let answers = 0
    let last: Endpoints[E][1] | undefined
    async function load() {
      const answer = await server.read(endpoint, asked)
      if (!current) return
      if (answer.ok) last = answer.value
      setLoaded(({ data }) => (answer.ok ? { data: answer.value } : { data, failure: answer }))
      return last === undefined ? undefined : again?.(last, ++answers)
    }
    const stop = again ? poll(load) : void load()
    return () => {
      current = false
      stop?.()
    }
  }, [server, endpoint, request, revision, epoch, reloads, again])

  return { ...loaded, reload }
}
