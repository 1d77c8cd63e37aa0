/** Reads and changes config as it was written, by full keys such as `summary.handoff.confirm`. */
import { asObject, isObject, type JsonObject } from '../json.ts'

/** A key with no value, or with a blank string, counts as not written. */
export function isBlank(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === 'string' && value.trim() === '')
}

export function valueAt(config: unknown, key: string): unknown {
  return key.split('.').reduce((section, name) => asObject(section)[name], config)
}

function withValueAt(node: unknown, [name, ...deeper]: readonly string[], value: unknown): unknown {
  if (name === undefined) return value
  // `approval: false` is short for `approval: { enabled: false }`.
  const section: Record<string, unknown> = isObject(node) ? { ...node } : isBlank(node) ? {} : { enabled: node }
  section[name] = withValueAt(section[name], deeper, value)
  if (section[name] === undefined) delete section[name]
  return Object.keys(section).length > 0 ? section : undefined
}

/** A copy with one key set. An undefined value removes the key, and each section that this leaves empty. */
export function withValue(config: unknown, key: string, value: unknown): JsonObject {
  return asObject(withValueAt(config, key.split('.'), value))
}

/** Every value that is not a section, by its full key. */
export function leavesOf(config: unknown, path = ''): [string, unknown][] {
  return Object.entries(asObject(config)).flatMap(([name, node]): [string, unknown][] =>
    isObject(node) ? leavesOf(node, `${path}${name}.`) : [[path + name, node]],
  )
}
