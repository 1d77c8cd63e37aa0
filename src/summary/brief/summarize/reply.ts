/** Whether a model's reply is a summary. */
import type { Entry } from '../../log/entry.ts'
import type { ModelReply } from '../../../shared/ports/model.ts'
import { TEXT } from '../../text/index.ts'
import { TAG } from './instruction.ts'

/** The ways in which models begin a tool call. It arrives as text when the server does not parse it. */
const CALL_OPENINGS = [
  /<[|｜]+ ?(?:DSML|tool[_▁]call|python_tag)/,
  /<(?:\w+:)?(?:tool_calls?|tool_use|function_calls?)>/,
  /<(?:invoke name|function)=/,
  /\[TOOL_CALLS\]/,
  /\{\s*"name":\s*"[^"]+",\s*"(?:arguments|parameters|input)":/,
]

/** Markup that follows a backtick is being talked about. */
const CALL_MARKUP = new RegExp(`(?<!\`)(?:${CALL_OPENINGS.map(({ source }) => source).join('|')})`)

/** Less text than this before a tool call only announces the call, as in "Let me check the tests first." */
const MIN_CHARS_BEFORE_CALL = 200

const OUR_WORDS = [TEXT.en, TEXT.zh].flatMap(({ summaryCall }) => Object.values(summaryCall.instruction)).join('\n')

/** A reply is an echo when more than this share of it is sentences of ours. A shorter one may match by chance. */
const MAX_ECHOED_SHARE = 0.75
const MIN_ECHOED_CHARS = 40

/** A small model may give our instruction back, whole or in part. */
function isEcho(written: string): boolean {
  const sentences = written.split(/(?<=[.:。：\n])/).map((sentence) => sentence.trim())
  const echoed = sentences.filter((sentence) => OUR_WORDS.includes(sentence)).join('').length
  return echoed >= MIN_ECHOED_CHARS && echoed > sentences.join('').length * MAX_ECHOED_SHARE
}

/** Some models put their notes inside the tag that the instruction came in. */
export const notesIn = ({ text }: ModelReply): string =>
  text.replaceAll(new RegExp(`^\\s*<${TAG}>|</${TAG}>\\s*$`, 'g'), '').trim()

/** A summary has at least one byte for this many characters of the session. Two sentences are enough for any session. */
const CHARS_PER_BYTE = 100
const ENOUGH_BYTES = 160

/** Fewer bytes than this acknowledge the instruction, and are no notes however small the session. */
export const MIN_NOTES_BYTES = 32

/** The size below which a reply is no summary of these entries. In bytes, Chinese and English say about as much. */
export function leastBytesFor(entries: readonly Entry[]): number {
  let chars = 0
  for (const entry of entries) {
    if (entry.kind === 'call') chars += entry.subject.length + entry.output.length
    if (entry.kind === 'person' || entry.kind === 'task' || entry.kind === 'agent') chars += entry.text.length
    if (chars >= ENOUGH_BYTES * CHARS_PER_BYTE) return ENOUGH_BYTES
  }
  return Math.max(1, chars / CHARS_PER_BYTE)
}

type Problem = 'toolCall' | 'echo' | 'cutOff' | 'blank' | 'tooShort'

/** Judges a reply that did not fail. Undefined means that it can be used. */
export function whyNoSummary(reply: ModelReply, leastBytes: number): Problem | undefined {
  const { cutOff, calledTool } = reply
  const written = notesIn(reply)
  const callStart = CALL_MARKUP.exec(written)?.index ?? (calledTool ? written.length : Infinity)
  if (callStart < MIN_CHARS_BEFORE_CALL) return 'toolCall'
  if (isEcho(written)) return 'echo'
  if (Buffer.byteLength(written) >= leastBytes) return undefined
  if (cutOff) return 'cutOff'
  return written === '' ? 'blank' : 'tooShort'
}
