/** What a call was, in the terms that the folds share. It is worked out once for each call, and only when asked. */
import { type CallEnding, shellOf } from '../../shared/events.ts'
import { asText, parseObject } from '../../shared/json.ts'
import { type CommandLabel, labelCommand } from '../../shared/shell/label.ts'
import { oneLine } from '../../shared/text.ts'
import type { CallSpan } from '../spans.ts'

const MAX_TOOL_NAME_CHARS = 40

export interface DescribedCall {
  span: CallSpan
  /** Undefined for a tool that is not a shell. */
  command: CommandLabel | undefined
  /** The command's label, or else the tool's name. */
  subject: string
  ending: CallEnding
  /** It ran and failed. A command that goes on in the background has not failed yet. */
  failed: boolean
}

export function commandOf(tool: string, args: unknown): CommandLabel | undefined {
  const shell = shellOf(tool)
  const script = shell && asText(parseObject(args).command)
  return shell && script ? labelCommand(script, shell) : undefined
}

export const subjectOf = (tool: string, command: CommandLabel | undefined): string =>
  command?.label ?? oneLine(tool, MAX_TOOL_NAME_CHARS)

export function describeCall(span: CallSpan): DescribedCall {
  const command = commandOf(span.name, span.args)
  const ending = span.ending(command !== undefined)
  const failed = span.ran && (ending === 'timed-out' || (span.jobFailed ?? ending === 'failed'))
  return { span, command, subject: subjectOf(span.name, command), ending, failed }
}
