/** Keeps each session's unlogged time in a small file. A session that has none gets no file. */
import Schema from '@deepseek-ai/schemastery'
import type { Host } from '../../ports/host.ts'
import type { Session } from '../../ports/session.ts'
import { SessionFiles } from '../../session-files.ts'
import { causeOf } from '../../text.ts'
import { storedKind, VERSION } from '../stored.ts'
import { TEXT } from '../text/index.ts'
import { type Interval, UnloggedTime } from './unlogged-time.ts'

const FOLDER = ['pacer', 'unlogged-time']

const STORED = storedKind<Record<'sleeps' | 'reviews' | 'shutdowns', Interval[]>>(FOLDER, () => {
  const time = Schema.natural().required()
  const intervals = Schema.array(Schema.tuple([time, time])).required()
  return { sleeps: intervals, reviews: intervals, shutdowns: intervals }
})

export class UnloggedStore {
  readonly #host: Pick<Host, 'files' | 'limit'>
  readonly #loaded = new WeakMap<Session, UnloggedTime>()
  /** Sessions whose file could not be read. It is left as it is. */
  readonly #unreadable = new WeakSet<Session>()
  readonly files: SessionFiles

  constructor(host: Pick<Host, 'files' | 'limit' | 'fault'>) {
    this.#host = host
    this.files = new SessionFiles(host, {
      folder: FOLDER,
      problem: (cause) => TEXT.both((t) => t.unlogged.unwritten(cause)),
      contentOf: (session) => {
        const { sleeps, reviews, shutdowns } = this.of(session)
        const ended = reviews.list.filter(([, to]) => to !== Infinity)
        return { version: VERSION, sleeps: sleeps.list, reviews: ended, shutdowns }
      },
    })
  }

  /** The same object for as long as the session is loaded. It never throws: a bad file is reported, and reads as empty. */
  of(session: Session): UnloggedTime {
    let time = this.#loaded.get(session)
    if (!time) this.#loaded.set(session, (time = this.#read(session)))
    return time
  }

  /** Like `of`, for a caller that adds to it at once. */
  change(session: Session): UnloggedTime {
    const time = this.of(session)
    if (!this.#unreadable.has(session)) this.files.touch(session)
    return time
  }

  #read(session: Session): UnloggedTime {
    const { id, forkOf } = session
    try {
      const own = STORED.read(this.#host.files, id)
      const source = own || !forkOf ? undefined : STORED.read(this.#host.files, forkOf.sessionId)
      if (!source) return new UnloggedTime(own?.sleeps, own?.reviews, own?.shutdowns)
      // A fork takes over what its source had recorded by then, and keeps a copy for its own forks.
      this.files.touch(session)
      const untilFork = (list: Interval[]): Interval[] => list.filter(([, to]) => to <= (forkOf?.time ?? 0))
      return new UnloggedTime(untilFork(source.sleeps), untilFork(source.reviews), untilFork(source.shutdowns))
    } catch (error) {
      this.#unreadable.add(session)
      const why = TEXT.both((t) => t.unlogged.unread(causeOf(error)))
      this.#host.limit('unlogged-read', why)
      return new UnloggedTime()
    }
  }
}
