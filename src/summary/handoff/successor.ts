/** The steps of a handoff that concern the successor alone: its id, its title, whether it has its brief, and its reminders. */
import { hash, randomUUID } from 'node:crypto'
import { untilAborted } from '../../shared/abort.ts'
import type { Goal } from '../../shared/ports/agent.ts'
import type { HandoffLinks } from '../../shared/ports/catalog.ts'
import { MAX_TITLE_BYTES, type Started, type SuccessorKind } from '../../shared/ports/successors.ts'
import { linkedTo } from '../../shared/run/chain.ts'
import { cleanTitleOf } from '../../shared/secrets/title.ts'
import { type Pausable, runInSlices } from '../../shared/slices.ts'
import { oneLine } from '../../shared/text.ts'
import type { Bilingual, SessionLink } from '../../shared/wire.ts'
import { recount, SUCCESSOR_PREFIX } from '../log/usage.ts'
import type { LoadedSource, Source } from '../source.ts'
import { because } from '../text/compose.ts'

/** How long a message to the old session waits for word that the successor has its brief. */
const LAST_WAIT_MS = 3000

/** The id of an earlier, unfinished attempt is used again, unless the person has since made that session their own. */
export async function chooseId({ host, record: { spareId } }: Source, kind: SuccessorKind): Promise<string> {
  const isReusable = async (id: string): Promise<boolean> => {
    const spare = await host.findSession(id)
    return !spare || (kind.target === 'session' && !spare.isSubagent && (await recount(spare)).inputs === 0)
  }
  return spareId && (await isReusable(spareId).catch(() => false)) ? spareId : SUCCESSOR_PREFIX + randomUUID()
}

/** Until the brief is in the successor's log, it can still be lost. An abort is too late now, and only bounds the wait. */
export async function briefIsLost({ host, context }: Source, started: Started, signal: AbortSignal): Promise<boolean> {
  const session = host.liveSession(started.link.sessionId)
  if (!session) return false
  const opened = context.usageOf(session).opened()
  const endedFirst = Promise.race([opened.then(() => false), started.firstTurnEnded.then(() => true)])
  const suspect = await untilAborted(endedFirst, signal)
    .catch(() => untilAborted(endedFirst, AbortSignal.timeout(LAST_WAIT_MS)))
    .catch(() => false)
  return suspect && (await recount(session)).openingTurn === undefined
}

/** Tells the goal that has moved from one that the person sets later, without storing its words. */
export const goalDigest = ({ objective }: Goal): string => hash('sha256', objective, 'base64url').slice(0, 12)

/** A subagent gets no reminders from dsh, so they stay. It never rejects, and says so if one failed to move. */
export async function moveReminders({ host, session }: Source, link: SessionLink): Promise<Bilingual | undefined> {
  if (link.subagent) return undefined
  return host.successors.moveReminders(session.id, link.sessionId).then(
    () => undefined,
    (error: unknown) => because(error, (t) => t.outcome.remindersStayed),
  )
}

/** Hides a successor that never got its brief. The next attempt fills it rather than make another. */
export async function release(source: Source, successorId: string): Promise<void> {
  await source.host.successors.withdraw(successorId).catch(source.host.fault)
  await source.apply({ kind: 'successor-released', spareId: successorId })
}

/** A successor is called by the old session's title, and by its own number in the chain. */
const NUMBERED = /^(?<name>.*?) ?\((?<number>\d{1,6})\)$/

/** It counts every branch, so that no two successors of a chain get the same number. */
function* sizeOfChain(links: HandoffLinks, sessionId: string): Pausable<number> {
  let size = 0
  for (const _ of linkedTo(sessionId, links)) {
    size++
    yield
  }
  return size
}

function withinBytes(text: string, bytes: number): string {
  if (Buffer.byteLength(text) <= bytes) return text
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(bytes - Buffer.byteLength('…')))
  return `${text.slice(0, read)}…`
}

/** Notifications show the title, so it holds no secret whatever `redactSecrets` says. */
export async function successorTitle({ host, config, session, agent }: LoadedSource): Promise<string> {
  const prefix = `${oneLine(config.handoff.labelPrefix, 200)}: `
  const size = await runInSlices(sizeOfChain(host.run.links, session.id))
  const { clean } = await host.secrets.of(session)
  // dsh gives no title to a session that began with `/goal`.
  const title = (await cleanTitleOf(host, session)) || oneLine(await clean(agent.goal()?.objective ?? session.id), 200)
  const own = title.startsWith(prefix) ? title.slice(prefix.length) : title
  // A number that the person wrote, as in `Budget (2024)`, is part of the name.
  const { name = own, number = 0 } = (own !== title && NUMBERED.exec(own)?.groups) || {}
  const end = ` (${Math.max(size, Number(number)) + 1})`
  // dsh would cut the number off a title that is too long.
  return withinBytes((prefix + name).trimEnd(), MAX_TITLE_BYTES - end.length) + end
}
