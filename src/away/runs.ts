/**
 * The runs that are away in this dsh. Each has its record, and a marker file for as long as it is in force, so that a boot
 * reads no record of a run that is over. A dsh takes a run only once it has loaded the session that has the work, which
 * dsh allows one process at a time.
 */
import { orNothing } from '../shared/health.ts'
import { asText, parseObject } from '../shared/json.ts'
import { Pending } from '../shared/pending.ts'
import type { Session } from '../shared/ports/session.ts'
import { chainUpTo, currentOf } from '../shared/run/chain.ts'
import type { RunHost } from '../shared/run/index.ts'
import type { AwayEntry, AwayHappening, AwayRecord } from '../shared/wire.ts'

const MARKERS = ['pacer', 'away', 'in-force']
const MAX_ENTRIES = 200

const asksNothing = ({ kind }: AwayEntry): boolean => kind !== 'withdrawn' && kind !== 'choice'

function repeats(last: AwayEntry, entry: AwayEntry): boolean {
  const what = (one: AwayEntry): string =>
    JSON.stringify({ ...one, at: 0, lastAt: 0, count: 0, ...(one.kind === 'outage' && { message: '' }) })
  return what(last) === what(entry)
}

export class AwayRun {
  record: AwayRecord
  /** The `--until` command as it was typed. It may hold a secret, so only the marker has it. */
  command: string | undefined
  /** dsh has restarted, and no turn has begun since. */
  isResuming = false
  /** The end of the turn after which the check last ran. */
  checkedAfter: object | undefined
  readonly #runs: Runs
  /** Aborts when the run ends. */
  readonly over = new AbortController()

  constructor(runs: Runs, record: AwayRecord, command: string | undefined) {
    this.#runs = runs
    this.record = record
    this.command = command
  }

  /** Whether we keep it going now. */
  get isDriven(): boolean {
    const { hasBegun, stop, ended } = this.record
    return hasBegun === true && !stop && !ended
  }

  /** The time that the run may last by the clock has passed. */
  get isOutOfTime(): boolean {
    return Date.now() >= this.record.deadline
  }

  /** It holds at once. The promise says whether it reached the disk, and never rejects. */
  change(changes: Partial<AwayRecord>): Promise<boolean> {
    this.record = { ...this.record, ...changes }
    return this.#runs.store(this.record)
  }

  /** Adds to the timeline, and makes any other changes in the same write. */
  note(sessionId: string, happening: AwayHappening, changes: Partial<AwayRecord> = {}): Promise<boolean> {
    const timeline = [...this.record.timeline]
    const [last, at] = [timeline.at(-1), Date.now()]
    const entry = { ...happening, sessionId, at, lastAt: at, count: 1 }
    if (last && repeats(last, entry)) timeline.splice(-1, 1, { ...entry, at: last.at, count: last.count + 1 })
    else timeline.push(entry)
    const isFull = timeline.length > MAX_ENTRIES
    if (isFull) timeline.splice(Math.max(0, timeline.slice(0, -1).findIndex(asksNothing)), 1)
    return this.change({ ...changes, timeline, dropped: this.record.dropped + Number(isFull) })
  }
}

export class Runs {
  /** Called when this dsh has taken a run. */
  onTake: (() => void) | undefined
  /** What a headless run and an unload wait for. */
  readonly work: Pending
  readonly #host: RunHost
  /** By the id of the session in which each was switched on. */
  readonly #taken = new Map<string, AwayRun>()

  constructor(host: RunHost) {
    this.#host = host
    this.work = new Pending(host)
  }

  /** The run in force that covers the session: its own, a predecessor's, or that of the agent for which it works. */
  of(session: Session): AwayRun | undefined {
    if (this.#taken.size === 0) return undefined
    const parent = session.parentId === undefined ? undefined : this.#host.liveSession(session.parentId)
    const ids = chainUpTo(session.id, this.#host.run.links)
    return ids.map((id) => this.#taken.get(id)).find(Boolean) ?? (parent && this.of(parent))
  }

  /** The same, but only for the one session that has the run's work. */
  ledBy(session: Session): AwayRun | undefined {
    const run = this.of(session)
    const { run: model } = this.#host
    return run && !model.isDelegate(session) && model.links.successorsOf(session.id).length === 0 ? run : undefined
  }

  /** The runs in force that this dsh has not taken, each with the session that has its work. */
  untaken(): { id: string; currentId: string }[] {
    const ids = this.#host.files.list(MARKERS).flatMap((name) => /^(.+)\.json$/.exec(name)?.[1] ?? [])
    return ids
      .filter((id) => !this.#taken.has(id))
      .map((id) => ({ id, currentId: currentOf(id, this.#host.run.links) }))
  }

  /** Reads such a run without taking it. A damaged file is reported, and its run left alone. */
  read(id: string): AwayRun | undefined {
    return orNothing(this.#host, () => {
      const record = this.#host.run.away.of(id)
      const marker = this.#host.files.read([...MARKERS, `${id}.json`])
      if (record?.sessionId !== id || record.ended || marker === undefined) return void this.#unmark(id)
      const command = asText(parseObject(marker).until) || undefined
      if (record.until && !command) throw new Error(`${this.#host.files.locate([...MARKERS, `${id}.json`])} is damaged`)
      return new AwayRun(this, record, command)
    })
  }

  take(run: AwayRun): void {
    this.#taken.set(run.record.sessionId, run)
    this.onTake?.()
  }

  /** Takes the run and stores it. It rejects if a restart would not find it. */
  async begin(run: AwayRun): Promise<void> {
    const { record, command } = run
    this.take(run)
    await this.#host.run.away.write(record)
    await this.#host.files.write([...MARKERS, `${record.sessionId}.json`], JSON.stringify({ until: command }))
  }

  end(run: AwayRun, by: NonNullable<AwayRecord['ended']>['by']): Promise<boolean> {
    const { sessionId } = run.record
    this.#taken.delete(sessionId)
    run.over.abort()
    this.#unmark(sessionId)
    return run.change({ ended: { at: Date.now(), by }, wait: undefined })
  }

  store(record: AwayRecord): Promise<boolean> {
    return this.work.add(this.#host.run.away.write(record).then(() => true)).then(Boolean)
  }

  #unmark(id: string): void {
    void this.work.add(this.#host.files.remove([...MARKERS, `${id}.json`]))
  }
}
