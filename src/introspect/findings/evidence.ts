/** Looks for patterns in the calls of one turn. `findings.ts` decides which of them are worth a sentence. */
import type { CallEnding } from '../../shared/log/content.ts'
import { onlyReads, onlyWaits, waitsForPerson } from '../../shared/log/tools.ts'
import { isBookkeeping, RecentCalls, requestOf } from '../../shared/run/progress.ts'
import type { CommandLabel } from '../../shared/shell/label.ts'
import { commandOf, subjectOf } from '../../shared/shell/subject.ts'
import type { Evidence } from '../../shared/wire.ts'
import type { CallSpan, JobSpan, StepSpan } from '../ledger/spans.ts'
import { addEvidence, evidenceOf } from './summary.ts'

const MIN_REPEATS = 3
const MIN_SERIAL_READS = 4
const MIN_SLOW_CALL_MS = 30_000
/** A command can have run this long before dsh logs its job. */
const JOB_START_MS = 1000
/** How many different calls are followed at once, which keeps the cost of a step constant. */
const MAX_FOLLOWED = 200

/** Durations and times of day, in which two reports of one failure differ. */
const TIMINGS = /\d{1,9}(?:\.\d+| ?m?s\b|:\d\d:\d\d)/g
/** A failure is told at the end of the output. */
const FAILURE_CHARS = 20_000

/** What a call was, in the terms that the patterns share. */
export interface DescribedCall {
  span: CallSpan
  /** Undefined for a tool that is not a shell. */
  command: CommandLabel | undefined
  /** The command's label, or else the tool's name. */
  label: string
  /** Like `label`, with every program that can have taken the time. */
  subject: string
  ending: CallEnding
  /** It ran and failed. A command that goes on in the background has not failed yet. */
  failed: boolean
  /** The part of its time that its `sleep` commands are known to have taken. */
  sleptMs: number
}

function sleptIn(command: CommandLabel | undefined, ms: number, ending: CallEnding): number {
  if (!command || ending === 'started-in-background') return 0
  const hasSlept = command.sleepsFirst || (ending === 'ok' && ms + JOB_START_MS >= command.sleepMs)
  return hasSlept ? Math.min(ms, command.sleepMs) : 0
}

export function describeCall(span: CallSpan): DescribedCall {
  const command = commandOf(span.call.name, span.call.args)
  const ending = span.result?.ending() ?? 'cut-off'
  const failed = span.ran && (ending === 'timed-out' || (span.jobFailed ?? ending === 'failed'))
  const sleptMs = sleptIn(command, span.ms, ending)
  const label = command?.isBrief && sleptMs * 2 > span.ms ? 'sleep' : subjectOf(span.call.name, command)
  return { span, command, label, subject: command?.fullLabel ?? label, ending, failed, sleptMs }
}

/** A call whose time says something: it ran, and its end is known. A script's time belongs to the calls in it. */
const isMeasured = (span: CallSpan): boolean =>
  span.ran && span.endIsExact && !span.call.hasChildren && !waitsForPerson(span.call.name)

const reads = ({ command, span }: DescribedCall): boolean =>
  command ? command.purpose === 'read' : onlyReads(span.call.name)

/** The exit code of a command that only reads can be its answer, as that of `grep` or `diff` is. */
const canBeBlamed = (command: CommandLabel | undefined): boolean =>
  command?.ownsFailure === true && command.purpose !== 'read'

const mayChangeThings = (call: DescribedCall): boolean =>
  !reads(call) &&
  call.command?.purpose !== 'sleep' &&
  !onlyWaits(call.span.call.name) &&
  !isBookkeeping(call.span.call.name)

interface Tally {
  count: number
  ms: number
}

