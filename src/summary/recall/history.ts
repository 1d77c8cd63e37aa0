/** All that an agent may look back on: its compacted past, and the sessions of its chain, each up to its handoff. */
import type { Session } from '../../shared/ports/session.ts'
import { type Pausable, runInSlices } from '../../shared/slices.ts'
import { causeOf, oneLine } from '../../shared/text.ts'
import { REMOVED_MARKER } from '../brief/facts/facts.ts'
import { endsKey, hiding, lineKey, bareLinesOf, namesOf, type Removal } from '../brief/facts/removals.ts'
import { readEntries } from '../log/entries.ts'
import type { Entry } from '../log/entry.ts'
import type { Source } from '../source.ts'
import { type Handover, handoversBehind } from '../state/links.ts'
import type { Predecessor } from '../state/record.ts'
import { TEXT } from '../text/index.ts'
import { isPassage, type Part, partsOf, type Passage } from './passages.ts'
import { unrecordedRemovals } from './unrecorded-removals.ts'

const LINES_PER_STEP = 500

export interface PastSession {
  id: string
  /** 0 for the agent's own session, and 1 for the one before. */
  handoffsAgo: number
  /** Oldest first. */
  passages: Passage[]
  /** The sentence that says why its log is not searched. */
  gap?: string | undefined
}

export interface RecallHistory {
  /** Newest first. */
  sessions: PastSession[]
  /** The passage's parts without their secrets, and without what the person removed from a draft. */
  show(passage: Passage): Promise<Part[]>
}

const wordingsIn = ({ changes, removed = [] }: Predecessor): string[] =>
  changes ? changes.facts.flatMap(({ text }) => text ?? []) : removed.flatMap(({ wording }) => wording ?? [])

/** The goal and the notes that the person wrote for this handoff, and their wordings of its facts. */
function writtenFor(from: Predecessor, before: Predecessor | undefined): string[] {
  const { changes, facts } = from
  if (changes) return [...wordingsIn(from), changes.goal, changes.notes]
  // Format 1 has the goal and the notes among the facts of the whole chain.
  const inherited = new Set(before?.facts?.said?.map(({ text }) => text))
  const own =
    facts?.said?.filter(({ kind, text }) => (kind === 'goal' || kind === 'edit') && !inherited.has(text)) ?? []
  return [...wordingsIn(from), ...own.map(({ text }) => text)]
}

/** The id of the record that says what came before this session. A fork shares it with its source. */
export const briefIdOf = ({ session, usage }: Source): string | undefined =>
  session.isSubagent ? session.id : usage.briefId

/** Oldest first. */
async function handoversOf(source: Source, signal: AbortSignal): Promise<Handover[]> {
  const [briefId, { store }] = [briefIdOf(source), source.context]
  const handovers = [...handoversBehind(briefId, store)]
  if (!handovers.at(-1)?.facts) return handovers.reverse()
  const listed = await source.host.listSessions(signal)
  const sourceOf = (id: string): string | undefined => (listed.get(id)?.parentId ? undefined : listed.get(id)?.sourceId)
  return [...handoversBehind(briefId, store, sourceOf)].reverse()
}

/** A successor's task is a brief, and whatever stands before that was copied from the session before. */
const passagesIn = (entries: readonly Entry[], isSuccessor: boolean): Passage[] =>
  entries.slice(isSuccessor ? entries.findLastIndex(({ kind }) => kind === 'task') + 1 : 0).filter(isPassage)

/** What the person removed at the handoff at the time `at`, whose brief named files from `directory`. */
interface Removed {
  at: number
  directory: string | undefined
  ends: Set<string>
  lines: string[]
}

function removedAt({ at = Infinity, directory, facts }: Predecessor, removals: readonly Removal[]): Removed {
  const [ends, lines] = [new Set(removals.map((one) => one.ends)), removals.flatMap((one) => one.lines)]
  return { at, directory: directory ?? facts?.directory, ends, lines }
}

/** All of a call goes with its command or its file. A later run is new work, of which only the name is hidden. */
const goesWhole = (passage: Passage, { at, directory, ends }: Removed): boolean =>
  passage.time <= at && namesOf(passage, directory).some((name) => ends.has(endsKey(name)))

