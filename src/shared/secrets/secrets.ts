/**
 * Finds secrets and replaces them, in two steps. First everything is read for values that a label or a place gives
 * away. Then any text can be cleaned of those values, of labelled ones, and of keys that are known by their form.
 */
import { runAtOnce, runInSlices, type Work } from '../slices.ts'
import { loadFormFinder } from './forms.ts'
import { hasHint } from './hints.ts'
import { KnownValues } from './known.ts'
import { secretsByLabel } from './labels.ts'
import { PIECE_CHARS, searchInPieces } from './pieces.ts'
import { secretsByPlace } from './places.ts'
import type { Finder } from './values.ts'

export const SECRET_MARKER = '[secret removed]'

/** Clean a text before it is cut: half of a secret is no longer recognised. */
export interface Secrets {
  /** It does not pause, so it is for short texts such as a title or an error. */
  redact(text: string): string
  /** A copy of a text, or of any JSON value, with each string redacted. It never holds the event loop for long. */
  clean<T>(value: T): Promise<T>
}

/** What `summary.redactSecrets: false` gives. */
export const KEEP_SECRETS: Secrets = { redact: (text) => text, clean: async (value) => value }

const byContext: Finder = function* (text) {
  if (!hasHint(text)) return
  yield* secretsByLabel(text)
  yield* secretsByPlace(text)
}

const TEXTS_PER_STEP = 50

/** Most texts are short and hold no hint, so these cost one test each. */
function* collect(texts: Iterable<string>, values: Set<string>): Work<Set<string>> {
  let count = 0
  for (const text of texts) {
    if (text.length > PIECE_CHARS || hasHint(text)) {
      // A slice would keep the whole text in memory, so the value is copied.
      yield* searchInPieces(text, [byContext], (range) => {
        const value = text.slice(...range)
        if (value.length <= PIECE_CHARS && !values.has(value)) values.add(structuredClone(value))
      })
    } else if (++count % TEXTS_PER_STEP === 0) yield
  }
  return values
}

/** Adds to `values` those that a label or a place in `texts` shows to be secrets, and returns it. */
export function findValues(texts: Iterable<string>, values: Set<string>, signal?: AbortSignal): Promise<Set<string>> {
  return runInSlices(collect(texts, values), signal)
}

function* replaceIn(text: string, finders: readonly Finder[]): Work<string> {
  let result = ''
  let at = 0
  yield* searchInPieces(text, finders, ([start, end]) => {
    if (start >= at) result += text.slice(at, start) + SECRET_MARKER
    at = Math.max(at, end)
  })
  return result + text.slice(at)
}

function* replaceInAll(value: unknown, finders: readonly Finder[]): Work<unknown> {
  if (typeof value === 'string') return yield* replaceIn(value, finders)
  if (typeof value !== 'object' || value === null) return value
  if (Array.isArray(value)) {
    const items: unknown[] = []
    for (const item of value) items.push(yield* replaceInAll(item, finders))
    return items
  }
  const fields: [string, unknown][] = []
  for (const [key, field] of Object.entries(value)) fields.push([key, yield* replaceInAll(field, finders)])
  return Object.fromEntries(fields)
}

function* remember(found: readonly Iterable<string>[]): Work<KnownValues> {
  const known = new KnownValues()
  for (const values of found) for (const value of values) yield known.add(value)
  return known
}

/** `found` holds results of `findValues`. */
export async function secretsFrom(found: readonly Iterable<string>[]): Promise<Secrets> {
  const known = await runInSlices(remember(found))
  const finders: Finder[] = [byContext, await loadFormFinder(), (text) => known.findIn(text)]
  return {
    redact: (text) => runAtOnce(replaceIn(text, finders)),
    clean: <T>(value: T) => runInSlices(replaceInAll(value, finders)) as Promise<T>,
  }
}

/** Both steps. A value that is labelled in any of `texts` is then removed wherever it stands. */
export async function findSecrets(texts: Iterable<string>): Promise<Secrets> {
  return secretsFrom([await findValues(texts, new Set())])
}

/** One text by itself. A value that only another text labels stays. */
export async function redactText(text: string): Promise<string> {
  return (await findSecrets([text])).clean(text)
}