/** All the runs in a turn of one call with the same arguments. */
class Runs {
  readonly all = { count: 0, ms: 0, failed: 0 }
  /** The runs that were slow or timed out. */
  readonly costly: Evidence[] = []
  /** The failures that came in a row, with the same result and no progress between: earlier rows, and the latest. */
  stuck: Tally = { count: 0, ms: 0 }
  failure = { text: '', count: 0, ms: 0, progress: -1, atMs: 0 }
  /** The runs with nothing between them that could change their result: the latest ones, and the most so far. */
  readonly unchanged = { count: 0, most: 0, changes: -1 }
  hasLastFailed = false
  readonly #call: DescribedCall

  constructor(call: DescribedCall) {
    this.#call = call
  }

  /** The same runs are told of once. A command that is run after each change, and passes in the end, is ordinary work. */
  rows(): Evidence[] {
    const { all, costly, unchanged } = this
    const { subject, command, span } = this.#call
    const { count, ms } = this.stuckSoFar()
    const timeouts = costly.filter(({ kind }) => kind === 'timeout')
    const blamed = (): string => subjectOf(span.call.name, command?.ownsFailure ? command : undefined)
    const stuck = count > 0 ? [evidenceOf('no-progress', blamed(), count, ms)] : []
    if (count > 0 && count >= all.count) return [...stuck, ...timeouts]
    const isRepeated = Math.max(this.hasLastFailed ? all.failed : 0, unchanged.most) >= MIN_REPEATS
    if (!isRepeated || (timeouts[0]?.count ?? 0) >= all.count) return stuck.concat(costly)
    return [
      ...stuck,
      ...timeouts,
      { ...evidenceOf('repeated-command', subject, all.count, all.ms), failed: all.failed },
    ]
  }

  stuckSoFar(): Tally {
    const { stuck, failure } = this
    return failure.count < MIN_REPEATS ? stuck : { count: stuck.count + failure.count, ms: stuck.ms + failure.ms }
  }
}

/** Give it a turn's steps, calls and jobs in order. `rows` changes nothing, so it can be asked while the turn runs. */
export class CallPatterns {
  readonly #settled: Evidence[] = []
  /** By what was asked, the one that ran longest ago first. */
  readonly #runs = new Map<string, Runs>()
  readonly #recent = new RecentCalls()
  /** How many calls so far could have changed something, and how many made progress. */
  #changes = 0
  #progress = 0
  #hasFailed = false
  /** The time of the steps and calls so far. */
  #elapsedMs = 0
  /** The steps in a row before the latest that each made one call, which only read. */
  #reads: Tally = { count: 0, ms: 0 }
  #step = { firstTokenMs: 0, calls: 0, reads: false }

  addStep({ firstTokenMs, thinkingMs, answerMs, toolArgsMs }: StepSpan): void {
    const longer = this.#readsWithStep()
    if (!longer) this.#settle(...serialReads(this.#reads))
    this.#reads = longer ?? { count: 0, ms: 0 }
    this.#step = { firstTokenMs, calls: 0, reads: false }
    this.#elapsedMs += firstTokenMs + thinkingMs + answerMs + toolArgsMs
  }

  addCall(call: DescribedCall): void {
    const { span } = call
    if (span.call.hasChildren) return
    this.#step.calls++
    this.#step.reads = reads(call)
    if (isBookkeeping(span.call.name)) return
    const ms = isMeasured(span) ? span.ms : 0
    this.#elapsedMs += ms
    const runs = this.#runsOf(call)
    this.#followFailure(runs, call, ms)
    // The waits for one job add up, since each can end at its own timeout.
    if (span.awaited && ms > 0) this.#settle(evidenceOf('slow-call', describeCall(span.awaited).subject, 1, ms, 'job'))
    else if (!span.awaited && isMeasured(span) && call.ending !== 'started-in-background') this.#addRun(runs, call)
    if (mayChangeThings(call)) this.#changes++
    runs.unchanged.changes = this.#changes
  }

