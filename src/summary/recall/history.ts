/** All that an agent may look back on: its compacted past, and the sessions of its chain, each up to its handoff. */
import type { Session } from '../../shared/ports/session.ts'
import { runInSlices } from '../../shared/slices.ts'
import { causeOf } from '../../shared/text.ts'
import type { Removal } from '../brief/facts/removals.ts'
import type { HandoffContext } from '../handoff/context.ts'
import { untilHandoff, visitEntries } from '../log/entries.ts'
import { type Handover, handoversBehind } from '../state/links.ts'
import type { Predecessor } from '../state/record.ts'
import { type Part, type Passage, PassageList } from './passages.ts'
import { hidingRemoved } from './removed.ts'
import { unrecordedRemovals } from './unrecorded-removals.ts'

/** Why a session's log is not searched. It is `unbounded` when no record says where its handoff was. */
type Gap = { kind: 'missing' | 'unbounded' } | { kind: 'unreadable'; cause: string }

export interface PastSession {
  id: string
  /** 0 for the agent's own session, and 1 for the one before. */
  handoffsAgo: number
  /** Oldest first, as logged. Nothing of them may reach a model but through `History.show`. */
  passages: Passage[]
  gap: Gap | undefined
}

export interface History {
  /** Newest first. */
  sessions: PastSession[]
  /** The passage without its secrets, and without what the person removed from a draft. */
  show(passage: Passage): Promise<Passage>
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
export const briefIdOf = ({ usageOf }: HandoffContext, session: Session): string | undefined =>
  session.isSubagent ? session.id : usageOf(session).briefId

/** Oldest first. */
async function handoversOf(context: HandoffContext, session: Session, signal: AbortSignal): Promise<Handover[]> {
  const [briefId, { recordOf }] = [briefIdOf(context, session), context.machine]
  const handovers = [...handoversBehind(briefId, recordOf)]
  if (!handovers.at(-1)?.facts) return handovers.reverse()
  const forks = (await context.host.listSessions(signal)).filter(({ parentId }) => parentId === undefined)
  return [...handoversBehind(briefId, recordOf, (id) => forks.find((fork) => fork.id === id)?.sourceId)].reverse()
}

/** Each passage is cleaned when it is first asked for, since most never are. */
function cleanOnDemand(clean: (text: string) => Promise<string>): History['show'] {
  const shown = new Map<Passage, Passage>()
  return async (passage) => {
    const known = shown.get(passage)
    if (known) return known
    const parts: Part[] = []
    for (const part of passage.parts) parts.push({ ...part, text: await clean(part.text) })
    shown.set(passage, { ...passage, parts })
    return { ...passage, parts }
  }
}

/** Reads each log of the chain once, with pauses, and resumes none. It has no sessions if there is nothing to look back on. */
export async function readHistory(context: HandoffContext, session: Session, signal: AbortSignal): Promise<History> {
  const handovers = await handoversOf(context, session, signal)
  const sessions: PastSession[] = []
  const removals: Removal[] = []
  const opened: (Session | undefined)[] = []
  const soFar = (): Passage[] => sessions.toReversed().flatMap(({ passages }) => passages)
  for (const [index, from] of handovers.entries()) {
    const id = from.link.sessionId
    // Version 0.1.0 kept the turn in the predecessor's record alone, and kept no note of removals.
    const old = from.turn === undefined ? context.machine.recordOf(id).to : []
    const oldHandoff = old.find(({ link }) => link.sessionId === from.successorId)
    const turn = from.turn ?? oldHandoff?.turn
    let gap: Gap | undefined
    const log = await context.host.readOnce(id).catch((error: unknown) => {
      gap = { kind: 'unreadable', cause: causeOf(error) }
      return undefined
    })
    const list = new PassageList(index > 0)
    if (!log || turn === undefined) gap ??= { kind: log ? 'unbounded' : 'missing' }
    else await visitEntries(log, untilHandoff({ ...from, turn }, list.add.bind(list)), signal)
    for (const text of writtenFor(from, handovers[index - 1]))
      if (text.trim() !== '') list.passages.push({ origin: { kind: 'draft' }, turn: turn ?? 0, parts: [{ text }] })
    opened.push(log)
    sessions.unshift({ id, handoffsAgo: handovers.length - index, passages: list.passages, gap })
    removals.push(...(from.removed ?? []))
    if (!gap && oldHandoff?.reason === 'manual')
      removals.push(...(await runInSlices(unrecordedRemovals(soFar(), from), signal)))
  }
  if (context.usageOf(session).compactions > 0) {
    const list = new PassageList(handovers.length > 0)
    await visitEntries(session, list.add.bind(list), signal)
    sessions.unshift({
      id: session.id,
      handoffsAgo: 0,
      passages: list.passages.slice(0, list.compacted),
      gap: undefined,
    })
  }
  const removed = { removals, wordings: handovers.flatMap(wordingsIn), passages: removals.length > 0 ? soFar() : [] }
  const secrets = await context.secrets.of(session, { opened, signal })
  return { sessions, show: cleanOnDemand(await hidingRemoved(removed, secrets, signal)) }
}