/** Finds the lines behind the digests. */
function* removedLines(removed: readonly Removed[], passages: readonly Passage[]): Pausable<Set<string>> {
  const [keys, lengths] = [new Set<string>(), new Set<number>()]
  for (const { lines } of removed)
    for (const key of lines) {
      keys.add(key)
      yield void lengths.add(Number.parseInt(key))
    }
  const directories = [...new Set(removed.map(({ directory }) => directory))]
  const found = new Set<string>()
  let count = 0
  for (const passage of keys.size === 0 ? [] : passages) {
    const args = passage.kind === 'call' ? Object.values(passage.args).filter((value) => typeof value === 'string') : []
    const texts = [...args, ...partsOf(passage).map(({ text }) => text)]
    for (const lines of [...directories.map((directory) => namesOf(passage, directory)), ...texts.map(bareLinesOf)])
      for (const line of lines) {
        if (lengths.has(line.length) && keys.has(lineKey(line))) found.add(line)
        if (++count % LINES_PER_STEP === 0) yield
      }
    yield
  }
  return found
}

/** Reads each log of the chain once, with pauses, and resumes none. It has no sessions if there is nothing to look back on. */
export async function readHistory(source: Source, signal: AbortSignal): Promise<RecallHistory> {
  const { host, session, context } = source
  const words = TEXT[context.language].recall
  const handovers = await handoversOf(source, signal)
  const sessions: PastSession[] = []
  const removed: Removed[] = []
  const opened: (Session | undefined)[] = []
  const soFar = (): Passage[] => ([] as Passage[]).concat(...sessions.toReversed().map(({ passages }) => passages))
  for (const [index, from] of handovers.entries()) {
    const id = from.link.sessionId
    // Version 0.1.0 kept the turn in the predecessor's record alone, and kept no note of removals.
    const old = from.turn === undefined ? context.store.read(id).record.to : []
    const oldHandoff = old.find(({ link }) => link.sessionId === from.successorId)
    const turn = from.turn ?? oldHandoff?.turn
    let gap: string | undefined
    const log = await host
      .readOnce(id)
      .catch((error) => void (gap = words.unreadable(id, oneLine(causeOf(error), 200))))
    if (!log || turn === undefined) gap ??= log ? words.unbounded(id) : words.missing(id)
    const entries = log && !gap ? await readEntries(log, signal, { ...from, turn }) : []
    for (const text of writtenFor(from, handovers[index - 1]))
      entries.push({ kind: 'draft', text, turn: turn ?? 0, seq: Infinity, time: from.at ?? 0 })
    opened.push(log)
    sessions.unshift({ id, handoffsAgo: handovers.length - index, passages: passagesIn(entries, index > 0), gap })
    const isUnrecorded = !gap && oldHandoff?.reason === 'manual'
    const removals = isUnrecorded ? await runInSlices(unrecordedRemovals(soFar(), from), signal) : from.removed
    if (removals?.length) removed.push(removedAt(from, removals))
  }
  if (source.usage.compactions > 0) {
    const entries = await readEntries(session, signal)
    // The agent can still see the latest compaction's summary, and all that follows it.
    const latest = entries.findLastIndex(({ kind }) => kind === 'compaction')
    const passages = passagesIn(entries.slice(0, Math.max(0, latest)), handovers.length > 0)
    sessions.unshift({ id: session.id, handoffsAgo: 0, passages })
  }

  const ends = new Set(removed.flatMap((one) => [...one.ends]))
  // A long text that was reworded in its middle still has the same ends.
  const wordings = handovers.flatMap(wordingsIn)
  const hide = hiding(
    (text) => (ends.size > 0 && ends.has(endsKey(text)) && !wordings.includes(text) ? REMOVED_MARKER : undefined),
    await runInSlices(removedLines(removed, soFar()), signal),
    (await source.secrets({ opened, signal })).clean,
  )
  /** Each passage is cleaned when it is first asked for, since most never are. */
  const shown = new Map<Passage, Part[]>()
  async function show(passage: Passage): Promise<Part[]> {
    const known = shown.get(passage)
    if (known) return known
    const parts = removed.some((one) => goesWhole(passage, one)) ? [{ text: REMOVED_MARKER }] : partsOf(passage)
    for (const part of parts) part.text = await hide(part.text)
    shown.set(passage, parts)
    return parts
  }
  return { sessions, show }
}
