/** Derives the entries that a brief and a recall are made from. It reads only our own events. */
import type { Call as CallEvent, EventOf, PacerEvent } from '../../shared/log/events.ts'
import type { Message } from '../../shared/log/content.ts'
import { commandOrPathOf, loadedSkill, proposedPlan, shellOf, workdirOf } from '../../shared/log/tools.ts'
import { parseObject } from '../../shared/json.ts'
import type { Session } from '../../shared/ports/session.ts'
import { BackgroundCommands } from './background-commands.ts'
import { type Call, type Entry, type EntryContent, OUTCOME_OF } from './entry.ts'

/** `result` is undefined for a call that its turn left open, such as one nested in a `run_code` that was cut off. */
function describeCall(call: CallEvent, result: EventOf<'result'> | undefined, directory: string | undefined): Call {
  const { name, approval } = call
  const args = parseObject(call.args)
  const isCommand = shellOf(name) !== undefined
  const isRefused = result && approval?.outcome === 'rejected' && approval.byPerson
  const lacksApproval = call.hasAsked && approval?.outcome !== 'granted' && result?.failed !== false
  const ending = lacksApproval ? 'not-started' : (result?.ending(isCommand) ?? 'cut-off')
  return {
    kind: 'call',
    name,
    args,
    subject: commandOrPathOf(name, args) || (typeof call.args === 'string' ? call.args : JSON.stringify(args)),
    outcome: isRefused ? 'refused' : OUTCOME_OF[ending],
    ...(ending === 'not-started' && !isRefused && { neverRan: true }),
    isCommand,
    output: result?.output() ?? '',
    directory,
    workdir: workdirOf(name, args),
    changedFiles: [],
    readFiles: [],
  }
}

/** Give `read` the events of one log from its start, in order. */
class EntryReader {
  turn = 0
  readonly #isSubagent: boolean
  readonly #background = new BackgroundCommands()
  /** The ids of the messages that were queued to start a turn, each with whether another turn was running then. */
  readonly #prompts = new Map<string, boolean>()
  /** The directory in which each open call began. */
  readonly #startedIn = new Map<CallEvent, string | undefined>()
  #directory: string | undefined
  #isInTurn = false
  /** The running turn has its request already, or the agent has replied in it. */
  #turnIsUnderWay = false
  #awaitsOwnTask: boolean
  /** A fork of a subagent is a top-level session, and the task that follows its descriptor is still not the person's. */
  #followsDescriptor = false

  constructor({ isSubagent, directory }: Session) {
    this.#isSubagent = this.#awaitsOwnTask = isSubagent
    this.#directory = directory
  }

  read(event: PacerEvent): EntryContent[] {
    switch (event.kind) {
      case 'input':
      case 'background-news':
      case 'plugin-input':
        return event.message ? this.#messageEntries(event.message(), event.kind === 'input' && event.inherited) : []
      case 'usage':
        if (event.source === 'failed-attempt') return []
        if (event.hiddenSeqs) return [{ kind: 'compaction', summary: event.text(), hiddenSeqs: event.hiddenSeqs }]
        this.#turnIsUnderWay = true
        return [{ kind: 'assistant', text: event.text() }]
      case 'result':
        return event.call ? this.#callEntries(event.call, event) : []
      case 'job-end':
        return this.#background.update(event.status)
      case 'turn-start':
      case 'turn-end':
        return this.#passTurnEdge(event)
      case 'todos':
        return [{ kind: 'todos', todos: event.todos() }]
      case 'notice':
      case 'goal':
      case 'team-task':
        return [{ ...event }]
      default:
        this.#note(event)
        return []
    }
  }

