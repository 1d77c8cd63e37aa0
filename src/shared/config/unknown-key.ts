/** What the writer of an unknown config key probably meant. */
import { distance } from 'fastest-levenshtein'
import type { Texts } from './text/index.ts'

/** A key at the wrong depth is as likely as a misspelt one, so the last name weighs most. */
function nearestKey(unknown: string, fields: readonly string[]): string {
  const last = (key: string): string => key.slice(key.lastIndexOf('.') + 1).toLowerCase()
  const score = (key: string): number => distance(last(key), last(unknown)) * 100 + distance(key, unknown)
  const known = fields.flatMap((key) => [key, key.replace(/\.[^.]+$/, '')])
  return known.reduce((best, key) => (score(key) < score(best) ? key : best))
}

/** `name` is as written, `key` has its sections before it, and `known` are the full keys that exist. */
export function adviceOnKey(t: Texts['errors'], name: string, key: string, known: readonly string[]): string {
  // YAML reads `{ a: 1,500 }` as the keys `a` and `500`, and `{ a:1 }` as the key `a:1`.
  if (/^[\d\p{Sc}]/u.test(name)) return t.comma
  if (/[:：]/.test(name)) return t.colon
  const nearest = t.nearest(nearestKey(key, known))
  if (/^(?:en|dis)abled$/.test(key)) return nearest + t.wholeBundle
  if (/[\s\p{Cf}]/u.test(name)) return nearest + t.invisible
  return name.includes('.') ? nearest + t.nested : nearest
}
