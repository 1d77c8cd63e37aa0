import { type BlockStart, type Call, type EventOf, NO_TOKENS, sumTokens } from '../../shared/log/events.ts'
import { waitsForPerson } from '../../shared/log/tools.ts'
import { TOOL_PREFIX } from '../../shared/wire.ts'
import { readSummary } from '../../shared/wire/notices.ts'
import type { CacheWatch } from './cache-watch.ts'
import type { CallSpan, Span, StepSpan } from './spans.ts'
import { type BucketFigures, type RunningStep, TurnClock } from './turn-clock.ts'
import type { OpenApproval, Turn } from './turn.ts'

const STOP = `${TOOL_PREFIX}stop`

type Result = Pick<EventOf<'result'>, 'ending' | 'output'>

const CUT_OFF: Result = { ending: () => 'cut-off', output: () => '' }

function newStep(turn: number, startedAt: number): RunningStep {
  const span: StepSpan = {
    kind: 'step',
    turn,
    startedAt,
    endedAt: startedAt,
    firstTokenMs: 0,
    thinkingMs: 0,
    answerMs: 0,
    toolArgsMs: 0,
    retries: 0,
    retryMs: 0,
    tokens: NO_TOKENS,
    contextTokens: 0,
    cacheMiss: undefined,
  }
  return { requestMs: 0, span }
}

/** What a turn keeps about each of its calls. */
export interface TimedCall {
  readonly call: Call
  /** The clock's readings when the call started. */
  readonly runMsAtStart: number
  readonly waitedMsAtStart: number
  readonly endIsExact: boolean
  readonly awaited: CallSpan | undefined
  waitMs: number
  /** The true run time of a command whose job ended before its result was logged, and whether it failed. */
  job: { ms: number; failed: boolean } | undefined
  /** Set when the call has ended. */
  span: CallSpan | undefined
}

/** What outlasts a turn. */
export interface SessionParts {
  readonly cache: CacheWatch
  emit(span: Span): void
}

/** Follows the steps, calls and waits of one turn. It keeps its clock informed, and emits a span as each one ends. */
export class RunningTurn {
  readonly turn: number
  readonly startedAt: number
  readonly clock: TurnClock
  estimateMs: number | undefined
  wakenReason: string | undefined
  /** When the shutdown that cut this turn off came, if that was recorded. */
  shutdownAt: number | undefined

  readonly #session: SessionParts
  /** The open calls, oldest first. */
  readonly #calls: TimedCall[] = []
  readonly #inherited: boolean
  readonly #gapMs: number
  /** Each open prompt, with the clock's `waitedMs` when it was asked. */
  readonly #prompts = new Map<string, { tool: string; args: unknown; askedAtMs: number }>()
  #prompt: Turn['prompt']
  #wokenByBackground = false
  #openedByBrief = false
  #hasAnswered = false

  /** `gapMs` is the time since the turn before ended. */
  constructor({ turn, time, inherited }: EventOf<'turn-start'>, gapMs: number, session: SessionParts) {
    this.turn = turn
    this.startedAt = time
    this.clock = new TurnClock(this.#calls)
    this.#session = session
    this.#inherited = inherited
    this.#gapMs = gapMs
  }

  readInput({ text }: EventOf<'input'>): void {
    this.#prompt ??= text
  }

  /** A job's or a subagent's news that opens a turn shows that the session was waiting for it. */
  readBackgroundNews(): void {
    this.#wokenByBackground ||= !this.#hasAnswered && !this.#prompt
  }

  readNotice({ summary }: EventOf<'notice'>): void {
    if (this.#hasAnswered || this.#prompt || this.#wokenByBackground) return
    this.#openedByBrief ||= readSummary(summary)?.kind === 'brief'
  }

  startStep(time: number): void {
    this.#endStep(time)
    this.clock.step = newStep(this.turn, time)
  }

  bill(event: EventOf<'usage'>): void {
    const step = (this.clock.step ??= newStep(this.turn, event.time))
    const { span } = step
    const { kinds, blocks, time } = event
    span.tokens = sumTokens(span.tokens, kinds)
    this.#countUnloggedRetry(step, time - (blocks[0]?.time ?? time))
    if (event.source !== 'reply') return void (step.failedAtMs = step.requestMs)
    span.endedAt = time
    this.#splitRequest(step, blocks, time)
    span.contextTokens = kinds.input + kinds.cacheRead + kinds.cacheWrite
    // This runs at every step, and V8 spreads an object slowly.
    const call = { provider: event.route?.provider ?? '', model: event.route?.model ?? '', at: time, tokens: kinds }
    span.cacheMiss = this.#session.cache.check(call, span)
    this.#hasAnswered = true
    this.#endStep(time)
  }

  /** The request so far has failed, and dsh will send it again. */
  startRetry(): void {
    const { step } = this.clock
    this.clock.retrying = true
    if (step) this.#countRetry(step, step.requestMs, 0)
  }

  /** dsh logs only its own retries. A plugin's pause lies between a failed request and the next one's first words. */
  #countUnloggedRetry(step: RunningStep, streamedMs: number): void {
    const { failedAtMs, requestMs } = step
    if (failedAtMs !== undefined) this.#countRetry(step, failedAtMs, Math.max(0, requestMs - failedAtMs - streamedMs))
  }

  #countRetry(step: RunningStep, failedMs: number, pausedMs: number): void {
    this.clock.current.failedTryMs += failedMs
    this.clock.current.retryMs += pausedMs
    step.span.retryMs += failedMs + pausedMs
    step.span.retries++
    step.requestMs -= failedMs + pausedMs
    step.failedAtMs = undefined
  }

