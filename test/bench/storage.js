// dsh's storage, read directly.
import { setImmediate as nextTick } from 'node:timers/promises'
import { longestStall } from './measure.js'

/** The storage's own read, which builds no session from the events. */
export async function readLog({ ctx }, id) {
  const handle = await ctx.sessionPersistence.open(id, 'read')
  const read = await handle.read(0)
  await handle.close()
  return { header: handle.header, inheritedEventCount: handle.inheritedEventCount, read }
}

/** dsh's parsing of a log holds the event loop too, so each read is answered by `logOf`, with a result of `readLog`. */
export async function stallWithoutParsing(dsh, logOf, work) {
  const store = Object.getPrototypeOf(dsh.ctx.sessionPersistence)
  const { open } = store
  store.open = (id) => {
    const { header, inheritedEventCount, read } = logOf(id)
    return nextTick({ header: { ...header, id }, inheritedEventCount, read: async () => read, async close() {} })
  }
  try {
    return await longestStall(work)
  } finally {
    store.open = open
  }
}
