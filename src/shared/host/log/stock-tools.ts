/** What the arguments and results of dsh's own tools mean. All of it reads text, so it runs only when asked for. */
import { asList, asObject, asText, type JsonObject, parseObject } from '../../json.ts'
import type { Call, EventOf } from '../../log/events.ts'
import type { Answer, CallEnding, JobStatus, PlanReview, ResultDetails } from '../../log/content.ts'
import { shellOf } from '../../log/tools.ts'
import { textOf } from './messages.ts'

const ENDING_OF_CODE = new Map<unknown, CallEnding>([
  ['ASK_CANCELLED', 'dismissed'],
  ['TOOL_TIMEOUT', 'timed-out'],
  ['ABORTED', 'cut-off'],
  ['TOOL_OUTCOME_UNKNOWN', 'cut-off'],
  ['ABORTED_BEFORE_DISPATCH', 'not-started'],
  ['TOOL_NOT_STARTED', 'not-started'],
])

const PLAN_FEEDBACK = 'The user chose to keep planning; their feedback: '

/** A shell tool ends its output with a status line, and at most one sentence after it. */
const STATUS_CHARS = 400
const SENT_TO_JOB =
  /(?:^started background job (\S+)|\[still running after \d+ms; moved to background job (\S+)\]\n.*)\s*$/
const FAILED_COMMAND = [
  /\[(?:exit code: -?[1-9]\d*|killed by signal: \w+|timed out after \d+ms)\]\s*$/,
  // The rest are the persistent shell's, which the `minimal` preset uses.
  /\[Command finished with exit code -?[1-9]\d*\]\s*$/,
  /\[(?:shell exited(?:: code -?[1-9]\d*)?|shell killed by signal: \w+|Command timed out or OOM)\]\nThe persistent .*\s*$/,
]

const KILLED_AT_TIMEOUT = /^\[(?:timed out after \d+ms|Command timed out or OOM)\]$/m
/** A job's status as dsh writes it for the model, in a notice and after each read of the job's output. */
const JOB_STATUS = /\[status: (\w+)(?:, ([^\]]*))?\](?:\. Read its output with job_output\.)?\s*$/

function commandEnding(output: string): CallEnding {
  const end = output.slice(-STATUS_CHARS)
  const [, started, moved] = SENT_TO_JOB.exec(end) ?? []
  if (started ?? moved) return started ? 'started-in-background' : 'moved-to-background'
  if (/^\[stopped: .*\]$/m.test(end)) return 'stopped'
  if (output.startsWith('Your command timed out after ')) return 'timed-out'
  if (!FAILED_COMMAND.some((pattern) => pattern.test(end))) return 'ok'
  return KILLED_AT_TIMEOUT.test(end) ? 'timed-out' : 'failed'
}

/** dsh calls a job `completed` whatever its exit code. */
export function jobStatus(id: string, status: string, detail = ''): JobStatus {
  const exitCode = Number(/^exit code: (-?\d+)/.exec(detail)?.[1] ?? 0)
  if (status === 'completed') return { id, ending: exitCode === 0 ? 'ok' : 'failed', exitCode }
  return { id, ending: status === 'killed' ? 'stopped' : status === 'failed' ? 'failed' : 'started-in-background' }
}

export function jobStatusIn(id: string, text: string): JobStatus | undefined {
  const [, status, detail] = JOB_STATUS.exec(text.slice(-STATUS_CHARS)) ?? []
  return status ? jobStatus(id, status, detail) : undefined
}

/** A command that timed out or was killed has none. */
function exitCodeOf(output: string): number | undefined {
  const [, code] =
    /\[(?:exit code:|Command finished with exit code) (-?\d+)\]\s*$/.exec(output.slice(-STATUS_CHARS)) ?? []
  return code === undefined ? undefined : Number(code)
}

function changedFiles(name: string, args: JsonObject, output: string): string[] {
  if (name === 'write' || name === 'edit') return [asText(args.file_path)]
  if (name === 'str_replace_editor') return args.command === 'view' ? [] : [asText(args.path)]
  // The patch tool can stop half-way with no error, so only its result tells what it changed.
  return name === 'apply_patch' ? [...output.matchAll(/^[AMD] (.+)$/gm)].map(([, path = '']) => path) : []
}

