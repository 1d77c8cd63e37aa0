/** Collects what was said in a session: requests, replies, instructions, plans, todos and the last answer. */
import { isDeepStrictEqual } from 'node:util'
import type { Todo } from '../../../shared/log/content.ts'
import type { Entry } from '../../log/entry.ts'
import { readSummary } from '../../../shared/wire/notices.ts'
import {
  BOTH_BEFORE,
  type ConversationFacts,
  type Instruction,
  isRequest,
  NO_FACTS,
  type Said,
  startOfLatest,
} from './facts.ts'

type EntryOf<Kind> = Extract<Entry, { kind: Kind }>

/** Room for "yes, do that", or for eight Chinese characters. Bytes of UTF-8 weigh most languages about alike. */
const SHORT_REPLY_BYTES = 24

const isShort = (text: string): boolean => Buffer.byteLength(text.trim()) <= SHORT_REPLY_BYTES

/** A reminder that fires again, or a skill that is loaded again, is listed once. */
const keyOf = ({ source, name, text }: Instruction): string => `${source} ${name} ${source === 'skill' ? '' : text}`

/** Give `read` each entry of one log in order. It goes on from `earlier`, the facts of the session before, and leaves them as they are. */
export class ConversationCollector {
  readonly #earlier: ConversationFacts | undefined
  readonly #briefId: string | undefined
  #facts!: ConversationFacts
  #instructions!: Map<string, Instruction>
  /** The instructions that came after the latest request. */
  #newInstructions!: Set<Instruction>
  /** The requests of the running turn, and the remarks that the agent has said nothing after. */
  #requests: Said[] = []
  #remarks: Said[] = []
  /** The latest requests whose turns ended before they were finished. */
  #leftOpen: Said[] = []
  /** The text of the agent's latest reply in this turn, until the person speaks. */
  #reply = ''
  /** A plan that was not approved, until the person next speaks. */
  #planInReview: string | undefined
  #turnWasAskedToEnd = false
  #hasReadTodos = false

  constructor(earlier: ConversationFacts | undefined, briefId?: string) {
    this.#earlier = earlier
    this.#briefId = briefId
    this.#startFrom(earlier ?? NO_FACTS)
  }

  read(entry: Entry): void {
    switch (entry.kind) {
      case 'person':
        return this.#message(entry)
      case 'task':
        // A subagent that was forked from the session before has its messages in the log too, and `earlier` has them all.
        if (this.#earlier) return this.#startFrom({ ...this.#earlier, wrapUp: undefined })
        return this.add({ kind: 'task', text: entry.text })
      case 'answer': {
        const { kind, question, text, options } = entry
        return this.add({ kind, question, text }, [isShort(text) ? this.#reply : '', options, this.#planInReview])
      }
      case 'instruction':
        return this.#instruction(entry)
      case 'agent':
        return this.#answer(entry.text)
      case 'plan':
        return this.#plan(entry)
      case 'todos':
        return this.#todos(entry.todos)
      case 'notice':
        return this.#notice(entry)
      case 'turn-end':
        return this.#turnEnd(entry.reason)
      default:
    }
  }

  /** Adds words of the person's. `before` is what they reply to, and by default a short message replies to the agent's last words. */
  add(words: Said, before = this.#shortlyBefore(words)): void {
    const facts = this.#facts
    const repliesTo = [...new Set(before)].filter((text): text is string => Boolean(text))
    const said: Said = { ...words, ...(repliesTo.length > 0 && { repliesTo }) }
    if (isRequest(said)) this.#request(said)
    else if (said.midTurn) this.#remarks.push(said)
    facts.said.push(said)
    if (facts.wrapUp) facts.wrapUp = 'overtaken'
    this.#planInReview = undefined
    this.#reply = ''
  }

  facts(): ConversationFacts {
    const instructions = [...this.#instructions.values()].map((instruction) => ({
      ...instruction,
      afterRequest: this.#newInstructions.has(instruction),
    }))
    return { ...this.#facts, instructions }
  }

  #startFrom(start: ConversationFacts): void {
    this.#facts = { ...start, said: start.said.map((said) => ({ ...said })) }
    this.#leftOpen = this.#facts.said.filter(({ unfinished }) => unfinished === 'open')
    this.#instructions = new Map(start.instructions.map((instruction) => [keyOf(instruction), instruction]))
    this.#newInstructions = new Set(start.instructions.filter(({ afterRequest }) => afterRequest))
    this.#planInReview = start.beforeRequest.lastAnswer ? undefined : start.proposedPlan?.text
  }

  /** Turns without the person may have followed the answer to their last message, so that answer comes along too. */
  #shortlyBefore({ kind, text, queued, midTurn }: Said): (string | undefined)[] {
    const { said, lastAnswer, beforeRequest } = this.#facts
    if (queued || (kind !== 'message' && kind !== 'goal') || !isShort(text)) return []
    const ownAnswer = midTurn ? undefined : said.findLast(isRequest)?.answer
    return [ownAnswer, beforeRequest.lastAnswer ? '' : lastAnswer, this.#planInReview]
  }

  #request(request: Said): void {
    const facts = this.#facts
    if (!request.queued) {
      for (const older of facts.said.slice(startOfLatest(facts.said))) {
        if (older.unfinished) older.leftAs = older.unfinished
        older.answer = older.unfinished = undefined
      }
      this.#remarks = []
      this.#leftOpen = []
      if (facts.wrapUp === 'overtaken' || request.kind === 'goal') facts.wrapUp = undefined
    }
    request.unfinished = 'open'
    this.#requests.push(request)
    facts.beforeRequest = BOTH_BEFORE
    this.#newInstructions.clear()
  }

