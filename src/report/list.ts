/** The rows of the Runs page. */
import { parseObject } from '../shared/json.ts'
import { Pending } from '../shared/pending.ts'
import { currentOf, ownerOf } from '../shared/run/chain.ts'
import type { Listed, ListedSession } from '../shared/ports/catalog.ts'
import type { RunHost } from '../shared/run/index.ts'
import { cleanCaptionOf } from '../shared/secrets/title.ts'
import { type Pausable, runInSlices } from '../shared/slices.ts'
import { oneLine } from '../shared/text.ts'
import { LISTED_DAYS, type RunList, type RunRow } from '../shared/wire.ts'
import type { Reading, RunReader } from './reader.ts'

const LISTED_MS = LISTED_DAYS * 86_400_000

/** A request reads new runs for this long for each that is known, so the first answer is quick and later ones grow. */
const PAGE_MS = { perRow: 25, max: 1000 }

/** A working run's figures are read again after this many times the time that their last reading took. */
const REST_FACTOR = 20

/** While older runs are being read, one request after another, the sessions are listed again only this often. */
const SURVEY_HOLDS_MS = 2000

const MAX_TITLE_CHARS = 100

/** The rows of runs that dsh has not loaded. One long log takes as long to read as the list of all sessions. */
const SAVED_ROWS = ['pacer', 'runs.json']

/** So long after the start, when dsh has booted, the file loses the rows that the page would no longer show. */
const PRUNE_AFTER_MS = 60_000

const ORDER = { 'needs-you': 0, stopped: 1, working: 2, finished: 3 }
const NO_GOING_ON = new Set(['approval', 'question', 'limit', 'clock', 'archived', 'log-missing'])

interface Kept {
  /** It changes whenever the row may have. */
  version: string
  /** Undefined for a session that has had no turn. */
  row: RunRow | undefined
  restsUntil: number
  /** Every log of the run could be read. */
  isSound: boolean
  /** None of its sessions is loaded, so its version holds in another dsh too. */
  isStored: boolean
}

interface Survey {
  at: number
  listed: Listed
  runs: Map<string, ListedSession[]>
  kept: Map<string, Kept>
  /** How many of the runs the last answer left unread. */
  unread: number
}

export class RunLister {
  readonly #host: RunHost
  readonly #reader: RunReader
  readonly #edition: string
  readonly #saving: Pending
  /** That of the last answer. */
  #last: Survey | undefined

