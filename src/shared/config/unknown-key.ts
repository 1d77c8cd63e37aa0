/** What the writer of an unknown config key probably meant. */
import { distance } from 'fastest-levenshtein'

/** A key at the wrong depth is as likely as a misspelt one, so the last name weighs most. */
function nearestKey(unknown: string, fields: readonly string[]): string {
  const last = (key: string): string => key.slice(key.lastIndexOf('.') + 1).toLowerCase()
  const score = (key: string): number => distance(last(key), last(unknown)) * 100 + distance(key, unknown)
  const known = fields.flatMap((key) => [key, key.replace(/\.[^.]+$/, '')])
  return known.reduce((best, key) => (score(key) < score(best) ? key : best))
}

/** For a key whose nearest one would puzzle or mislead by itself. */
function hintFor(key: string, full: string): string {
  if (/^(?:en|dis)abled$/.test(full)) return '; to turn the whole bundle off, write disabled: true beside id'
  if (/[\s\p{Cf}]/u.test(key)) return ', with no space or invisible character in it'
  return key.includes('.') ? ', written as nested sections' : ''
}

/** `key` is as written, `full` has its sections before it, and `fields` are the full keys that exist. */
export function adviceOnKey(key: string, full: string, fields: readonly string[]): string {
  // YAML reads `{ a: 1,500 }` as the keys `a` and `500`, and `{ a:1 }` as the key `a:1`.
  if (/^\d/.test(key)) return 'Inside { } a comma ends a value, so write the number without commas or in quotes'
  if (/[:：]/.test(key)) return 'A key needs a plain colon and a space before its value'
  return `The nearest is ${nearestKey(full, fields)}${hintFor(key, full)}`
}
