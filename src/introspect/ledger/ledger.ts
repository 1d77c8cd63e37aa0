import { asCount, asText, parseObject } from '../../shared/json.ts'
import { AcceptedInputs } from '../../shared/log/accepted-inputs.ts'
import { type EventOf, NO_TOKENS, type PacerEvent, showsCutOff } from '../../shared/log/events.ts'
import { awaitedJob, messagedAgent, shellOf } from '../../shared/log/tools.ts'
import type { Fold } from '../../shared/ports/session.ts'
import { Progress } from '../../shared/run/progress.ts'
import { UnloggedTime } from '../../shared/run/unlogged/unlogged-time.ts'
import { type Injection, TOOL_PREFIX, TOOL_VERBS } from '../../shared/wire.ts'
import { ARCHIVE_SIZE } from '../config.ts'
import { CacheWatch } from './cache-watch.ts'
import { TurnHistory } from './history.ts'
import { RunningTurn } from './running-turn.ts'
import type { CallSpan, CompactionSpan } from './spans.ts'
import { activeMs, introspectMs, isEstimate, Turn } from './turn.ts'
import { readTimeSwitch, reportsArgument } from './typed-settings.ts'

export const REPORT_TYPE = 'time_introspect'

/** Fewer rounds in a row without progress can be a goal that is being wound up. */
const MIN_STALLED_ROUNDS = 3

const VERBS = new Map(TOOL_VERBS.map((verb) => [TOOL_PREFIX + verb, verb]))

/**
 * Where a session's time went: a fold of logged events and of the recorded unlogged time, so a replay equals watching
 * live. It holds no config and reads no clock. It keeps each turn's buckets and spans, and explains nothing.
 */
export class Ledger implements Fold {
  readonly history: TurnHistory
  /** The running turn, or else the one that ended last. */
  latest: Turn | undefined
  running: RunningTurn | undefined
  /** The report that the running turn opened with. */
  injection: Injection | undefined
  /** Who switched reports off, while they are off. */
  dormantBy: 'model' | 'person' | undefined

  readonly #unlogged: UnloggedTime
  readonly #cache = new CacheWatch()
  readonly #inputs = new AcceptedInputs()
  /** The calls whose jobs have not ended, by the job's id. */
  readonly #jobs = new Map<string, { turn: Turn; span: CallSpan; startedAt: number }>()
  readonly #progress = new Progress()
  #hasHadGoal = false
  /** The latest rounds of a goal that made no progress, and their active time. */
  #stalled = { count: 0, ms: 0 }
  #compaction: CompactionSpan | undefined
  #time = 0

  constructor(unlogged = new UnloggedTime(), keptTurns = ARCHIVE_SIZE) {
    this.#unlogged = unlogged
    this.history = new TurnHistory(keptTurns)
  }

  get dormant(): boolean {
    return this.dormantBy !== undefined
  }

