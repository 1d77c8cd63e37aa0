/** A run that is away, whose scripted agent brings it to one moment and holds it there until it is released. */
import assert from 'node:assert/strict'
import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { ModelRequest } from '../../rig/mock-llm.ts'
import type { Reply } from '../../rig/script.ts'
import type { Session } from '../../rig/session.ts'
import { bash, ESCALATE, NO_CREDIT, todos } from '../jobs.ts'
import { ofType } from '../log.ts'
import { processesWith } from '../processes.ts'
import type { Trial } from '../trial.ts'

/** `asking` is the wait for an approval, and `withdrawn` the time from its withdrawal to the agent's next step. */
export const MOMENTS = ['outage', 'no-credit', 'nudge', 'withdrawn', 'check', 'asking'] as const
export type Moment = (typeof MOMENTS)[number]

export const LIMIT_TOKENS = 100_000

/** One such reply is inside the limit, and two are more than 10% over it. */
const COSTLY = { usage: { input: 60_000 } }

const FAILURES: Partial<Record<Moment, Reply>> = {
  outage: { status: 503, message: 'Service unavailable' },
  'no-credit': NO_CREDIT,
}

export class Night {
  readonly session: Session
  readonly moment: Moment
  /** At `limit`, the agent goes on to use tokens that pass the limit only together with those from before the fault. */
  readonly ending: 'finished' | 'limit'
  /** When the run's clock time is up, as it was set. */
  deadline = NaN
  /** The processes of a check that outlived the fault. */
  leftBehind: string[] = []
  /** How many requests have been failed or held at the moment. */
  #arrivals = 0
  readonly #released = Promise.withResolvers<void>()
  readonly #trial: Trial

  constructor(trial: Trial, session: Session, moment: Moment, ending: Night['ending']) {
    this.#trial = trial
    this.session = session
    this.moment = moment
    this.ending = ending
  }

  /** Whether the run has made this file of its own in the workspace. */
  has(file: 'hold' | 'busy' | 'done' | 'granted'): boolean {
    return existsSync(this.#path(file))
  }

  checkProcesses(): string[] {
    return processesWith(`test -f done-${this.session.id}`)
  }

  /** Goes away and gives the task. */
  async begin(): Promise<void> {
    const { session, moment } = this
    const until = `${moment === 'check' ? `${this.#waitForRelease}; ` : ''}test -f done-${session.id}`
    assert.match((await session.command(`/away ${LIMIT_TOKENS} tokens --until ${until}`))?.text ?? '', /^Away, with/)
    this.deadline = (await this.#trial.host.ask('away', { sessionId: session.id })).record?.deadline ?? NaN
    writeFileSync(this.#path('hold'), '')
    this.#trial.models.set(session.id, (request) => this.#reply(request))
    await session.send('Port the printer')
  }

  /** The first sign that the moment is near. What it leads to may not be on disk yet. */
  isNear(): boolean {
    const has = (type: string) => ofType(this.session.live(), type).length > 0
    if (this.moment === 'nudge' || this.moment === 'check') return has('turn/end')
    if (this.moment === 'asking') return has('approval/asked')
    return this.moment === 'withdrawn' ? has('approval/decided') : this.#arrivals > 0
  }

  /** The run is at its moment, and stays there. */
  async isHeld(): Promise<boolean> {
    if (this.moment === 'asking') return this.session.openApproval() !== undefined
    if (this.moment === 'withdrawn' || this.moment === 'check') return this.has('busy')
    if (this.moment === 'nudge') return this.#arrivals > 0
    return Boolean((await this.#trial.host.ask('away', { sessionId: this.session.id })).record?.wait)
  }

  release(): void {
    rmSync(this.#path('hold'), { force: true })
    this.#released.resolve()
  }

  #path(file: string): string {
    return join(this.#trial.host.workspace, `${file}-${this.session.id}`)
  }

  /** It ends with the workspace too, so a failed trial leaves no process. */
  get #waitForRelease(): string {
    const { id } = this.session
    return `while test -f hold-${id}; do touch busy-${id}; sleep 0.3; done`
  }

  /** The replies that lead from the first to the moment. */
  #approach(): Reply[] {
    const escalated = bash(`touch granted-${this.session.id}`, ESCALATE)
    const thenWaiting = { tools: [escalated, bash(this.#waitForRelease)].flatMap(({ tools = [] }) => tools) }
    return {
      outage: [],
      'no-credit': [],
      nudge: [{ text: 'Shall I go on?' }],
      asking: [escalated],
      withdrawn: [thenWaiting],
      check: [todos('completed'), { text: 'Done.' }],
    }[this.moment]
  }

  /** The next step is read off the request, so the agent follows whatever the log has kept. */
  async #reply({ body }: ModelRequest): Promise<Reply> {
    const before = [{ ...todos('pending'), ...COSTLY }, ...this.#approach()]
    const work = { ...bash(`touch done-${this.session.id}`), ...(this.ending === 'limit' && COSTLY) }
    const taken = body.messages.filter(({ role }) => role === 'assistant').length
    if (taken === before.length && this.has('hold')) {
      this.#arrivals++
      const failure = FAILURES[this.moment]
      if (failure) return failure
      await this.#released.promise
    }
    return [...before, work, todos('completed')][taken] ?? { text: 'Done.' }
  }
}
