/** The bundle's one way to the secrets of a session. The entry hands it to each subsystem as the port `secrets`. */
import type { HandoffLinks, Listed } from '../ports/catalog.ts'
import type { Host } from '../ports/host.ts'
import type { Session } from '../ports/session.ts'
import { Queue } from '../queue.ts'
import { runInSlices } from '../slices.ts'
import { Findings } from './findings.ts'
import { type Secrets, secretsFrom } from './secrets.ts'

export interface SecretSearch {
  /** Texts that are in no log, such as a draft's notes. What they label is remembered with the session. */
  extra?: readonly string[]
  /** Logs of the chain that the caller has open, so that they are not read from the disk again. */
  opened?: readonly (Session | undefined)[]
  /** A stored log that has another revision here than at its last search is read again. */
  listed?: Listed
  signal?: AbortSignal | undefined
}

export interface Redactor {
  /**
   * Knows each value that is labelled in the session's log or in one that is linked to it: by handoffs, or as the
   * source of a fork or the parent of a subagent. It searches what is new in those logs, with pauses, so ask only when
   * a text is about to be shown, stored or sent. A linked log that cannot be read is left out, and tried again the
   * next time. Calls may overlap. Given an id, it opens the log only if it has to, and rejects if it cannot.
   */
  of(session: Session | string, search?: SecretSearch): Promise<Secrets>
}

export interface SecretPorts {
  readonly secrets: Redactor
}

type Ports = Pick<Host, 'liveSession' | 'readOnce'>

/** How far the search of one log has come. */
class Searched extends Findings {
  labelsEnd = 0
  namesEnd = 0
  /** How many values there were when the log was last searched for names. A new one means starting over. */
  valuesSought = 0
  /** The ids of the linked sessions. They are kept only for a stored log, which cannot change until dsh loads it. */
  storedLinks: string[] | undefined
  revision: string | undefined
  /** Calls that overlap take turns, so that none repeats another's work. */
  readonly searches = new Queue()
}

/** Remembers what the logs have shown for as long as the bundle is loaded. After a restart it is found again. */
export class SecretMemory {
  /** By id, because each read of a stored session is a new object. */
  readonly #searched = new Map<string, Searched>()

  redactor(host: Ports, links: HandoffLinks): Redactor {
    return { of: (session, search = {}) => this.#secretsOf(host, links, session, search) }
  }

  #of(id: string): Searched {
    const searched = this.#searched.get(id) ?? new Searched()
    this.#searched.set(id, searched)
    return searched
  }

  async #secretsOf(host: Ports, links: HandoffLinks, whose: Session | string, search: SecretSearch): Promise<Secrets> {
    const { extra = [], opened = [], listed, signal } = search
    const [ownId, session] = typeof whose === 'string' ? [whose] : [whose.id, whose]
    let ownLog: Session | undefined
    await runInSlices(this.#of(ownId).readLabels(extra), signal)
    const found: Searched[] = []
    const ids = new Set([ownId])
    for (const id of ids) {
      const searched = this.#of(id)
      found.push(searched)
      const live = host.liveSession(id)
      const revision = listed ? listed.get(id)?.revision : searched.revision
      if (id !== session?.id && !live && searched.storedLinks && revision === searched.revision) {
        for (const linked of searched.storedLinks) ids.add(linked)
        continue
      }
      const log =
        [session, live, ...opened].find((open) => open?.id === id) ?? (await host.readOnce(id).catch(() => undefined))
      const origin = log?.parentId ?? log?.forkOf?.sessionId
      const linked = [origin, links.predecessorOf(id), ...links.successorsOf(id)].filter((one) => one !== undefined)
      for (const one of linked) ids.add(one)
      if (!log && id === ownId) throw new Error(`The log of ${id} cannot be read.`)
      if (!log) continue
      await searched.searches.add(() => readLabels(searched, log, signal))
      if (id === ownId) ownLog = log
      else await searched.searches.add(() => readNames(searched, log, found, signal))
      searched.storedLinks = live ? undefined : linked
      searched.revision = revision
    }
    const own = this.#of(ownId)
    if (ownLog) await own.searches.add(() => readNames(own, ownLog, found, signal))
    return secretsFrom(found)
  }
}

async function readLabels(searched: Searched, log: Session, signal: AbortSignal | undefined): Promise<void> {
  const { texts, end } = await log.textsFrom(searched.labelsEnd, signal)
  await runInSlices(searched.readLabels(texts), signal)
  searched.labelsEnd = end
}

async function readNames(searched: Searched, log: Session, found: Findings[], signal?: AbortSignal): Promise<void> {
  const count = found.reduce((sum, { values }) => sum + values.size, 0)
  const { texts, end } = await log.textsFrom(count > searched.valuesSought ? 0 : searched.namesEnd, signal)
  const values = found.map((findings) => findings.values)
  await runInSlices(searched.readNames(texts, values), signal)
  searched.namesEnd = end
  searched.valuesSought = Math.max(count, searched.valuesSought)
}
