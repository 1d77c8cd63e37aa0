import type { Translate } from '../text/index.ts'
import * as words from './words.ts'

export function percent(part: number, whole: number): string {
  const share = whole > 0 ? (100 * part) / whole : 0
  return share > 0 && share < 1 ? '<1%' : `${Math.round(share)}%`
}

/** A CSS length for `part` of `whole`, never past 100%. */
export const extent = (part: number, whole: number): string => `${whole > 0 ? Math.min(100, (100 * part) / whole) : 0}%`

const afterT =
  <Rest extends unknown[]>(word: (...rest: Rest) => string) =>
  (_t: Translate, ...rest: Rest) =>
    word(...rest)

export const pick = afterT(words.pick)
export const failureText = afterT(words.failureText)
export const count = afterT(words.count)
export const formatTokens = afterT(words.formatTokens)
export const formatTime = afterT(words.formatTime)
