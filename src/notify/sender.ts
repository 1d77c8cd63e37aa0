import { setTimeout as sleep } from 'node:timers/promises'
import { formatExactDuration } from '../shared/duration.ts'
import type { Language } from '../shared/language.ts'
import type { ProgramEnd, ProgramRun } from '../shared/ports/programs.ts'
import type { RunHost } from '../shared/run/index.ts'
import { redactText } from '../shared/secrets/secrets.ts'
import { keepEnd, oneLine } from '../shared/text.ts'
import type { Bilingual } from '../shared/wire.ts'
import { eventFor, type NotifyConfig } from './config.ts'
import { contentOf, type Subject } from './content.ts'
import type { Told } from './gatherer.ts'
import { TEXT } from './text/index.ts'

const SHOWN_OUTPUT_CHARS = 200
/** The pauses before each further try. The network may be why the run stopped, so the last ones are long. */
const PAUSES_MS = [3000, 30_000, 120_000, 600_000]
/** A headless run stays up for its tries. */
const HEADLESS_PAUSES_MS = [3000, 6000]

/** A reload takes less than this. An alert that was left for longer is old news. */
const RELOAD_MS = 60_000

type Send = (told: Told) => void

/** For each process, how to tell the latest load's sender who has taken over from it. */
const nameHeir = new WeakMap<object, (heir: Send) => void>()

/** Runs the command. Runs overlap, so one that hangs or fails holds up no other. */
export class Sender {
  /** The program without its arguments, which may hold a token and so are never shown. */
  readonly program: string
  readonly #host: RunHost
  readonly #config: NotifyConfig
  readonly #language: Language
  readonly #unloaded = new AbortController()
  readonly #heir = Promise.withResolvers<Send>()

  constructor(host: RunHost, config: NotifyConfig, language: Language) {
    this.#host = host
    this.#config = config
    this.#language = language
    this.program = config.command?.[0] ?? ''
  }

  /** Tries until the command succeeds, the tries are used up, or the wait that it tells of is over. */
  async send(told: Told): Promise<void> {
    const event = eventFor(this.#config, told)
    if (!event) return
    const isHeadless = this.#host.headless.isRunning()
    const pauses = [...(isHeadless ? HEADLESS_PAUSES_MS : PAUSES_MS)]
    const run = await this.#runFor({ ...told, event })
    while (told.isOpen?.() ?? true) {
      const failure = (await this.#failureOf(await this.#host.runProgram(run)))?.[this.#language]
      if (!failure) return
      this.#host.fault(failure)
      const pauseMs = pauses.shift()
      if (pauseMs === undefined) return isHeadless ? this.#host.say(`notify.command: ${failure}`) : undefined
      const { signal } = this.#unloaded
      await sleep(pauseMs, undefined, { ref: isHeadless, signal }).catch(() => undefined)
      if (signal.aborted) return this.#leave(told)
    }
  }

  /** Passes an alert on to the next load. No timer runs for it meanwhile. */
  #leave(told: Told): void {
    const at = Date.now()
    void this.#heir.promise.then((send) => Date.now() - at < RELOAD_MS && send(told))
  }

  /** `send` gets each alert that the load before fails to send, so a command that was just mended gets it. It must not throw. */
  inherit(send: Send): void {
    // A slow command can outlast this load too, whose command is then no longer the one in force.
    nameHeir.get(this.#host.process)?.((told) => (this.#unloaded.signal.aborted ? this.#leave(told) : send(told)))
    nameHeir.set(this.#host.process, this.#heir.resolve)
  }

  /** Ends the pauses. A command that is running goes on by itself. */
  stop(): void {
    this.#unloaded.abort()
  }

  /** Runs the command once, whatever `notify.on` says. Gives the reason if that failed. */
  async sendTest(sessionId: string): Promise<Bilingual | undefined> {
    const run = await this.#runFor({ event: 'test', sessionId, others: [], text: TEXT.both((t) => t.alert.test) })
    return this.#failureOf(await this.#host.runProgram(run))
  }

  async #runFor(subject: Subject): Promise<ProgramRun> {
    const { event, sessionId, others } = subject
    const { command: argv = [], timeoutMs } = this.#config
    const content = await contentOf(this.#host, subject)
    const [title, text] = [content.title[this.#language], content.text[this.#language]]
    const stdin = `${JSON.stringify({ event, sessionId, ...(others.length > 0 && { others }), title, text })}\n`
    return { argv, stdin, env: { PACER_TITLE: title, PACER_TEXT: text }, timeoutMs }
  }

  async #failureOf(end: ProgramEnd): Promise<Bilingual | undefined> {
    const { program } = this
    if (end.kind === 'not-started') return TEXT.both((t) => t.status.notStarted(program, end.cause))
    if (end.kind === 'timed-out')
      return TEXT.both((t) => t.status.timedOut(program, formatExactDuration(this.#config.timeoutMs)))
    if (end.code === 0) return undefined
    const output = keepEnd(oneLine(await redactText(end.output), Infinity), SHOWN_OUTPUT_CHARS)
    return TEXT.both((t) => t.status.failed(program, end.code, output))
  }
}
