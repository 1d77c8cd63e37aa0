/** What the arguments and results of dsh's own tools mean. */
import { asList, asObject, asText, type JsonObject, parseObject } from '../../json.ts'
import type { Answer, LogEntry } from '../../log-entry.ts'

export interface FinishedCall {
  name: string
  args: unknown
  output: string
  failed: boolean
  /** The person rejected its approval. */
  refused: boolean
}

const SHELLS = ['bash', 'pwsh']
const PLAN_FEEDBACK = 'The user chose to keep planning; their feedback: '

/** A command that exits non-zero is no error to dsh; it only ends its output with the status. */
const exitedBadly = (output: string): boolean =>
  /\[(?:exit code: -?[1-9]\d*|killed by signal: \w+|timed out after \d+ms)\]\s*$/.test(output.slice(-100))

function changedFiles(name: string, args: JsonObject, output: string): string[] {
  if (name === 'write' || name === 'edit') return [asText(args.file_path)]
  if (name === 'str_replace_editor') return args.command === 'view' ? [] : [asText(args.path)]
  // 0.2's patch tool can stop half-way with no error, so only its result tells what it changed.
  return name === 'apply_patch' ? [...output.matchAll(/^[AMD] (.+)$/gm)].map(([, path = '']) => path) : []
}

/** A question that the person skipped has no answer. */
export function pairAnswers(questions: unknown, answers: unknown): Answer[] {
  const asked = asList(questions).map(asObject)
  const given = asList(answers).map(asObject)
  return given
    .map((answer) => ({
      question: asText(asked.find((question) => question.id === answer.id)?.question),
      text: [...asList(answer.selected), answer.custom].map(asText).filter(Boolean).join('\n'),
    }))
    .filter((answer) => answer.text !== '')
}

export function answersIn({ name, args, output, failed }: FinishedCall): Answer[] {
  if (name === 'ask_user_question' && !failed)
    return pairAnswers(parseObject(args).questions, parseObject(output).answers)
  const at = name === 'exit_plan_mode' && failed ? output.indexOf(PLAN_FEEDBACK) : -1
  return at < 0 ? [] : [{ question: 'Approve this plan?', text: output.slice(at + PLAN_FEEDBACK.length) }]
}

export function describeCall({ name, args: rawArgs, output, failed, refused }: FinishedCall): LogEntry {
  const args = parseObject(rawArgs)
  const isCommand = SHELLS.includes(name)
  const named = asText(isCommand ? args.command : (args.file_path ?? args.path))
  const subject = named || (typeof rawArgs === 'string' ? rawArgs : JSON.stringify(args))
  const outcome = refused ? 'refused' : failed || (isCommand && exitedBadly(output)) ? 'failed' : 'ok'
  const changed = outcome === 'ok' ? changedFiles(name, args, output).filter(Boolean) : []
  return { kind: 'call', name, subject, outcome, isCommand, output, changedFiles: changed }
}