  startCall(call: Call, awaited: CallSpan | undefined): void {
    const { clock } = this
    this.#endStep(call.time)
    const endIsExact = this.#calls.at(-1)?.call.id === call.parentId
    this.#calls.push({
      call,
      runMsAtStart: clock.runMs,
      waitedMsAtStart: clock.waitedMs,
      endIsExact,
      awaited,
      waitMs: 0,
      job: undefined,
      span: undefined,
    })
    clock.countCall(call, call.name === STOP)
    if (waitsForPerson(call.name)) clock.startWait()
  }

  /** Undefined for a call that is not open in this turn. */
  timed(call: Call | undefined): TimedCall | undefined {
    return this.#calls.find((timed) => timed.call === call)
  }

  /** Undefined for a result whose call is not open. */
  endCall(result: EventOf<'result'>): Call | undefined {
    const timed = this.timed(result.call)
    if (!timed) return undefined
    this.#calls.splice(this.#calls.indexOf(timed), 1)
    this.#emitCall(timed, result.time, result)
    return timed.call
  }

  ask({ id, tool, call }: EventOf<'asked'>): void {
    if (this.#prompts.has(id)) return
    this.#prompts.set(id, { tool, args: call?.args, askedAtMs: this.clock.waitedMs })
    this.clock.startWait()
  }

  decide({ id, approval, call }: EventOf<'decided'>): void {
    const prompt = this.#prompts.get(id)
    if (!approval || !prompt) return
    const ms = this.clock.waitedMs - prompt.askedAtMs
    this.#prompts.delete(id)
    this.clock.endWait(approval.answerable)
    if (!approval.answerable) return
    const timed = this.timed(call)
    if (timed) timed.waitMs += ms
    const { tool, askedAt: startedAt, decidedAt: endedAt } = approval
    this.#session.emit({ kind: 'wait', turn: this.turn, startedAt, endedAt, tool, args: prompt.args, ms, approval })
  }

  /** Ends whatever is still open, and returns the final figures. The turn must not be used afterwards. */
  close(reason: string, time: number, dormant: boolean): Turn {
    this.#endStep(time)
    for (const timed of this.#calls.splice(0)) this.#emitCall(timed, time, CUT_OFF)
    return this.#figures(reason, dormant, this.clock.close(), [])
  }

  /** The turn as it would be after `awakeMs` more of the same and `asleepMs` of sleep. It changes nothing. */
  peek(awakeMs: number, asleepMs: number): Turn {
    const waitedMs = this.clock.waitedMs + awakeMs
    const open = [...this.#prompts.values()].map(({ tool, args, askedAtMs }) => ({
      tool,
      args,
      ms: waitedMs - askedAtMs,
    }))
    return this.#figures('running', false, this.clock.peek(awakeMs, asleepMs), open)
  }

  /** Each block of a reply lasts until the next one starts. A reply with no logged block is left unexplained. */
  #splitRequest({ span, requestMs }: RunningStep, blocks: readonly BlockStart[], endedAt: number): void {
    if (blocks.length === 0) return
    let restMs = requestMs
    for (let index = blocks.length - 1; index >= 0; index--) {
      const { block, time } = blocks[index] as BlockStart
      const ms = Math.min(restMs, Math.max(0, (blocks[index + 1]?.time ?? endedAt) - time))
      if (block === 'thinking') span.thinkingMs += ms
      else if (block === 'answer') span.answerMs += ms
      else span.toolArgsMs += ms
      restMs -= ms
    }
    span.firstTokenMs = restMs
    const { current } = this.clock
    current.firstTokenMs += span.firstTokenMs
    current.thinkingMs += span.thinkingMs
    current.answerMs += span.answerMs
    current.toolArgsMs += span.toolArgsMs
  }

  #endStep(time: number): void {
    const { step } = this.clock
    if (!step) return
    this.clock.step = undefined
    step.span.endedAt = time
    this.#session.emit(step.span)
  }

  #emitCall(data: TimedCall, endedAt: number, { ending, output }: Result): void {
    const { clock, turn } = this
    const { call, job } = data
    const { id, name, args, time: startedAt, hasChildren = false } = call
    if (waitsForPerson(name)) {
      clock.endWait(true)
      const ms = clock.waitedMs - data.waitedMsAtStart
      this.#session.emit({ kind: 'wait', turn, startedAt, endedAt, tool: name, args, ms, approval: undefined })
    }
    data.span = {
      kind: 'call',
      turn,
      startedAt,
      endedAt,
      id,
      name,
      args,
      isNested: call.parent !== undefined,
      hasChildren,
      ms: job?.ms ?? clock.runMs - data.runMsAtStart,
      endIsExact: data.endIsExact || job !== undefined,
      waitMs: data.waitMs,
      ran: (call.approval?.outcome ?? 'granted') === 'granted',
      jobFailed: job?.failed,
      awaited: data.awaited,
      ending,
      output,
    }
    this.#session.emit(data.span)
  }

  #figures(reason: string, endedDormant: boolean, buckets: BucketFigures, openApprovals: OpenApproval[]): Turn {
    const { work, reflection, humanMs, asleepMs, waits } = buckets
    return {
      turn: this.turn,
      startedAt: this.startedAt,
      reason,
      work,
      reflection,
      humanMs,
      asleepMs,
      waits,
      openApprovals,
      stalledRounds: undefined,
      estimateMs: this.estimateMs,
      wakenReason: this.wakenReason,
      endedDormant,
      inherited: this.#inherited,
      mayMissTime: reason === 'interrupted' && this.shutdownAt === undefined,
      gapMs: this.#gapMs,
      wokenByBackground: this.#wokenByBackground,
      openedByBrief: this.#openedByBrief,
      prompt: this.#prompt,
      reported: undefined,
    }
  }
}