  constructor(host: RunHost, reader: RunReader, edition: string) {
    this.#edition = edition
    this.#host = host
    this.#reader = reader
    this.#saving = new Pending(host)
    const timer = setTimeout(() => void this.#saving.add(this.#prune()), PRUNE_AFTER_MS).unref()
    host.onUnload(async () => {
      clearTimeout(timer)
      await this.#saving.done()
    })
  }

  /** Gives the rows that are known, and reads more for a short while, newest first. A stored log is read once. */
  async list(): Promise<RunList> {
    const last = this.#last
    const readsOn = last && last.unread > 0 && Date.now() - last.at < SURVEY_HOLDS_MS
    const survey = readsOn ? last : await this.#survey()
    const { at, listed, runs, kept } = (this.#last = survey)
    // Saved rows do not wait for a stored log.
    const hasRows = !last && [...kept.values()].some(({ row }) => row)
    const pageMs = hasRows ? 0 : Math.min(PAGE_MS.max, PAGE_MS.perRow * (1 + kept.size))
    const rows: RunRow[] = []
    let [readMs, unread] = [0, 0]
    for (const [id, members] of runs) {
      const before = kept.get(id)
      const isStored = members.every(({ revision }) => revision !== undefined)
      if (!before && readMs >= Math.max(pageMs, isStored ? 0 : PAGE_MS.perRow)) {
        unread++
        continue
      }
      const start = performance.now()
      const version = before?.isStored ? before.version : this.#versionOf(id, members)
      const { row, ...rest } = await this.#rowOf(id, version, before, listed)
      kept.set(id, { ...rest, row, isStored })
      if (!before) readMs += performance.now() - start
      if (row && (row.state === 'working' || row.canStop || row.since >= at - LISTED_MS)) rows.push(row)
    }
    survey.unread = unread
    // The page asks no further after a whole list, so that one must be current.
    if (readsOn && unread === 0) return this.list()
    this.#save(kept)
    return { rows: rows.toSorted((a, b) => ORDER[a.state] - ORDER[b.state] || b.since - a.since), unread, at }
  }

  async #prune(): Promise<void> {
    if (!this.#last && this.#host.files.read(SAVED_ROWS)) this.#save((await this.#survey()).kept)
  }

  /** Lists the runs, and forgets the rows of those that are gone or have changed. It reads no log. */
  async #survey(): Promise<Survey> {
    const at = Date.now()
    const listed = await this.#host.listSessions()
    const runs = await runInSlices(this.#runsSince(at - LISTED_MS, listed))
    const survey = { at, listed, runs, kept: this.#last?.kept ?? this.#readSaved(), unread: 0 }
    await runInSlices(this.#forgetOutdated(survey))
    return survey
  }

  *#forgetOutdated({ listed, runs, kept }: Survey): Pausable<void> {
    for (const [id, { version, isStored, isSound, row }] of kept) {
      const members = runs.get(id)
      const hasLostLog = isSound && row?.sessionIds.some((one) => !listed.has(one))
      if (!members || hasLostLog || (isStored && version !== this.#versionOf(id, members))) kept.delete(id)
      yield
    }
  }

  /** A file that is damaged or of another edition gives none, and the logs are read again. */
  #readSaved(): Map<string, Kept> {
    try {
      const { edition, rows } = parseObject(this.#host.files.read(SAVED_ROWS))
      return new Map(edition === this.#edition ? (rows as [string, Kept][]) : [])
    } catch {
      return new Map()
    }
  }

  /** No answer waits for it. Of two writes either may be the last, since each row's version says whether it still holds. */
  #save(kept: Map<string, Kept>): void {
    const { files } = this.#host
    const lasting = [...kept].filter(
      ([, { isStored, row, isSound }]) => isStored && isSound && row?.state !== 'working',
    )
    const rows = lasting.map(([id, one]) => [id, { ...one, restsUntil: 0 }])
    const text = JSON.stringify({ edition: this.#edition, rows })
    const write = async (): Promise<void> => {
      const saved = files.read(SAVED_ROWS)
      if (saved === undefined ? rows.length > 0 : saved !== text) await files.write(SAVED_ROWS, text)
    }
    void this.#saving.add(write())
  }

  /** A text that changes whenever the run's row may have. */
  #versionOf(id: string, members: ListedSession[]): string {
    const logs = members.map((member) => member.revision ?? this.#liveVersion(member.id))
    const away = this.#reader.awayOf(id)
    return JSON.stringify([logs, away && [away.stop?.at, away.ended?.at, this.#isAway(id)]])
  }

  /** The sessions that have changed since then, newest first, by the last session of their chain, unless that is archived. */
  *#runsSince(from: number, listed: Listed): Pausable<Map<string, ListedSession[]>> {
    const { links } = this.#host.run
    const recent = [...listed.values()].filter(({ changedAt }) => changedAt >= from)
    const runs = new Map<string, ListedSession[]>()
    for (const session of recent.toSorted((a, b) => b.changedAt - a.changedAt || 0)) {
      const id = currentOf(ownerOf(session.id, listed, links), links)
      if (!this.#host.isArchived(id)) runs.set(id, [...(runs.get(id) ?? []), session])
      yield
    }
    return runs
  }

  #liveVersion(id: string): unknown {
    const session = this.#host.liveSession(id)
    if (!session) return null
    const { cause, since } = this.#reader.statusOf(session)
    const { activeAt } = this.#host.run.turnsOf(session).counted
    return [cause, since, activeAt, this.#host.captionOf(session).title]
  }

  #isAway(id: string): boolean {
    const record = this.#host.run.away.areInForce ? this.#reader.awayOf(id) : undefined
    return record !== undefined && !record.ended
  }

  async #rowOf(id: string, version: string, kept: Kept | undefined, listed: Listed): Promise<Omit<Kept, 'isStored'>> {
    if (kept?.version === version && kept.row?.state !== 'working') return kept
    const live = kept?.row?.link && this.#host.liveSession(kept.row.link.sessionId)
    if (live && kept.row?.state === 'working' && performance.now() < kept.restsUntil) {
      const status = this.#reader.statusOf(live)
      if (status.state === 'working')
        return { ...kept, row: { ...kept.row, ...(await this.#reader.shown(status, live)) } }
    }
    const start = performance.now()
    let [row, isSound]: [RunRow | undefined, boolean] = [undefined, false]
    try {
      const reading = await this.#reader.read(id, undefined, listed)
      row = reading && (await this.#rowFrom(id, reading))
      isSound = !reading?.run.unreadLogs
    } catch (error) {
      this.#host.fault(error)
    }
    const end = performance.now()
    return { version, row, isSound, restsUntil: end + REST_FACTOR * (end - start) }
  }

  async #rowFrom(sessionId: string, { run, current, status, todos }: Reading): Promise<RunRow> {
    const [[first], { state, cause }] = [run.logs, status]
    return {
      ...status,
      canStop: state === 'working' || cause === 'approval' || cause === 'question',
      canGoOn: (state === 'stopped' || state === 'needs-you') && !NO_GOING_ON.has(cause),
      sessionId,
      title: first ? oneLine(await cleanCaptionOf(this.#host, first, run.logs), MAX_TITLE_CHARS) : '',
      link: current ? this.#host.captionOf(current).link : null,
      workspace: run.chain.sessions.at(0)?.session.workspace ?? null,
      sessionIds: run.chain.ids,
      todos: { done: todos.filter((todo) => todo.status === 'completed').length, total: todos.length },
      workedMs: run.workedMs,
      spend: run.spend,
      isAway: this.#isAway(sessionId),
    }
  }
}
