import type { PacerEvent } from '../../shared/log/events.ts'
import { waitsForPerson } from '../../shared/log/tools.ts'
import type { Fold, Session } from '../../shared/ports/session.ts'
import { readSummary } from '../../shared/wire/notices.ts'
import { WorkSinceBrief } from './work-since-brief.ts'
import { WrapUp } from './wrap-up.ts'

/** Every successor's id starts with this, and its brief has that id as its message id. Our notices have bare UUIDs. */
export const SUCCESSOR_PREFIX = 'session-'

/** The few numbers that a trigger needs, so that an ordinary turn never scans the log. */
export class Usage implements Fold {
  /** Billed to this session itself, which for a fork means since the fork point. */
  tokens = 0
  contextWindow: number | undefined
  /** What the latest reply was billed, which is about the size of the context. A compaction makes it unknown. */
  lastReplyTokens: number | undefined
  /** The last turn that completed had replies, and the provider reported no tokens for any of them. */
  unbilled = false
  /** The latest turn to start, and the reason why it ended. */
  turn = 0
  endReason: string | undefined
  /** How many times the person has spoken. */
  inputs = 0
  /** The turn in which a brief or a subagent's task arrived. */
  openingTurn: number | undefined
  /**
   * The id of the brief that opens this log, which is also the id of the record that holds what came before. It is
   * this session's id, or that of the successor of which this session is a fork.
   */
  briefId: string | undefined
  /** What has been done since that brief or task. */
  sinceBrief: WorkSinceBrief | undefined
  readonly wrapUp = new WrapUp()
  hasGoal = false
  /** The id of the latest successor that this agent has been told of. */
  toldOfSuccessor: string | undefined
  /** The person dismissed a question or a plan review in the latest turn, and has not spoken since. */
  awaitsTypedReply = false
  compactions = 0
  compactedMidTurn = false
  /** dsh has compacted, and no step has started since. */
  justCompacted = false

  /** Undefined until the latest turn has had a reply. */
  #turnTokens: number | undefined
  readonly #session: Session
  readonly #onCompacted: () => void
  #onOpened: (() => void) | undefined

  constructor(session: Session, onCompacted: () => void) {
    this.#session = session
    this.#onCompacted = onCompacted
  }

  /** Resolves when the brief or task is in the log. */
  opened(): Promise<void> {
    return this.openingTurn === undefined ? new Promise((resolve) => (this.#onOpened = resolve)) : Promise.resolve()
  }

  apply(event: PacerEvent, live: boolean): void {
    this.wrapUp.apply(event)
    this.sinceBrief?.apply(event)
    switch (event.kind) {
      case 'usage':
        if (!event.inherited) this.tokens += event.tokens
        if (event.source !== 'reply') return
        if (event.tokens > 0) this.lastReplyTokens = event.tokens
        this.#turnTokens = (this.#turnTokens ?? 0) + event.tokens
        return
      case 'step-start':
        this.justCompacted = false
        return
      case 'turn-start':
        this.turn = event.turn
        this.awaitsTypedReply = false
        this.endReason = undefined
        this.#turnTokens = undefined
        return
      case 'turn-end':
        this.endReason = event.reason
        if (event.reason === 'completed') this.unbilled = this.#turnTokens === 0
        return
      case 'result': {
        // Another tool's output may say anything.
        const isReply = waitsForPerson(event.call?.name ?? '')
        if ((isReply || event.failed) && event.ending() === 'dismissed') this.awaitsTypedReply = true
        if (this.awaitsTypedReply || (isReply && !event.failed)) this.wrapUp.personWrote()
        return
      }
      case 'input':
        this.awaitsTypedReply = false
        if (this.#session.isSubagent && !event.inherited && this.briefId !== this.#session.id)
          this.#open(this.#session.id)
        else if (event.fromPerson) this.inputs++
        if (event.fromPerson) this.wrapUp.personWrote()
        return
      case 'notice': {
        if (event.id.startsWith(SUCCESSOR_PREFIX)) return this.#open(event.id)
        const read = readSummary(event.summary)
        if (read?.kind === 'handedOff') this.toldOfSuccessor = read.values.sessionId
        return
      }
      case 'context-window':
        this.contextWindow = event.tokens || undefined
        return
      case 'goal':
        this.hasGoal = true
        return
      case 'compaction-end':
        if (event.failed) return
        this.compactions++
        this.justCompacted = true
        this.lastReplyTokens = undefined
        this.compactedMidTurn ||= this.endReason === undefined
        if (live) this.#onCompacted()
        return
      default:
    }
  }

  #open(briefId: string): void {
    this.briefId = briefId
    this.openingTurn = this.turn
    this.sinceBrief = new WorkSinceBrief()
    this.#onOpened?.()
  }
}

/**
 * Counts the whole log anew, and throws if it cannot. The fold that follows a session goes on past an event that it failed on, so
 * only this may say that a brief never arrived.
 */
export async function recount(session: Session): Promise<Usage> {
  const usage = new Usage(session, () => undefined)
  await session.visitEvents((event) => usage.apply(event, false), 0)
  return usage
}
