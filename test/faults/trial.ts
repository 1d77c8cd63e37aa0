/** A real `dsh web` under a fault, with a record of what the person has done in it. */
import { join } from 'node:path'
import { POLICY_DECISION_MS } from '../../src/shared/log/events.ts'
import { textOf } from '../rig/events.ts'
import { Host, type HostOptions } from '../rig/host.ts'
import type { ModelRequest } from '../rig/mock-llm.ts'
import type { Reply } from '../rig/script.ts'
import type { Session, SessionEvent } from '../rig/session.ts'
import type { Census } from './inside/witness.ts'
import { type JobKind, nextStep, promptFor, THRESHOLD_TOKENS } from './jobs.ts'

export interface Job {
  id: number
  kind: JobKind
  sessionId: string
  /** Its turn was seen to complete. */
  done: boolean
}

export interface Setup {
  /** Laid over the settings that make every job cause its message. */
  introspect?: object
  approval?: object
  summary?: object
  notify?: object
  away?: object
  /** More fields for the bundle's row, and more rows. */
  row?: object
  rows?: object[]
}

export const BRIEF = /^Brief from (\S+) after turn (\d+), (\w+)/
export const HANDOFF = { promptTemplate: 'Brief from {{sessionId}} after turn {{turn}}, {{reason}}' }

/** A patch row that mounts one of the plugins in `inside/`. */
export const companion = (id: string, config = {}): object => ({
  insert: [{ id, name: new URL(`inside/${id}.ts`, import.meta.url).href, config }],
})

/** Each trial has a dsh of its own, which keeps about one core busy. */
const AT_ONCE = 2
let running = 0
const waiting: (() => void)[] = []

/** Runs `work` once fewer than `AT_ONCE` others are running, in the order of the calls. */
async function whenFree<T>(work: () => Promise<T>): Promise<T> {
  if (running < AT_ONCE) running++
  else await new Promise<void>((resolve) => waiting.push(resolve))
  try {
    return await work()
  } finally {
    const next = waiting.shift()
    if (next) next()
    else running--
  }
}

export class Trial {
  readonly host: Host
  readonly jobs: Job[] = []
  /** By session id, the models that do something other than jobs. */
  readonly models = new Map<string | undefined, (request: ModelRequest) => Promise<Reply>>()
  setup: Setup = {}

  private constructor(host: Host) {
    this.host = host
    host.llm.fallback = (request) => (this.models.get(request.sessionId) ?? nextStep)(request)
    this.configure({})
  }

  /** Waits its turn, and does not boot. The home has spaces and Chinese in its path, and is deleted afterwards. */
  static run<T>(options: HostOptions, body: (trial: Trial) => Promise<T>): Promise<T> {
    return whenFree(async () => {
      const host = await Host.create({ homeName: '我的 dsh 主目录', ...options })
      try {
        return await body(new Trial(host))
      } finally {
        await host.dispose()
      }
    })
  }

  /** Writes the patch file. A running host reloads the bundle by itself, a little later. */
  configure(setup: Setup): void {
    this.setup = setup
    const config = {
      locale: 'en-US',
      introspect: { minOverrunMs: 0, ...setup.introspect },
      approval: { fixedMs: POLICY_DECISION_MS, ...setup.approval },
      summary: { thresholdTokens: THRESHOLD_TOKENS, carryOver: true, handoff: HANDOFF, ...setup.summary },
      notify: setup.notify,
      away: setup.away,
    }
    this.host.setPatch([companion('witness'), ...(setup.rows ?? []), { id: 'pacer', config, ...setup.row }])
  }

  /** Plays one turn for each kind, and throws unless it completes. */
  async work(session: Session, ...kinds: JobKind[]): Promise<void> {
    for (const kind of kinds) {
      const job = { id: this.jobs.length + 1, kind, sessionId: session.id, done: false }
      const text = promptFor(kind, job.id)
      this.jobs.push(job)
      const seq = session.live().at(-1)?.seq ?? -1
      await session.send(text)
      const { data } = await this.#attend(session, text)
      const reason = data.reason as { kind: string }
      if (reason.kind !== 'completed') throw new Error(`"${text}" ended with ${JSON.stringify(reason)}`)
      job.done = true
      if (kind === 'delegate') await this.#awaitSubagent(session, seq)
    }
  }

  /** A subagent always runs in the background, and its parent then reads its result in a step of its own. */
  async #awaitSubagent(session: Session, after: number): Promise<void> {
    const where = ({ data }: SessionEvent) => (data.source as { kind: string }).kind === 'subagent-settled'
    const notice = await session.waitFor('user/message', { after, where })
    await session.waitFor('turn/end', { after: notice.seq })
  }

  /** Allows every approval until the prompt's turn ends. After a crash, an earlier prompt may run first. */
  async #attend(session: Session, prompt: string): Promise<SessionEvent> {
    const end = (): SessionEvent | undefined => {
      const events = session.live()
      const at = events.findIndex((event) => event.type === 'user/message' && textOf(event) === prompt)
      return at < 0 ? undefined : events.slice(at).find(({ type }) => type === 'turn/end')
    }
    return this.host.until(async () => {
      if (session.openApproval()) await session.answer('allow', POLICY_DECISION_MS + 20)
      return end()
    }, `the end of "${prompt}"`)
  }

  /** Crosses the threshold, and waits for the pass that this starts. Returns how the pass ended. */
  async cross(session: Session): Promise<string> {
    const since = Date.now()
    await this.work(session, 'cross')
    return this.host.until(async () => {
      const { pass, last } = await this.host.ask('handoff', { sessionId: session.id })
      return !pass && last && last.at >= since && last.text.en
    }, 'the handoff')
  }

  async pacer(session: Session): Promise<string> {
    return (await session.command('/pacer details'))?.text ?? ''
  }

  archiveOf({ id }: Session): string {
    return join(this.host.profileDir, 'time-introspect', `${id}.json`)
  }

  recordOf({ id }: Session): string {
    return join(this.host.profileDir, 'pacer', 'handoffs', `${id}.json`)
  }

  /** Without a garbage collection, which is slow, `parts` and `closedSessions` may count what is already free. */
  async census({ collect = true } = {}): Promise<Census> {
    const census = await this.host.api.channel<Census>('witness', 'census', { collect })
    // Each load sets one long timer, to prune the saved rows. It counts only if it outlives that load.
    const isLoaded = census.listeners.length > 0
    return {
      ...census,
      timers: census.timers.filter((timer) => !(isLoaded && timer.startsWith('once at new RunLister '))),
    }
  }
}
