/** A log as passages: the things that were said or done, each of which a search can find. */
import type { InstructionSource, PlanReview } from '../../shared/log/content.ts'
import { waitsForPerson, writesTodos } from '../../shared/log/tools.ts'
import type { Call, Entry } from '../log/entry.ts'

export const RECALL_TOOL = 'handoff_recall'

/** Who wrote a passage. A `draft` is what the person wrote into a brief, which is in no log. */
export type Origin =
  | { kind: 'person' | 'answer' | 'draft' | 'task' | 'agent' | 'subagent' | 'todos' | 'team-task' | 'compaction' }
  | { kind: 'instruction'; source: InstructionSource }
  | { kind: 'plan'; review: PlanReview }
  | Pick<Call, 'kind' | 'name' | 'outcome' | 'subject' | 'changedFiles'>

/** One text of a passage. Only a passage with several has labels. */
export interface Part {
  label?: 'question' | 'answer' | 'subject' | 'arguments' | 'output'
  text: string
}

export interface Passage {
  origin: Origin
  turn: number
  parts: Part[]
}

export const isByPerson = ({ origin: { kind } }: Passage): boolean =>
  kind === 'person' || kind === 'answer' || kind === 'draft'

/** Strings are written as they are, since JSON's escapes would hide their words and lines from a search. */
function callParts({ args, subject, output }: Call): Part[] {
  let isSubjectNamed = false
  let others = ''
  for (const key in args) {
    const value = args[key]
    if (value === subject) isSubjectNamed = true
    else others += `${others && '\n'}${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`
  }
  const parts: Part[] = []
  if (isSubjectNamed || others === '') parts.push({ label: 'subject', text: subject })
  if (others !== '') parts.push({ label: 'arguments', text: others })
  if (output !== '') parts.push({ label: 'output', text: output })
  return parts
}

/** Give `add` the entries of one log in order. */
export class PassageList {
  passages: Passage[] = []
  /** How many of them came before the latest compaction. The agent can still see the rest. */
  compacted = 0
  readonly #isSuccessor: boolean
  /** The calls that went on as background jobs, by their command. */
  readonly #jobs = new Map<string, Passage>()

  constructor(isSuccessor: boolean) {
    this.#isSuccessor = isSuccessor
  }

  add(entry: Entry): void {
    const { turn } = entry
    switch (entry.kind) {
      case 'message':
        if (entry.from === 'person') return this.#addText({ kind: 'person' }, turn, entry.text)
        // This task is a brief, and whatever stands before it was copied from the session before.
        if (this.#isSuccessor) return void (this.passages = [])
        return this.#addText({ kind: 'task' }, turn, entry.text)
      case 'answers':
        return this.#addAnswers(entry)
      case 'assistant':
        return this.#addText({ kind: 'agent' }, turn, entry.text)
      case 'instruction':
        return this.#addText({ kind: 'instruction', source: entry.source }, turn, entry.text)
      case 'plan':
        return this.#addText({ kind: 'plan', review: entry.review }, turn, entry.text)
      case 'call':
        return this.#addCall(entry)
      case 'job':
        return this.#updateJob(entry)
      case 'subagent-result':
        return this.#addText({ kind: 'subagent' }, turn, entry.text)
      case 'todos':
        return this.#addText(
          { kind: 'todos' },
          turn,
          entry.todos.map((todo) => `[${todo.status}] ${todo.content}`).join('\n'),
        )
      case 'team-task':
        return this.#addText({ kind: 'team-task' }, turn, `[${entry.status}] ${entry.text}`)
      case 'compaction':
        this.compacted = this.passages.length
        return this.#addText({ kind: 'compaction' }, turn, entry.summary)
      // Our own messages only repeat what is found elsewhere, and a dsh goal is in the brief.
      case 'notice':
      case 'goal':
      case 'turn-end':
    }
  }

  #addText(origin: Origin, turn: number, text: string): void {
    if (/\S/.test(text)) this.passages.push({ origin, turn, parts: [{ text }] })
  }

  #addAnswers({ answers, turn }: Extract<Entry, { kind: 'answers' }>): void {
    // The call that asked keeps the options. Its output is these answers again.
    const asked = this.passages.at(-1)
    if (asked?.origin.kind === 'call' && waitsForPerson(asked.origin.name))
      asked.parts = asked.parts.filter(({ label }) => label !== 'output')
    for (const { question, text } of answers) {
      const parts: Part[] = [
        { label: 'question', text: question },
        { label: 'answer', text },
      ]
      this.passages.push({ origin: { kind: 'answer' }, turn, parts })
    }
  }

  #addCall(call: Call & { turn: number }): void {
    const { kind, name, outcome, subject, changedFiles, turn } = call
    // An earlier search would be the newest match of the same search. The todo list has a passage of its own.
    if (name === RECALL_TOOL || (writesTodos(name) && outcome === 'ok')) return
    const passage: Passage = { origin: { kind, name, outcome, subject, changedFiles }, turn, parts: callParts(call) }
    this.passages.push(passage)
    if (outcome === 'running') this.#jobs.set(subject, passage)
  }

  #updateJob({ command, outcome, output }: Extract<Entry, { kind: 'job' }>): void {
    const started = this.#jobs.get(command)
    if (started?.origin.kind !== 'call') return
    started.origin.outcome = outcome
    if (output !== '')
      started.parts = [...started.parts.filter(({ label }) => label !== 'output'), { label: 'output', text: output }]
  }
}
