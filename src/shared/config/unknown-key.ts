/** What the writer of an unknown config key probably meant. */
import { distance } from 'fastest-levenshtein'
import type { Bilingual } from '../wire.ts'
import { ADVICE } from './error-text.ts'

/** A key at the wrong depth is as likely as a misspelt one, so the last name weighs most. */
function nearestKey(unknown: string, fields: readonly string[]): string {
  const last = (key: string): string => key.slice(key.lastIndexOf('.') + 1).toLowerCase()
  const score = (key: string): number => distance(last(key), last(unknown)) * 100 + distance(key, unknown)
  const known = fields.flatMap((key) => [key, key.replace(/\.[^.]+$/, '')])
  return known.reduce((best, key) => (score(key) < score(best) ? key : best))
}

/** For a key whose nearest one would puzzle or mislead by itself. */
function hintFor(key: string, full: string): Bilingual | undefined {
  if (/^(?:en|dis)abled$/.test(full)) return ADVICE.wholeBundle
  if (/[\s\p{Cf}]/u.test(key)) return ADVICE.invisible
  return key.includes('.') ? ADVICE.nested : undefined
}

/** `key` is as written, `full` has its sections before it, and `fields` are the full keys that exist. */
export function adviceOnKey(key: string, full: string, fields: readonly string[]): Bilingual {
  // YAML reads `{ a: 1,500 }` as the keys `a` and `500`, and `{ a:1 }` as the key `a:1`.
  if (/^\d/.test(key)) return ADVICE.comma
  if (/[:：]/.test(key)) return ADVICE.colon
  return ADVICE.nearest(nearestKey(full, fields), hintFor(key, full))
}