  #message({ text, midTurn, queued, attachments }: EntryOf<'person'>): void {
    if (text.trim() !== '') this.add({ kind: 'message', text, midTurn, queued: queued && !midTurn, attachments })
  }

  #instruction({ source, name, text }: EntryOf<'instruction'>): void {
    const instruction = { source, name, text, afterRequest: true }
    const key = keyOf(instruction)
    this.#instructions.delete(key)
    this.#instructions.set(key, instruction)
    this.#newInstructions.add(instruction)
  }

  #answer(text: string): void {
    const facts = this.#facts
    this.#reply = text.trim() && text
    if (this.#reply === '') return
    for (const said of [...this.#requests, ...this.#remarks.splice(0)]) said.answer = text
    facts.lastAnswer = text
    facts.beforeRequest = { ...facts.beforeRequest, lastAnswer: false }
  }

  #notice({ id, text, summary }: EntryOf<'notice'>): void {
    const facts = this.#facts
    const kind = readSummary(summary)?.kind
    if (id === this.#briefId && !this.#earlier) facts.earlierBrief = text
    if (kind === 'brief' || kind === 'goOn') facts.wrapUp = undefined
    if (kind !== 'wrapUp' && kind !== 'wrapUpReminder') return
    this.#turnWasAskedToEnd = true
    // A reminder does not undo what the person wrote after the first notice.
    if (kind === 'wrapUp') facts.wrapUp = 'asked'
  }

  /** A turn with no request of its own, such as a successor's first, goes on with the requests that were left open. */
  #turnEnd(reason: string): void {
    const requests = this.#requests.splice(0)
    if (reason === 'aborted') for (const request of requests) request.unfinished = 'stopped'
    else if (reason !== 'completed' || this.#turnWasAskedToEnd) this.#leftOpen.push(...requests)
    else for (const request of requests.length > 0 ? requests : this.#leftOpen.splice(0)) request.unfinished = undefined
    this.#turnWasAskedToEnd = false
    this.#reply = ''
  }

  /** A successor's first list is the copy that it was given, which is no newer than the original. */
  #todos(todos: Todo[]): void {
    const facts = this.#facts
    const isCopy = !this.#hasReadTodos && isDeepStrictEqual(todos, facts.todos)
    this.#hasReadTodos = true
    if (isCopy) return
    facts.todos = todos
    facts.beforeRequest = { ...facts.beforeRequest, todos: false }
  }

  #plan({ text, review }: EntryOf<'plan'>): void {
    if (review === 'approved') this.#facts.plan = text
    this.#facts.proposedPlan = review === 'approved' ? undefined : { text, review }
    this.#planInReview = this.#facts.proposedPlan?.text
  }
}