  apply(event: PacerEvent): void {
    const { running } = this
    const { time } = event
    // The gap after a turn whose end was never logged adds nothing.
    if (running && event.kind !== 'turn-start') this.#pass(running, time)
    else if (!running) this.#time = time
    if (running && showsCutOff(event)) this.#passUntilShutdown(running)
    this.#hasHadGoal ||= event.kind === 'goal' || event.kind === 'goal-round'
    // To judge a result takes reading it. Before a goal, only one that sets a subagent to work can matter.
    const call = event.kind === 'result' && !this.#hasHadGoal ? event.call : undefined
    if (!call || messagedAgent(call.name, call.args)) this.#progress.apply(event)
    switch (event.kind) {
      case 'step-start':
        return running?.startStep(time)
      case 'usage':
        if (event.source !== 'compaction') running?.bill(event, this.#cache)
        else if (this.#compaction) this.#compaction.tokens = event.kinds
        return
      case 'call':
        return running?.startCall(event, this.#jobs.get(awaitedJob(event.name, event.args))?.span)
      case 'result':
        // A result that dsh made up after a cut-off has no time of its own, so its call ends with the turn.
        return running && !event.synthetic ? this.#endCall(running, event) : undefined
      case 'job-start':
        return this.#startJob(event)
      case 'job-end':
        return this.#endJob(event)
      case 'turn-start':
        return this.#startTurn(event)
      case 'turn-end':
        return this.#endTurn(event.reason)
      case 'input':
        return event.fromPerson ? running?.readInput(event) : running?.readBackgroundNews()
      case 'background-news':
        return running?.readBackgroundNews()
      case 'request-change':
        return this.#cache.noteChange()
      case 'asked':
        return running?.ask(event)
      case 'decided':
        return running?.decide(event)
      case 'retry-start':
        return running?.startRetry()
      case 'retry-end':
        if (running) running.clock.retrying = false
        return
      case 'compaction-start':
        if (running) running.clock.compacting = true
        this.#compaction = { kind: 'compaction', startedAt: time, endedAt: time, inTurn: !!running, tokens: NO_TOKENS }
        return
      case 'compaction-end':
        return this.#endCompaction(event)
      case 'notice':
        running?.readNotice(event)
        return this.#readReport(event)
      case 'command':
      case 'command-done': {
        const isOn = readTimeSwitch(reportsArgument(this.#inputs.read(event) ?? ''))
        if (isOn) this.dormantBy = undefined
        else if (isOn === false) this.#goDormant('person')
        return
      }
      default:
    }
  }

  /** A copy of the running turn up to `now`, or up to its last event. */
  peek(now = this.#time): Turn | undefined {
    const turn = this.running?.clock.peek(...this.#sinceLastEvent(now))
    if (turn) turn.endedAt = now
    return turn
  }

  /** The approvals that wait for the person, and for how long up to `now` or the last event. */
  openApprovals(now = this.#time): { tool: string; args: unknown; ms: number }[] {
    return this.running?.openApprovals(this.#sinceLastEvent(now)[0]) ?? []
  }

  /** The running turn's active time up to `now`, for much less than a `peek` costs. */
  runningActiveMs(now: number): number {
    const clock = this.running?.clock
    if (!clock) return 0
    return clock.activeMs + (clock.waitsForPerson ? 0 : this.#sinceLastEvent(now)[0])
  }

  /** For a replay: ends the running turn at `time` with the reason `running`, so that its open calls become spans. */
  endRunningTurn(time: number): void {
    this.apply({ kind: 'turn-end', time, reason: 'running', atShutdown: false })
  }

  #sinceLastEvent(now: number): [awakeMs: number, asleepMs: number] {
    const end = Math.max(now, this.#time)
    const asleepMs = this.#unlogged.sleeps.overlapMs(this.#time, end)
    return [end - this.#time - asleepMs, asleepMs]
  }

  /** A clock that steps back adds nothing. */
  #pass({ clock }: RunningTurn, to: number): void {
    const from = this.#time
    this.#time = to
    if (to <= from) return
    const { sleeps, reviews } = this.#unlogged
    if (sleeps.list.length + reviews.list.length === 0) return clock.pass(to - from)
    const asleepMs = sleeps.overlapMs(from, to)
    const reviewMs = Math.min(reviews.overlapMs(from, to), to - from - asleepMs)
    clock.passAsleep(asleepMs)
    clock.passInReview(reviewMs)
    clock.pass(to - from - asleepMs - reviewMs)
  }

  /** Adds the time for which the turn is known to have run on after its last event, once. */
  #passUntilShutdown(running: RunningTurn): void {
    const lastEventAt = this.#time
    if (running.shutdownAt !== undefined) return
    const shutdownAt = this.#unlogged.shutdownAt(running.turn.startedAt, lastEventAt)
    if (shutdownAt === undefined) return
    running.shutdownAt = shutdownAt
    this.#pass(running, shutdownAt)
    this.#time = lastEventAt
  }

  #goDormant(by: 'model' | 'person'): void {
    const { injection } = this
    if (injection?.outcome === 'open') injection.outcome = injection.completed ? 'completed' : 'aborted'
    this.running?.clock.dropWindow()
    this.dormantBy ??= by
  }

  #endCall(running: RunningTurn, event: EventOf<'result'>): void {
    const span = running.endCall(event)
    const verb = span && VERBS.get(span.call.name)
    if (!span || !verb) return
    const { injection } = this
    const { clock, turn } = running
    const reflectedMs = verb === 'stop' ? clock.settleStop(span.call, event.failed) : undefined
    if (reflectedMs !== undefined) {
      span.reflectedMs = reflectedMs
      if (injection)
        Object.assign(injection, { completed: true, outcome: 'completed', introspection_ms: introspectMs(turn) })
    }
    if (event.failed) return
    if (verb === 'estimate') {
      const { estimateMs } = parseObject(span.call.args)
      if (isEstimate(estimateMs)) turn.estimateMs = estimateMs
    } else if (verb === 'start') {
      clock.openWindow()
      if (injection) Object.assign(injection, { started: true, outcome: 'open' })
    } else if (verb === 'shut') {
      this.#goDormant('model')
    } else if (verb === 'waken' && this.dormant) {
      turn.wakenReason = asText(parseObject(span.call.args).reason).trim()
      this.dormantBy = undefined
    }
  }

  #startJob({ id, call, time }: EventOf<'job-start'>): void {
    const { running } = this
    const span = running?.openSpanOf(call)
    // dsh numbers its jobs from 1 again after a restart, so a job that never ended is replaced.
    if (!running || !span) return void this.#jobs.delete(id)
    this.#jobs.set(id, { turn: running.turn, span, startedAt: time })
    running.turn.pending++
  }

  #endJob({ id, failed, time }: EventOf<'job-end'>): void {
    const job = this.#jobs.get(id)
    if (!job) return
    this.#jobs.delete(id)
    const { turn, span, startedAt } = job
    turn.pending--
    if (!shellOf(span.call.name)) return
    const ms = Math.max(0, time - startedAt - this.#unlogged.sleeps.overlapMs(startedAt, time))
    if (this.running?.openSpanOf(span.call)) {
      span.ms = ms
      span.jobFailed = failed
      span.endIsExact = true
    } else
      turn.spans.push({ kind: 'job', startedAt, endedAt: time, startedBy: span, ms: Math.max(0, ms - span.ms), failed })
  }

  #endCompaction({ time, failed }: EventOf<'compaction-end'>): void {
    if (this.running) this.running.clock.compacting = false
    if (!failed) this.#cache.forgetPrompt()
    if (this.#compaction) this.latest?.spans.push({ ...this.#compaction, endedAt: time })
    this.#compaction = undefined
  }

  #readReport({ text, time }: EventOf<'notice'>): void {
    if (!this.running || this.injection || !text.startsWith('{')) return
    const report = parseObject(text)
    const { turns } = this.history
    const about = turns.findLast(({ turn }) => turn === report.turn) ?? turns.at(-1)
    if (report.type !== REPORT_TYPE || !about) return
    // The figures are the report's own: it is what the model was told, whoever wrote it.
    const [estimateMs, overrunMs] = [asCount(report.estimate_ms), asCount(report.overrun_ms)]
    const ratio = asCount(report.overrun_ratio)
    about.reported = { estimateMs, overrunMs, ratio }
    this.injection = {
      turn: this.running.turn.turn,
      time,
      aboutTurn: about.turn,
      estimate_ms: estimateMs,
      actual_ms: estimateMs + overrunMs,
      overrun_ms: overrunMs,
      overrun_ratio: ratio,
      started: false,
      completed: false,
      introspection_ms: 0,
      outcome: 'pending',
    }
    this.history.addInjection(this.injection)
  }

  /** Call it once for each turn that ends. Each round is given once, and only when enough of them came in a row. */
  #newStalledRounds(turnMs: number): Turn['stalledRounds'] {
    const count = this.#progress.roundsWithoutProgress
    if (count === this.#stalled.count) return undefined
    const ms = (count > this.#stalled.count ? this.#stalled.ms : 0) + (count > 0 ? turnMs : 0)
    this.#stalled = { count, ms }
    if (count < MIN_STALLED_ROUNDS) return undefined
    return count === MIN_STALLED_ROUNDS ? { count, ms } : { count: 1, ms: turnMs }
  }

  #startTurn(event: EventOf<'turn-start'>): void {
    this.#endTurn('interrupted')
    const before = this.latest
    if (before) before.pending--
    this.#time = event.time
    this.latest = new Turn(event, before ? Math.max(0, event.time - before.endedAt) : 0)
    this.running = new RunningTurn(this.latest)
  }

  /** Ends the running turn at its last event, if there is one. */
  #endTurn(reason: string): void {
    const { running, injection } = this
    if (!running) return
    if (injection?.outcome === 'pending') injection.outcome = 'not_started'
    if (injection?.outcome === 'open') injection.outcome = injection.completed ? 'completed' : 'incomplete'
    this.running = this.injection = undefined
    const { turn } = running
    running.close(reason, running.shutdownAt ?? this.#time)
    turn.endedDormant = this.dormant
    turn.stalledRounds = this.#newStalledRounds(activeMs(turn))
    this.history.addTurn(turn)
  }
}
