/** Replaces secrets: those that a text gives away by itself, and those that a search of the logs has found. */
import { type Pausable, runInSlices } from '../slices.ts'
import { byContext, Findings } from './findings.ts'
import { loadFormFinder } from './forms.ts'
import { KnownValues } from './known.ts'
import { searchInPieces } from './pieces.ts'
import { repliesIn } from './replies.ts'
import type { Finder } from './values.ts'

export const SECRET_MARKER = '[secret removed]'

/** Clean a text before it is cut: half of a secret is no longer recognised. */
export interface Secrets {
  /** A copy of a text, or of any JSON value, with each string redacted. It never holds the event loop for long. */
  clean<T>(this: void, value: T): Promise<T>
}

/** What `summary.redactSecrets: false` gives. */
export const KEEP_SECRETS: Secrets = { clean: async (value) => value }

function* replaceIn(text: string, finders: readonly Finder[]): Pausable<string> {
  let result = ''
  let at = 0
  yield* searchInPieces(text, finders, ([start, end]) => {
    if (start >= at) result += text.slice(at, start) + SECRET_MARKER
    at = Math.max(at, end)
  })
  return result + text.slice(at)
}

function* replaceInAll(value: unknown, finders: readonly Finder[]): Pausable<unknown> {
  if (typeof value === 'string') return yield* replaceIn(value, finders)
  if (typeof value !== 'object' || value === null) return value
  const fields: [string, unknown][] = []
  for (const [key, field] of Object.entries(value)) fields.push([key, yield* replaceInAll(field, finders)])
  return Array.isArray(value) ? fields.map(([, item]) => item) : Object.fromEntries(fields)
}

function* knownIn(found: readonly Findings[]): Pausable<KnownValues> {
  const known = new KnownValues()
  const names = new Set(found.flatMap((findings) => [...findings.names]))
  for (const { values } of found) for (const value of values) yield names.has(value) ? undefined : known.add(value)
  return known
}

export async function secretsFrom(found: readonly Findings[]): Promise<Secrets> {
  const known = await runInSlices(knownIn(found))
  const replies = new Set(found.flatMap((findings) => [...findings.replies]))
  const finders: Finder[] = [
    byContext,
    await loadFormFinder(),
    (text) => known.findIn(text),
    (text) => repliesIn(text, replies),
  ]
  return { clean: <T>(value: T) => runInSlices(replaceInAll(value, finders)) as Promise<T> }
}

/** For texts that belong to no session. A value that any of them labels is removed wherever it stands. */
export async function findSecrets(texts: readonly string[]): Promise<Secrets> {
  const findings = new Findings()
  await runInSlices(findings.readLabels(texts))
  await runInSlices(findings.readNames(texts, [findings.values]))
  return secretsFrom([findings])
}

/** One text that belongs to no session. */
export async function redactText(text: string): Promise<string> {
  return (await findSecrets([text])).clean(text)
}
