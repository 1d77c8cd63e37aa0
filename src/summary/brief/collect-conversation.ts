/** Collects what was said in a session: requests, replies, instructions, plans, todos and the last answer. */
import { isDeepStrictEqual } from 'node:util'
import type { LogEntry } from '../../shared/log-entry.ts'
import {
  BOTH_BEFORE,
  type ConversationFacts,
  type Facts,
  type Instruction,
  isRequest,
  NO_FACTS,
  type Said,
} from './facts.ts'
import { asksQuestion, hasList, offersChoices, repliedTo } from './replies.ts'

type EntryOf<Kind> = Extract<LogEntry, { kind: Kind }>

/** The facts after the person has said one thing more. A short reply takes the agent's words before it along. */
export function withSaid(facts: Facts, said: Said): Facts {
  const next = { ...facts, said: [...facts.said] }
  addSaid(next, said)
  return next
}

/** Changes `facts`. `plan` is a plan that the person has just been shown. */
function addSaid(facts: ConversationFacts, said: Said, plan?: string): void {
  const isNewAnswer = !facts.beforeRequest.lastAnswer
  const answers =
    said.kind === 'message' || said.kind === 'goal' ? [facts.openQuestion, isNewAnswer ? facts.lastAnswer : ''] : []
  const repliesTo = repliedTo(said, [...(said.repliesTo ?? []), ...answers, plan])
  const { repliesTo: _offered, ...words } = said
  facts.said.push({ ...words, ...(repliesTo && { repliesTo }) })
  if (!isRequest(said)) return
  facts.beforeRequest = BOTH_BEFORE
  facts.openQuestion = undefined
  facts.instructions = facts.instructions.map((instruction) => ({ ...instruction, afterRequest: false }))
}

/** Give `read` each entry of one log in order. `facts` goes on from `earlier`, the facts of the session before. */
export class ConversationCollector {
  readonly facts: ConversationFacts
  readonly #earlier: ConversationFacts | undefined
  readonly #briefId: string | undefined
  /** A plan that was not approved, until the person next speaks. */
  #planInReview: string | undefined
  /** The last answer was the agent's final word in its turn. */
  #lastAnswerEndedTurn = true
  /** The agent's last two texts in this turn, since the person last spoke. */
  #latestTexts: string[] = []
  #hasReadTodos = false

  constructor(earlier: ConversationFacts | undefined, briefId: string | undefined) {
    const start = earlier ?? NO_FACTS
    this.facts = { ...start, said: [...start.said] }
    this.#earlier = earlier
    this.#briefId = briefId
    this.#planInReview = start.beforeRequest.lastAnswer ? undefined : start.proposedPlan?.text
  }

  read(entry: LogEntry): void {
    const { facts } = this
    switch (entry.kind) {
      case 'message':
        return entry.from === 'task' ? this.#task(entry.text) : this.#message(entry)
      case 'answers':
        return this.#answers(entry)
      case 'instruction':
        return this.#instruction(entry)
      case 'assistant':
        return this.#answer(entry.text)
      case 'plan':
        return this.#plan(entry)
      case 'todos':
        return this.#todos(entry.todos)
      case 'notice':
        if (entry.id === this.#briefId && !this.#earlier) facts.earlierBrief = entry.text
        return
      case 'turn-end':
        return this.#turnEnd()
      default:
    }
  }

  #said(said: Said): void {
    addSaid(this.facts, said, this.#planInReview)
    this.#planInReview = undefined
    this.#latestTexts = []
  }

  /** A model may explain the choices in its text, and give the question only their names. */
  #answers({ answers }: EntryOf<'answers'>): void {
    for (const { question, text, options = '' } of answers) {
      const explained = this.#latestTexts.slice(-1).filter(hasList)
      this.#said({ kind: 'answer', question, text, repliesTo: [...explained, options] })
    }
  }

  /** Choices that came with a tool call are followed by a closing word, which says nothing of them. */
  #turnEnd(): void {
    const [before = '', last] = this.#latestTexts
    if (last !== undefined && offersChoices(before) && !hasList(last)) this.facts.openQuestion ??= before
    this.#latestTexts = []
    this.#lastAnswerEndedTurn = true
  }

  #message({ text, midTurn }: EntryOf<'message'>): void {
    if (text.trim() === '') return
    const isRemark = midTurn && this.facts.said.some(isRequest)
    this.#said({ kind: 'message', text, ...(isRemark && { midTurn }) })
  }

  /** A subagent that was forked from the session before has its messages in the log too, and `earlier` has them all. */
  #task(text: string): void {
    if (this.#earlier) Object.assign(this.facts, this.#earlier, { said: [...this.#earlier.said] })
    else this.#said({ kind: 'task', text })
  }

  /** A reminder that fires again, or a skill that is loaded again, is listed once. */
  #instruction({ source, name, text }: EntryOf<'instruction'>): void {
    const isSame = (other: Instruction): boolean =>
      other.source === source && other.name === name && (source === 'skill' || other.text === text)
    const others = this.facts.instructions.filter((other) => !isSame(other))
    this.facts.instructions = [...others, { source, name, text, afterRequest: true }]
  }

  #answer(text: string): void {
    const { facts } = this
    if (text.trim() === '') return
    const displacesQuestion =
      this.#lastAnswerEndedTurn && !facts.beforeRequest.lastAnswer && asksQuestion(facts.lastAnswer)
    // The first is kept, because a successor repeats a question without the choices that went with it.
    if (displacesQuestion) facts.openQuestion ??= facts.lastAnswer
    facts.lastAnswer = text
    this.#latestTexts = [...this.#latestTexts.slice(-1), text]
    facts.beforeRequest = { ...facts.beforeRequest, lastAnswer: false }
    this.#lastAnswerEndedTurn = false
  }

  /** A successor's first list is the copy that it was given, which is no newer than the original. */
  #todos(todos: Facts['todos']): void {
    const { facts } = this
    const isCopy = !this.#hasReadTodos && isDeepStrictEqual(todos, facts.todos)
    this.#hasReadTodos = true
    if (isCopy) return
    facts.todos = todos
    facts.beforeRequest = { ...facts.beforeRequest, todos: false }
  }

  #plan({ text, review }: EntryOf<'plan'>): void {
    if (review === 'approved') this.facts.plan = text
    this.facts.proposedPlan = review === 'approved' ? undefined : { text, review }
    this.#planInReview = this.facts.proposedPlan?.text
  }
}
