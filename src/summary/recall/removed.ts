/** Keeps from an agent what the person took out of a brief. */
import type { Secrets } from '../../shared/secrets/secrets.ts'
import { runInSlices, type Work } from '../../shared/slices.ts'
import { endsKey, hideLines, lineKey, linesOf, type Removal, REMOVED_MARKER } from '../brief/facts/removals.ts'
import type { Part, Passage } from './passages.ts'

const MAX_PATH_CHARS = 1000
const LINES_PER_STEP = 500

/** A brief names a file from the workspace on, where a call may have given its whole path. */
function* candidatesIn(parts: readonly Part[]): Generator<string> {
  for (const { label, text } of parts) {
    yield* linesOf(text)
    if (label !== 'subject' || text.length > MAX_PATH_CHARS) continue
    for (const { index } of text.matchAll(/[/\\]/g)) yield text.slice(index + 1)
  }
}

/** Finds the lines behind the digests. */
function* removedLines(removals: readonly Removal[], passages: readonly Passage[]): Work<Set<string>> {
  const keys = new Set(removals.flatMap(({ lines }) => lines))
  const lengths = new Set([...keys].map((key) => Number.parseInt(key)))
  const lines = new Set<string>()
  let count = 0
  for (const { parts } of keys.size === 0 ? [] : passages) {
    for (const line of candidatesIn(parts)) {
      if (lengths.has(line.length) && keys.has(lineKey(line))) lines.add(line)
      if (++count % LINES_PER_STEP === 0) yield
    }
  }
  return lines
}

/**
 * Gives the function that takes from a text its secrets and what the person removed: a whole text, and its lines wherever
 * else they are repeated. `wordings` are what they wrote in place of those facts, and `passages` are all of the chain's.
 */
export async function hidingRemoved(
  { removals, wordings, passages }: { removals: Removal[]; wordings: string[]; passages: Passage[] },
  { clean }: Secrets,
  signal: AbortSignal,
): Promise<(text: string) => Promise<string>> {
  const lines = await runInSlices(removedLines(removals, passages), signal)
  const ends = new Set(removals.map((removal) => removal.ends))
  // A long text that was reworded in its middle still has the same ends.
  const isRemoved = (text: string): boolean => ends.size > 0 && ends.has(endsKey(text)) && !wordings.includes(text)
  return async (logged) => {
    // A fact that a session inherited was already without its secrets when the person removed it.
    const cleaned = await clean(logged)
    if (isRemoved(logged) || isRemoved(cleaned)) return REMOVED_MARKER
    const hidden = await runInSlices(hideLines(logged, lines))
    return hidden === logged ? cleaned : clean(hidden)
  }
}
