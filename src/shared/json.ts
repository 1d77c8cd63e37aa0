/** Reads from JSON of unknown shape: a model's arguments, or a log that another version of dsh wrote. */

export type JsonObject = Readonly<Record<string, unknown>>

const NOTHING: JsonObject = {}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : NOTHING)
export const asList = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : [])
export const asText = (value: unknown): string => (typeof value === 'string' ? value : '')
export const asCount = (value: unknown): number => (typeof value === 'number' && value > 0 ? value : 0)

/** An object, or the JSON text of one. Anything else reads as empty. */
export function parseObject(value: unknown): JsonObject {
  if (typeof value !== 'string') return asObject(value)
  try {
    return asObject(JSON.parse(value))
  } catch {
    return NOTHING
  }
}
