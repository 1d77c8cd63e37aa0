/**
 * What the person took out of a draft, which a successor must not find again in the logs. Our files hold digests of it
 * and not its text, since it may have been taken out for being private.
 */
import { createHash } from 'node:crypto'
import { type EntryContent, withRead } from '../../log/entry.ts'
import { keepEnds } from '../../cut-middle.ts'
import { type Pausable, runInSlices } from '../../../shared/slices.ts'
import type { FactChange } from '../../../shared/wire.ts'
import { type CommandRun, type Facts, REMOVED_MARKER } from './facts.ts'
import { factId, listFacts } from './items.ts'
import { absolute, seenFrom } from './paths.ts'
import { filesReadBy } from './work.ts'

/** A fact that the person removed or reworded, as digests by which recall can keep it hidden. */
export interface Removal {
  /** Of the fact's start and end, which a cut keeps. */
  ends: string
  /** Of each line that went, behind the line's length. */
  lines: string[]
  /** What the person wrote in its place. Only a record of format 1 has it here. */
  wording?: string | undefined
}

/** A brief keeps more than this of each end of a text that it cuts. */
const END_CHARS = 60
/** Of a longer text, only the lines at each end are hidden where they are repeated. A job's output is never longer. */
const MAX_READ_CHARS = 40_000

const digestOf = (text: string): string => createHash('sha256').update(text).digest('base64url').slice(0, 12)
export const lineKey = (line: string): string => `${line.length}:${digestOf(line)}`

export function endsKey(whole: string): string {
  const text = whole.trim()
  return digestOf(text.slice(0, END_CHARS) + text.slice(-END_CHARS))
}

/** Without the status that stands before a todo. */
export function* bareLinesOf(text: string): Generator<string> {
  for (const [line] of text.matchAll(/.+/g)) yield line.trim().replace(/^\[\w+\] /, '')
}

/** A line such as `yes` or `}` stands in many texts that have nothing to do with the one that was removed. */
const isTelling = (line: string): boolean => Buffer.byteLength(line) >= 12 || (line.length >= 6 && /\d/.test(line))

/** The telling lines of `original` that are not in `kept`, the text in which some of them may have gone on. */
export function* goneLines(original: string, kept: string): Pausable<string[]> {
  const gone = new Set([...bareLinesOf(keepEnds(original, MAX_READ_CHARS))].filter(isTelling))
  // Most lines go on whole, and need no search.
  for (const line of bareLinesOf(kept)) yield void gone.delete(line)
  for (const line of gone) yield void (kept.includes(line) && gone.delete(line))
  return [...gone]
}

export function* removalOf(original: string, kept: string): Pausable<Removal> {
  const lines: string[] = []
  for (const line of yield* goneLines(original, kept)) yield void lines.push(lineKey(line))
  return { ends: endsKey(original), lines }
}

/** An output that has grown, or that a new run has printed, is another fact. It still must not repeat the lines that went. */
export function* withoutRemovedLines(facts: Facts, removals: readonly Removal[]): Pausable<Facts> {
  const keys = new Set<string>()
  for (const { lines } of removals) yield lines.forEach((key) => keys.add(key))
  if (keys.size === 0) return facts
  function* without<Run extends CommandRun>(run: Run): Pausable<Run> {
    const shown: string[] = []
    for (const line of run.output.split('\n')) {
      if (![...bareLinesOf(line)].some((bare) => keys.has(lineKey(bare)))) shown.push(line)
      else if (shown.at(-1) !== REMOVED_MARKER) shown.push(REMOVED_MARKER)
      yield
    }
    return { ...run, output: shown.join('\n') }
  }
  const checks: Facts['checks'] = []
  for (const check of facts.checks) checks.push(yield* without(check))
  return { ...facts, checks, failure: facts.failure && (yield* without(facts.failure)) }
}

/** The command and the files of a call, as a brief whose paths start from `directory` names them. */
export function namesOf(entry: EntryContent, directory: string | undefined): string[] {
  if (entry.kind !== 'call') return []
  const files = [...entry.changedFiles.map((file) => absolute(file, entry.directory)), ...filesReadBy(entry)]
  return [(entry.readsJobOf ?? entry).subject, ...files.map((path) => seenFrom(directory ?? entry.directory, path))]
}

/** The texts of an entry that are facts for a while, until later work takes their place. */
function* passingFacts(entry: EntryContent, directory: string | undefined): Generator<{ kind?: string; text: string }> {
  if (entry.kind === 'todos') return yield* entry.todos.map(({ content }) => ({ text: content }))
  if (entry.kind !== 'call') return yield* 'text' in entry ? [entry] : []
  yield* namesOf(entry, directory).map((text) => ({ text }))
  yield { kind: 'unknown-call', text: `${entry.name}: ${entry.subject}` }
  let text: string | undefined
  for (const read of entry.jobOutputs ?? [entry.output]) {
    text = text === undefined ? read : withRead(text, read)
    yield { text }
  }
}

/** Some facts put a tool's name before what the log holds, and some put a title and a purpose on one line. */
export function asLogged(kind: string | undefined, text: string): string {
  if (kind === 'refused' || kind === 'unknown-call') return text.replace(/^\S+: /, '')
  const isOngoing = kind === 'job' || kind === 'subagent' || kind === 'reminder' || kind === 'team-task'
  return isOngoing ? text.replace(' — ', '\n') : text
}

/**
 * Each text that the person changed, as the log has it, and what they wrote in its place. `logged` are the facts without
 * the changes. A text that is a fact no more is looked for in what they were made from, `earlier` and `entries`.
 */
export function* changedTexts(
  changes: readonly FactChange[],
  { logged, earlier, entries }: { logged: Facts; earlier: Facts | undefined; entries: readonly EntryContent[] },
): Pausable<[string, string][]> {
  const unfound = new Map(changes.map(({ id, text }) => [id, text?.trim() ?? '']))
  const found: [string, string][] = []
  function look({ kind, text }: { kind?: string; text: string }, id = factId('other', text)): void {
    const wording = unfound.get(id)
    unfound.delete(id)
    if (wording === undefined || wording === text.trim()) return
    found.push([asLogged(kind, text), wording])
  }
  for (const facts of [logged, earlier])
    for (const item of facts && unfound.size > 0 ? listFacts(facts, changes) : []) yield look(item, item.id)
  for (const entry of unfound.size > 0 ? entries : [])
    for (const item of passingFacts(entry, logged.directory)) yield look(item)
  return found
}

/** Hides the lines wherever the text repeats them word for word. `lines` are longest first. */
function* hideLines(text: string, lines: readonly string[]): Pausable<string> {
  let shown = text
  for (const line of lines) yield void (shown = shown.replaceAll(line, REMOVED_MARKER))
  return shown
}

/**
 * Takes from a text its secrets and what the person removed: a whole text, for which `inPlaceOf` gives another, and its
 * `lines` wherever else they are repeated.
 */
export function hiding(
  inPlaceOf: (text: string) => string | undefined,
  lines: Iterable<string>,
  clean: (text: string) => Promise<string>,
): (logged: string) => Promise<string> {
  // A short line may be part of a longer one, which must then go first.
  const longestFirst = [...lines].sort((a, b) => b.length - a.length)
  return async (logged) => {
    // A fact that a session inherited was already without its secrets when the person removed it.
    const cleaned = await clean(logged)
    const other = inPlaceOf(logged) ?? inPlaceOf(cleaned)
    if (other !== undefined) return clean(other)
    const hidden = await runInSlices(hideLines(logged, longestFirst))
    return hidden === logged ? cleaned : clean(hidden)
  }
}
