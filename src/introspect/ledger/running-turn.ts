import { type BlockStart, type Call, type EventOf, NO_TOKENS, sumTokens } from '../../shared/log/events.ts'
import { waitsForPerson } from '../../shared/log/tools.ts'
import { TOOL_PREFIX } from '../../shared/wire.ts'
import { readSummary } from '../../shared/wire/notices.ts'
import type { CacheWatch } from './cache-watch.ts'
import type { CallSpan, StepSpan, WaitSpan } from './spans.ts'
import { type RunningStep, TurnClock } from './turn-clock.ts'
import type { Turn } from './turn.ts'

const STOP = `${TOOL_PREFIX}stop`

function newStep(startedAt: number): RunningStep {
  const span: StepSpan = {
    kind: 'step',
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

/** A call that has not ended, with the clock's readings at its start. */
interface OpenCall {
  call: Call
  span: CallSpan
  runMs: number
  waitedMs: number
}

/** A prompt for an approval, with the clock's `waitedMs` when it was asked. */
interface OpenPrompt {
  asked: EventOf<'asked'>
  askedAtMs: number
}

/** Follows the steps, calls and waits of one turn. It keeps its clock informed, and adds a span as each one ends. */
export class RunningTurn {
  readonly turn: Turn
  readonly clock: TurnClock
  /** When the shutdown that cut this turn off came, if that was recorded. */
  shutdownAt: number | undefined

  /** Oldest first. */
  readonly #calls: OpenCall[] = []
  readonly #prompts = new Map<string, OpenPrompt>()
  #hasAnswered = false

  constructor(turn: Turn) {
    this.turn = turn
    this.clock = new TurnClock(turn, this.#calls)
  }

  readInput({ text }: EventOf<'input'>): void {
    this.turn.prompt ??= text
  }

  /** A job's or a subagent's news that opens a turn shows that the session was waiting for it. */
  readBackgroundNews(): void {
    this.turn.wokenByBackground ||= !this.#hasAnswered && !this.turn.prompt
  }

  readNotice({ summary }: EventOf<'notice'>): void {
    if (this.#hasAnswered || this.turn.prompt || this.turn.wokenByBackground) return
    this.turn.openedByBrief ||= readSummary(summary)?.kind === 'brief'
  }

  startStep(time: number): void {
    this.#endStep(time)
    this.clock.step = newStep(time)
  }

  bill({ kinds, blocks, time, source, route }: EventOf<'usage'>, cache: CacheWatch): void {
    const step = (this.clock.step ??= newStep(time))
    const { span, failedAtMs, requestMs } = step
    span.tokens = sumTokens(span.tokens, kinds)
    // dsh logs only its own retries. A plugin's pause lies between a failed request and the next one's first words.
    if (failedAtMs !== undefined)
      this.#countRetry(step, failedAtMs, Math.max(0, requestMs - failedAtMs - (time - (blocks[0]?.time ?? time))))
    if (source !== 'reply') return void (step.failedAtMs = step.requestMs)
    this.#splitRequest(step, blocks, time)
    this.#endStep(time)
    this.#hasAnswered = true
    span.contextTokens = kinds.input + kinds.cacheRead + kinds.cacheWrite
    // This runs at every step, and V8 spreads an object slowly.
    const call = { provider: route?.provider ?? '', model: route?.model ?? '', at: time, tokens: kinds }
    span.cacheMiss = cache.check(call, span)
  }

  /** The request so far has failed, and dsh will send it again. */
  startRetry(): void {
    const { step } = this.clock
    this.clock.retrying = true
    if (step) this.#countRetry(step, step.requestMs, 0)
  }

  #countRetry(step: RunningStep, failedMs: number, pausedMs: number): void {
    this.clock.current.explain('retryMs', failedMs + pausedMs)
    this.clock.current.backoffMs += pausedMs
    step.span.retryMs += failedMs + pausedMs
    step.span.retries++
    step.requestMs -= failedMs + pausedMs
    step.failedAtMs = undefined
  }

  /** Each block of a reply lasts until the next one starts. A reply with no logged block is left unexplained. */
  #splitRequest({ span, requestMs }: RunningStep, blocks: readonly BlockStart[], endedAt: number): void {
    if (blocks.length === 0) return
    span.firstTokenMs = requestMs
    for (let index = blocks.length - 1; index >= 0; index--) {
      const { block, time } = blocks[index] as BlockStart
      const ms = Math.min(span.firstTokenMs, Math.max(0, (blocks[index + 1]?.time ?? endedAt) - time))
      if (block === 'thinking') span.thinkingMs += ms
      else if (block === 'answer') span.answerMs += ms
      else span.toolArgsMs += ms
      span.firstTokenMs -= ms
    }
    const { model } = this.clock.current
    model.firstTokenMs += span.firstTokenMs
    model.thinkingMs += span.thinkingMs
    model.answerMs += span.answerMs
    model.toolArgsMs += span.toolArgsMs
    model.otherMs -= requestMs
  }

  #endStep(time: number): void {
    const { step } = this.clock
    if (!step) return
    this.clock.step = undefined
    step.span.endedAt = time
    this.turn.spans.push(step.span)
  }

  startCall(call: Call, awaited: CallSpan | undefined): void {
    const { clock } = this
    const { name, time } = call
    this.#endStep(time)
    const span: CallSpan = {
      kind: 'call',
      call,
      result: undefined,
      startedAt: time,
      endedAt: time,
      ms: 0,
      endIsExact: this.#calls.at(-1)?.call.id === call.parentId,
      waitMs: 0,
      ran: true,
      jobFailed: undefined,
      awaited,
    }
    this.#calls.push({ call, span, runMs: clock.runMs, waitedMs: clock.waitedMs })
    clock.countCall(call, name === STOP)
    if (waitsForPerson(name)) clock.startWait()
  }

  /** Undefined for a call that is not open in this turn. */
  openSpanOf(call: Call | undefined): CallSpan | undefined {
    return this.#calls.find((open) => open.call === call)?.span
  }

  /** Undefined for a result whose call is not open. */
  endCall(result: EventOf<'result'>): CallSpan | undefined {
    const open = this.#calls.find((one) => one.call === result.call)
    if (!open) return undefined
    this.#calls.splice(this.#calls.indexOf(open), 1)
    open.span.result = result
    this.#addCall(open, result.time)
    return open.span
  }

  #addCall({ call, span, runMs, waitedMs }: OpenCall, endedAt: number): void {
    const { clock, turn } = this
    const { name: tool, args, time: startedAt } = call
    if (waitsForPerson(tool)) {
      clock.endWait(true)
      turn.spans.push({
        kind: 'wait',
        startedAt,
        endedAt,
        tool,
        args,
        ms: clock.waitedMs - waitedMs,
        approval: undefined,
      })
    }
    if (span.jobFailed === undefined) span.ms = clock.runMs - runMs
    span.endedAt = endedAt
    span.ran = (call.approval?.outcome ?? 'granted') === 'granted'
    turn.spans.push(span)
  }

  ask(asked: EventOf<'asked'>): void {
    if (this.#prompts.has(asked.id)) return
    this.#prompts.set(asked.id, { asked, askedAtMs: this.clock.waitedMs })
    this.clock.startWait()
  }

  decide({ id, approval, time }: EventOf<'decided'>): void {
    const prompt = this.#prompts.get(id)
    if (!approval || !prompt) return
    this.#prompts.delete(id)
    this.clock.endWait(approval.answerable)
    if (approval.answerable) this.#addApproval(prompt, time, approval)
  }

  #addApproval({ asked, askedAtMs }: OpenPrompt, endedAt: number, approval: WaitSpan['approval']): void {
    const { tool, call, time: startedAt } = asked
    const ms = this.clock.waitedMs - askedAtMs
    const span = this.openSpanOf(call)
    if (span) span.waitMs += ms
    this.turn.spans.push({ kind: 'wait', startedAt, endedAt, tool, args: call?.args, ms, approval })
  }

  /** The open prompts, and how long each will have waited after `awakeMs` more. */
  openApprovals(awakeMs: number): { tool: string; args: unknown; ms: number }[] {
    const waitedMs = this.clock.waitedMs + awakeMs
    return [...this.#prompts.values()].map(({ asked: { tool, call }, askedAtMs }) => ({
      tool,
      args: call?.args,
      ms: waitedMs - askedAtMs,
    }))
  }

  /** Ends whatever is still open, and the turn. This object must not be used afterwards. */
  close(reason: string, time: number): void {
    const { turn } = this
    this.#endStep(time)
    for (const prompt of this.#prompts.values()) this.#addApproval(prompt, time, { byPerson: true })
    for (const open of this.#calls.splice(0)) this.#addCall(open, time)
    this.clock.dropWindow()
    turn.reason = reason
    turn.endedAt = time
    turn.mayMissTime = reason === 'interrupted' && this.shutdownAt === undefined
  }
}
