/** Reads a log's entries from our events, which have paired each call with its approval and its result already. */
import { parseObject } from '../../shared/json.ts'
import type { CallEnding, JobStatus, Message } from '../../shared/log/content.ts'
import type { Call, EventOf, PacerEvent } from '../../shared/log/events.ts'
import { commandOrPathOf, loadedSkill, proposedPlan } from '../../shared/log/tools.ts'
import type { Session } from '../../shared/ports/session.ts'
import { type CallEntry, type Entry, type EntryContent, type Outcome, todoLine, withRead } from './entry.ts'

const OUTCOME_OF: Record<CallEnding, Outcome> = {
  ok: 'ok',
  failed: 'failed',
  'timed-out': 'failed',
  dismissed: 'failed',
  'moved-to-background': 'running',
  'started-in-background': 'running',
  'not-started': 'stopped',
  stopped: 'stopped',
  'cut-off': 'unknown',
}

/** `result` is undefined for a call that its turn left open, such as one nested in a `run_code` that was cut off. */
function describeCall(call: Call, result: EventOf<'result'> | undefined, directory: string | undefined): CallEntry {
  const { name, approval } = call
  const args = parseObject(call.args)
  const isRefused = result && approval?.outcome === 'rejected' && approval.byPerson
  const lacksApproval = call.hasAsked && approval?.outcome !== 'granted' && result?.failed !== false
  const ending = lacksApproval ? 'not-started' : (result?.ending() ?? 'cut-off')
  return {
    kind: 'call',
    name,
    args,
    subject: commandOrPathOf(name, args) || (typeof call.args === 'string' ? call.args : JSON.stringify(args)),
    outcome: isRefused ? 'refused' : OUTCOME_OF[ending],
    neverRan: ending === 'not-started' && !isRefused,
    output: result?.output() ?? '',
    directory,
    changedFiles: [],
    readFiles: [],
  }
}

/** Give `read` the events of one log from its start, in order. News of a job changes the call that started it. */
class EntryReader {
  readonly #isSubagent: boolean
  /** By the job's id, with what is known of it so far. A quick job can end before the result that announces it is logged. */
  readonly #jobs = new Map<string, { call?: CallEntry; ended?: JobStatus }>()
  /** The ids of the messages that were queued to start a turn, each with whether another turn was running then. */
  readonly #prompts = new Map<string, boolean>()
  /** The directory in which each open call began. */
  readonly #startedIn = new Map<Call, string | undefined>()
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
    if (event.kind === 'call') this.#startedIn.set(event, this.#directory)
    // dsh numbers its jobs from 1 again after a restart.
    else if (event.kind === 'job-start') this.#jobs.delete(event.id)
    else if (event.kind === 'queued') for (const id of event.ids) this.#prompts.set(id, this.#isInTurn)
    else if (event.kind === 'task-follows') this.#followsDescriptor = true
    else if (event.kind === 'directory') this.#directory = event.path
    switch (event.kind) {
      case 'input':
      case 'background-news':
      case 'plugin-input':
        return event.message ? this.#messageEntries(event.message(), event.kind === 'input' && event.inherited) : []
      case 'usage':
        if (event.source === 'failed-attempt') return []
        if (event.hiddenSeqs) return [{ kind: 'compaction', text: event.text(), hiddenSeqs: event.hiddenSeqs }]
        this.#turnIsUnderWay = true
        return [{ kind: 'agent', text: event.text() }]
      case 'result':
        return event.call ? this.#callEntries(event.call, event) : []
      case 'job-end':
        return this.#noteJob(event.status)
      case 'turn-start':
      case 'turn-end': {
        const calls = (event.unended ?? []).flatMap((call) => this.#callEntries(call, undefined))
        this.#isInTurn = event.kind === 'turn-start'
        if (event.kind === 'turn-end') return [...calls, { ...event }]
        this.#turnIsUnderWay = false
        return calls
      }
      case 'todos': {
        const todos = event.todos()
        return [{ kind: 'todos', text: todos.map(todoLine).join('\n'), todos }]
      }
      case 'team-task':
        return [{ kind: 'team-task', text: `[${event.status}] ${event.text}` }]
      case 'notice':
      case 'goal':
        return [{ ...event }]
      default:
        return []
    }
  }