  addJob({ startedBy, ms, failed }: JobSpan, { command }: DescribedCall): void {
    const runs = this.#runs.get(requestOf(startedBy.call))
    if (!runs?.all.count) return
    const { all } = runs
    runs.hasLastFailed = failed
    all.ms += ms
    if (failed && canBeBlamed(command)) all.failed = Math.min(all.count, all.failed + 1)
  }

  rows(): Evidence[] {
    const rows = this.#settled.concat(serialReads(this.#readsWithStep() ?? this.#reads))
    for (const runs of this.#runs.values()) rows.push(...runs.rows())
    return rows
  }

  #settle(...rows: Evidence[]): void {
    for (const row of rows) addEvidence(this.#settled, row)
  }

  #runsOf(call: DescribedCall): Runs {
    const request = requestOf(call.span.call)
    const runs = this.#runs.get(request) ?? new Runs(call)
    this.#runs.delete(request)
    this.#runs.set(request, runs)
    for (const [oldest, old] of this.#runs) {
      if (this.#runs.size <= MAX_FOLLOWED) break
      this.#settle(...old.rows())
      this.#runs.delete(oldest)
    }
    return runs
  }

  #addRun(runs: Runs, { span, command, subject, ending, failed, sleptMs }: DescribedCall): void {
    const ms = span.ms - sleptMs
    const isMoved = ending === 'moved-to-background'
    if (sleptMs > 0) this.#settle(evidenceOf('sleeping', '', 1, sleptMs))
    if (ending === 'timed-out' || isMoved)
      addEvidence(runs.costly, evidenceOf('timeout', subject, 1, span.ms, isMoved ? 'background' : ''))
    else if (ms >= MIN_SLOW_CALL_MS) addEvidence(runs.costly, evidenceOf('slow-call', subject, 1, ms))
    // A poll that mostly sleeps is told of as sleeping.
    if (!command || sleptMs > ms) return
    const { all, unchanged } = runs
    all.count++
    all.ms += ms
    if (failed && canBeBlamed(command)) all.failed++
    runs.hasLastFailed = failed
    unchanged.count = unchanged.changes === this.#changes ? unchanged.count + 1 : 1
    unchanged.most = Math.max(unchanged.most, unchanged.count)
  }

  #followFailure(runs: Runs, { span: { result, ran }, command, ending }: DescribedCall, ms: number): void {
    if (!result || !ran) return
    const { failure } = runs
    const isInRow = failure.progress === this.#progress
    if (ending === 'failed') {
      const text = result.output().slice(-FAILURE_CHARS).replaceAll(TIMINGS, '')
      const isSame = isInRow && failure.text === text
      this.#hasFailed = true
      if (!isSame) runs.stuck = runs.stuckSoFar()
      const sum = isSame
        ? { count: failure.count + 1, ms: failure.ms + this.#elapsedMs - failure.atMs }
        : { count: 1, ms }
      runs.failure = { text, ...sum, progress: this.#progress, atMs: this.#elapsedMs }
    } else if (ending === 'ok' && isInRow) {
      // What succeeds with nothing done between was waiting for something, as for a server to start.
      failure.count = failure.ms = 0
    }
    // Progress only matters after a failure. A wait between two tries gets nowhere by itself.
    if (this.#hasFailed && command?.purpose !== 'sleep' && this.#recent.isProgress(result)) this.#progress++
    this.#recent.add(result)
  }

  /**
   * The reads with the latest step among them, or undefined if that step breaks the row. One step would still have to
   * think and to write the calls, so only the wait for the first token of the later steps is at stake.
   */
  #readsWithStep(): Tally | undefined {
    const [before, step] = [this.#reads, this.#step]
    if (step.calls !== 1 || !step.reads) return undefined
    return { count: before.count + 1, ms: before.count > 0 ? before.ms + step.firstTokenMs : 0 }
  }
}

const serialReads = ({ count, ms }: Tally): Evidence[] =>
  count < MIN_SERIAL_READS ? [] : [evidenceOf('serial-reads', '', count, ms)]
