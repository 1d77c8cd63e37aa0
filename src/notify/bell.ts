/** What the browser's bell is told. A page holds one request open, since a hidden tab's timers may not run for a minute. */
import { randomUUID } from 'node:crypto'
import { LongPoll } from '../shared/long-poll.ts'
import type { RunHost } from '../shared/run/index.ts'
import type { BellNote, Endpoints, SessionLink } from '../shared/wire.ts'
import { contentOf } from './content.ts'
import type { Told } from './gatherer.ts'

const MAX_NOTES = 50
/** A page that is being reloaded still counts as listening for this long. */
const GAP_MS = 10_000

interface Board {
  notes: {
    key: string
    at: number
    link: SessionLink
    told: Told
    content?: Promise<Pick<BellNote, 'title' | 'text'>>
  }[]
  poll: LongPoll
  askedAt: number
}

/** It outlives a reload, during which a page cannot ask. */
const boards = new WeakMap<object, Board>()

/** Keeps the latest notifications. No log is read for one until a page asks for it. */
export class Bell {
  readonly #host: RunHost
  readonly #board: Board

  constructor(host: RunHost) {
    this.#host = host
    this.#board = boards.get(host.process) ?? { notes: [], poll: new LongPoll(), askedAt: -Infinity }
    boards.set(host.process, this.#board)
    host.onUnload(async () => this.changed())
  }

  get isHeard(): boolean {
    return this.#board.poll.isHeld || Date.now() - this.#board.askedAt < GAP_MS
  }

  add(told: Told): void {
    const link = this.#host.agentOf({ id: told.sessionId })?.link() ??
      this.#host.run.links.handoverTo(told.sessionId)?.link ?? { sessionId: told.sessionId, subagent: null }
    this.#board.notes = [...this.#board.notes, { key: randomUUID(), at: Date.now(), link, told }].slice(-MAX_NOTES)
    this.changed()
  }

  /** Answers the requests that are held. Call it when a wait that was told is over. */
  changed(): void {
    this.#board.poll.answer()
  }

  /** Gives the open waits, and what else has happened since the page began to listen. It waits while those are the `known` ones. */
  async listen({ listenedMs, known }: Endpoints['alerts'][0]): Promise<BellNote[]> {
    const [host, board] = [this.#host, this.#board]
    const since = Date.now() - listenedMs - GAP_MS
    const due = (): Board['notes'] => board.notes.filter(({ at, told }) => told.isOpen?.() ?? at >= since)
    const keys = due().map(({ key }) => key)
    if (keys.join() === known.join()) await board.poll.news()
    board.askedAt = Date.now()
    return Promise.all(
      due().map(async (note) => {
        const { key, link, told } = note
        const content = await (note.content ??= contentOf(host, told))
        return { key, link, isWait: told.isOpen !== undefined, isOfSeveral: told.others.length > 0, ...content }
      }),
    )
  }
}