  #note(event: PacerEvent): void {
    if (event.kind === 'call') this.#startedIn.set(event, this.#directory)
    else if (event.kind === 'job-start') this.#background.forget(event.id)
    else if (event.kind === 'queued') for (const id of event.ids) this.#prompts.set(id, this.#isInTurn)
    else if (event.kind === 'task-follows') this.#followsDescriptor = true
    else if (event.kind === 'directory') this.#directory = event.path
  }

  #passTurnEdge(event: EventOf<'turn-start' | 'turn-end'>): EntryContent[] {
    const calls = (event.unended ?? []).flatMap((call) => this.#callEntries(call, undefined))
    this.#isInTurn = event.kind === 'turn-start'
    if (event.kind === 'turn-end') return [...calls, { kind: 'turn-end', reason: event.reason }]
    this.turn = event.turn
    this.#turnIsUnderWay = false
    return calls
  }

  #messageEntries(message: Message, inherited: boolean): EntryContent[] {
    const { id, from, name, text, task, answers, attachments, job } = message
    const queued = this.#prompts.get(id)
    const isPrompt = this.#prompts.delete(id)
    if (task !== undefined && (this.#followsDescriptor || (this.#awaitsOwnTask && !inherited))) {
      this.#awaitsOwnTask &&= inherited
      this.#followsDescriptor = false
      return [{ kind: 'message', id, from: 'task', text: task, midTurn: false }]
    }
    if (from === 'person') {
      const midTurn = this.#turnIsUnderWay
      this.#turnIsUnderWay ||= isPrompt
      const extras = { ...(queued && { queued }), ...(attachments.length > 0 && { attachments }) }
      return [answers ? { kind: 'answers', id, answers } : { kind: 'message', id, from, text, midTurn, ...extras }]
    }
    if (from === 'dsh') return job ? this.#background.update(job) : []
    if (from === 'subagent' || (from === 'agent' && !this.#isSubagent))
      return [{ kind: 'subagent-result', sessionId: message.senderId, text }]
    // What a plugin adds to a turn is context, which it adds to a successor's turns as well.
    if (from === 'channel' && !isPrompt) return []
    return (message.prompts ?? [text]).map((one) => ({ kind: 'instruction', source: from, name, text: one }))
  }

  /** A plan and a loaded skill stand in place of the call that brought them. */
  #callEntries(event: CallEvent, result: EventOf<'result'> | undefined): EntryContent[] {
    const { id = '', answers = [], review = 'unanswered', startedJob, job, ...effects } = result?.details() ?? {}
    const call = { ...describeCall(event, result, this.#startedIn.get(event)), ...effects }
    this.#startedIn.delete(event)
    const { name, args, outcome, output } = call
    const answered: EntryContent[] = answers.length > 0 ? [{ kind: 'answers', id, answers }] : []
    const [plan, skill] = [proposedPlan(name, args), loadedSkill(name, args)]
    if (plan !== undefined) return [{ kind: 'plan', text: plan, review }, ...answered]
    if (skill !== undefined && outcome === 'ok')
      return [{ kind: 'instruction', source: 'skill', name: skill, text: output }]
    if (startedJob) return [call, ...this.#background.start(startedJob, call)]
    return [call, ...(job ? this.#background.update(job, output) : answered)]
  }
}

/** Visits a log's entries in order, and lets dsh run every few milliseconds. The time that `visit` takes counts too. */
export function visitEntries(session: Session, visit: (entry: Entry) => void, signal?: AbortSignal): Promise<void> {
  const reader = new EntryReader(session)
  const read = (event: PacerEvent, seq: number): void => {
    for (const entry of reader.read(event)) visit(Object.assign(entry, { seq, turn: reader.turn, time: event.time }))
  }
  return session.visitEvents(read, 0, signal)
}

/** Passes on to `visit` the entries from before a handoff, which followed `turn` at the time `at`. The log may have gone on. */
export function untilHandoff(
  { turn = 0, at = 0 }: { turn?: number | undefined; at?: number | undefined },
  visit: (entry: Entry) => void,
): (entry: Entry) => void {
  let hasEnded = false
  return (entry) => {
    // Between the end of the last turn and the next one, only the time tells what came before the handoff.
    if (entry.turn > turn || (hasEnded && entry.time > at)) return
    hasEnded ||= entry.kind === 'turn-end' && entry.turn === turn
    visit(entry)
  }
}