  /** `read` is the output that the agent has just read of the job. */
  #noteJob(status: JobStatus, read?: string): EntryContent[] {
    const { call } = this.#jobs.get(status.id) ?? {}
    if (!call) this.#jobs.set(status.id, { ended: status })
    else if (read !== undefined) {
      call.output = withRead(call.output, read)
      call.jobOutputs?.push(read)
    }
    // A read that began before the job ended can be logged after the end.
    if (!call || OUTCOME_OF[status.ending] === 'running') return []
    const isNews = call.outcome === 'running'
    call.outcome = OUTCOME_OF[status.ending]
    call.exitCode = status.exitCode ?? call.exitCode
    return isNews ? [{ kind: 'job-end', call }] : []
  }

  #messageEntries(message: Message, inherited: boolean): EntryContent[] {
    const { id, from, name, text, task, answers, attachments, job } = message
    const queued = this.#prompts.get(id) ?? false
    const isPrompt = this.#prompts.delete(id)
    if (task !== undefined && (this.#followsDescriptor || (this.#awaitsOwnTask && !inherited))) {
      this.#awaitsOwnTask &&= inherited
      this.#followsDescriptor = false
      return [{ kind: 'task', text: task }]
    }
    if (from === 'person') {
      const midTurn = this.#turnIsUnderWay
      this.#turnIsUnderWay ||= isPrompt
      return answers?.map((one) => ({ ...one, kind: 'answer' })) ?? [{ kind: from, text, midTurn, queued, attachments }]
    }
    if (from === 'dsh') return job ? this.#noteJob(job) : []
    // What a plugin adds to a turn is context, which it adds to a successor's turns as well.
    if (from === 'channel' && !isPrompt) return []
    if (from === 'subagent' || (from === 'agent' && !this.#isSubagent)) return [{ kind: 'subagent', text }]
    return (message.prompts ?? [text]).map((one) => ({ kind: 'instruction', source: from, name, text: one }))
  }

  /** A plan and a loaded skill stand in place of the call that brought them, and answers in place of its output. */
  #callEntries(event: Call, result: EventOf<'result'> | undefined): EntryContent[] {
    const { answers = [], review = 'unanswered', startedJob, job, ...effects } = result?.details() ?? {}
    const call: CallEntry = { ...describeCall(event, result, this.#startedIn.get(event)), ...effects }
    this.#startedIn.delete(event)
    const { name, args, outcome, output } = call
    const answered = answers.map((one): EntryContent => ({ ...one, kind: 'answer' }))
    const [plan, skill] = [proposedPlan(name, args), loadedSkill(name, args)]
    if (plan !== undefined) return [{ kind: 'plan', text: plan, review }, ...answered]
    if (skill !== undefined && outcome === 'ok')
      return [{ kind: 'instruction', source: 'skill', name: skill, text: output }]
    if (startedJob) {
      const ended = this.#jobs.get(startedJob)?.ended
      this.#jobs.set(startedJob, { call })
      call.jobOutputs = [output]
      return [call, ...(ended ? this.#noteJob(ended) : [])]
    }
    if (job) return [{ ...call, readsJobOf: this.#jobs.get(job.id)?.call }, ...this.#noteJob(job, output)]
    return answered.length > 0 ? [{ ...call, output: '' }, ...answered] : [call]
  }
}

/**
 * A log's entries in order, read with pauses. With `handoff` they are those from before a handoff, which followed `turn`
 * at the time `at`, since the log may have gone on.
 */
export async function readEntries(
  session: Session,
  signal?: AbortSignal,
  handoff: { turn?: number | undefined; at?: number | undefined } = { turn: Infinity },
): Promise<Entry[]> {
  const { turn: lastTurn = 0, at = 0 } = handoff
  const reader = new EntryReader(session)
  const entries: Entry[] = []
  let turn = 0
  let hasEnded = false
  function visit(event: PacerEvent, seq: number): void {
    if (event.kind === 'turn-start') turn = event.turn
    // Between the end of the last turn and the next one, only the time tells what came before the handoff.
    if (turn > lastTurn || (hasEnded && event.time > at)) return
    hasEnded ||= event.kind === 'turn-end' && turn === lastTurn
    for (const entry of reader.read(event)) entries.push(Object.assign(entry, { seq, turn, time: event.time }))
  }
  await session.visitEvents(visit, 0, signal)
  return entries
}