function readFiles(name: string, args: JsonObject): string[] {
  if (name === 'read') return [asText(args.file_path)]
  return name === 'str_replace_editor' && args.command === 'view' ? [asText(args.path)] : []
}

function pairAnswer(question: JsonObject, { selected, custom }: JsonObject): Answer {
  const offered = asList(question.options).map(asObject)
  const needsOptions = offered.length > 0 && (asText(custom) !== '' || offered.some(({ description }) => description))
  const lines = offered.map(({ label, description }) => [label, description].map(asText).filter(Boolean).join(': '))
  return {
    question: asText(question.question),
    text: [...asList(selected), custom].map(asText).filter(Boolean).join('\n'),
    ...(needsOptions && { options: lines.join('\n') }),
  }
}

/** A question that the person skipped has no answer. */
export function pairAnswers(questions: unknown, answers: unknown): Answer[] {
  const asked = asList(questions).map(asObject)
  const given = asList(answers).map(asObject)
  return given
    .map((answer) => pairAnswer(asObject(asked.find((question) => question.id === answer.id)), answer))
    .filter((answer) => answer.text !== '')
}

/** dsh marks the end of a review in no other way than by its fixed words. */
function planReview(isOk: boolean, output: string): PlanReview {
  if (output.includes('The user chose to keep planning')) return 'declined'
  if (output.includes('The user dismissed the plan review')) return 'dismissed'
  return isOk && output.startsWith('Plan approved') ? 'approved' : 'unanswered'
}

function answersIn(name: string, args: JsonObject, isOk: boolean, output: string): Answer[] {
  if (name === 'ask_user_question' && isOk) return pairAnswers(args.questions, parseObject(output).answers)
  const at = name === 'exit_plan_mode' ? output.indexOf(PLAN_FEEDBACK) : -1
  return at < 0 ? [] : [{ question: 'Approve this plan?', text: output.slice(at + PLAN_FEEDBACK.length) }]
}

/** The end of a call. It is a class, since a long log would otherwise hold three closures for each of its calls. */
export class LoggedResult implements EventOf<'result'> {
  readonly kind = 'result'
  readonly time: number
  readonly id: string
  readonly failed: boolean
  readonly synthetic: boolean
  call: Call | undefined
  /** Only a failed call has one. */
  readonly #errorCode: unknown
  readonly #content: unknown

  /** `body` is the part of the event's `data` that holds `isError` and `content`. */
  constructor(time: number, id: unknown, data: JsonObject, body: JsonObject) {
    this.time = time
    this.id = asText(id)
    this.failed = body.isError === true
    this.#errorCode = this.failed && asObject(data.error).code
    this.synthetic = this.#errorCode === 'TOOL_OUTCOME_UNKNOWN' || this.#errorCode === 'TOOL_NOT_STARTED'
    this.#content = body.content
  }

  output(): string {
    return textOf(this.#content)
  }

  ending(): CallEnding {
    if (!this.failed && shellOf(this.call?.name ?? '')) return commandEnding(this.output())
    // dsh marks a dismissed review in no other way than by its fixed words.
    if (/^(?:Error: )?The user dismissed the plan review/.test(this.output())) return 'dismissed'
    return this.failed ? (ENDING_OF_CODE.get(this.#errorCode) ?? 'failed') : 'ok'
  }

  details(): ResultDetails {
    const [name, args, output] = [this.call?.name ?? '', parseObject(this.call?.args), this.output()]
    const isOk = this.ending() === 'ok'
    const ifOk = (paths: string[]): string[] => (isOk ? paths.filter(Boolean) : [])
    const details: ResultDetails = {
      changedFiles: ifOk(changedFiles(name, args, output)),
      readFiles: ifOk(readFiles(name, args)),
      answers: answersIn(name, args, isOk, output),
    }
    if (name === 'exit_plan_mode') details.review = planReview(isOk, output)
    if (name === 'job_output') details.job = jobStatusIn(asText(args.job_id), output)
    if (!shellOf(name) || this.failed) return details
    const [, started, moved] = SENT_TO_JOB.exec(output.slice(-STATUS_CHARS)) ?? []
    return { ...details, exitCode: isOk ? 0 : exitCodeOf(output), startedJob: started ?? moved }
  }
}
