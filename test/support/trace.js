// Reads a trace by the rules of Chrome's Trace Event Format, and by those that Perfetto adds to them.
import assert from 'node:assert/strict'

const METADATA = {
  process_name: 'name',
  thread_name: 'name',
  process_sort_index: 'sort_index',
  thread_sort_index: 'sort_index',
}

/** `{ process name: { thread name: [[slice name, start, end, args]] } }`, in ms. It throws if a rule is broken. */
export function readTrace({ traceEvents }) {
  const nameOf = (kind, id) => {
    const key = kind === 'process_name' ? 'pid' : 'tid'
    const named = traceEvents.filter((event) => event.ph === 'M' && event.name === kind && event[key] === id)
    assert.equal(named.length, 1, `${key} ${id} has one name`)
    return named[0].args.name
  }
  const processes = {}
  for (const { ph, name, pid, tid, ts, dur, args } of traceEvents) {
    // Perfetto reads both as 32 bits, and takes 0 for the kernel's idle task.
    for (const id of [pid, tid]) assert.ok(Number.isInteger(id) && id > 0 && id < 2 ** 31)
    if (ph === 'M') {
      assert.ok(METADATA[name] in args, `metadata ${name}`)
      continue
    }
    assert.equal(ph, 'X')
    assert.ok(typeof name === 'string' && name !== '' && name.isWellFormed())
    for (const time of [ts, dur]) assert.ok(Number.isSafeInteger(time) && time >= 0, `${name} has the time ${time}`)
    const slices = ((processes[nameOf('process_name', pid)] ??= {})[nameOf('thread_name', tid)] ??= [])
    assert.ok((slices.at(-1)?.[2] ?? 0) <= ts / 1000, `${name} overlaps the slice before it`)
    slices.push([name, ts / 1000, (ts + dur) / 1000, args])
  }
  return processes
}
