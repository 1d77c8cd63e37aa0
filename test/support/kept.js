// Compares JSON with what an earlier release gave. A later release may add fields, and items at the end of a list.
import assert from 'node:assert/strict'

/** Each value that is no object or list, by its dotted path. */
export function leavesOf(value, path = []) {
  if (typeof value !== 'object' || value === null) return { [path.join('.')]: value }
  return Object.assign({}, ...Object.entries(value).map(([key, item]) => leavesOf(item, [...path, key])))
}

/** The type of each value, by its path. */
export const shapeOf = (value) =>
  Object.fromEntries(Object.entries(leavesOf(value)).map(([path, leaf]) => [path, leaf === null ? null : typeof leaf]))

/** Throws, naming each path at which `now` has lost or changed a value of `before`. */
export function assertKept(now, before) {
  const leaves = leavesOf(now)
  const changed = Object.entries(leavesOf(before)).filter(([path, value]) => leaves[path] !== value)
  const describe = ([path, value]) => `${path} was ${JSON.stringify(value)}, and is ${JSON.stringify(leaves[path])}`
  assert.ok(changed.length === 0, changed.map(describe).join('\n'))
}
