/** Every text that a log holds, whatever kind of event it is in: reasoning and other plugins' messages too. */
import { asObject, type JsonObject, parseObject } from '../../json.ts'
import type { Answer } from '../../log/content.ts'
import type { Pausable } from '../../slices.ts'
import type { LogReader } from './reader.ts'

/** A request's header holds dsh's prompt and the tools' schemas. */
const SKIPPED_EVENTS = new Set(['request/header', 'step/start', 'step/end'])
/** Beside ids and other fields that hold no text, a reply repeats its pieces and its calls' arguments. */
const SKIPPED_FIELDS = new Set('id type role name callId toolCallId source usage stream arguments'.split(' '))
const NO_FIELDS = new Set<string>()
const MAX_EVENTS_SINCE_QUESTION = 200
const READ_AT_ONCE = 64
const SKIPPED_AT_ONCE = 1000

function addStrings(value: unknown, skipped: ReadonlySet<string>, texts: string[]): void {
  if (typeof value === 'string') texts.push(value)
  else if (typeof value !== 'object' || value === null) return
  // dsh freezes its events, and V8 runs `for of` on a frozen array much more slowly.
  else if (Array.isArray(value)) for (let at = 0; at < value.length; at++) addStrings(value[at], skipped, texts)
  else for (const key in value) if (!skipped.has(key)) addStrings((value as JsonObject)[key], skipped, texts)
}

/** Arguments are given as JSON, where a key labels its value, and also without JSON's escapes if they have any. */
function addArguments(args: unknown, texts: string[]): void {
  const json = typeof args === 'string' ? args : JSON.stringify(args)
  texts.push(json)
  if (json.includes('\\')) addStrings(parseObject(args), NO_FIELDS, texts)
}

/** The answers that the event at `index` holds. The person's first message after a reply answers that reply. */
function answersAt(log: LogReader, index: number): Answer[] {
  const event = log.at(index)
  if (event?.kind === 'result') return event.details().answers
  const message = event?.kind === 'input' ? event.message?.() : undefined
  if (message?.from !== 'person') return []
  if (message.answers) return message.answers
  for (let at = index - 1; at >= Math.max(0, index - MAX_EVENTS_SINCE_QUESTION); at--) {
    const before = log.at(at)
    if (before?.kind === 'usage' && before.source === 'reply') return [{ question: before.text(), text: message.text }]
    if (before?.kind === 'input' && before.fromPerson && before.message) break
  }
  return []
}

/** A message of one word may be a reply, and the result of the question tool holds a list of answers. */
const mayAnswer = (type: string, text: string): boolean =>
  (type === 'user/message' && text.length < 250 && !text.trim().includes(' ')) ||
  (text.startsWith('{') && text.slice(0, 2010).includes('"answers"'))

/** Has the reader read the events before `from`, with pauses. The first of `textsOf` would otherwise cost all that at once. */
export function* skipTo(log: LogReader, from: number): Pausable<void> {
  for (let end = SKIPPED_AT_ONCE; end <= Math.min(from, log.raw.length); end += SKIPPED_AT_ONCE) yield log.readUpTo(end)
}

export function* textsOf(log: LogReader, from: number): Generator<string | Answer> {
  const events = log.raw
  for (let index = from, end = events.length; index < end; index++) {
    const event = events[index]
    // Reading along spreads the reader's work over the caller's pauses.
    if (index % READ_AT_ONCE === 0) log.readUpTo(Math.min(index + READ_AT_ONCE, end))
    if (!event || SKIPPED_EVENTS.has(event.type)) continue
    const data = asObject(event.data)
    const texts: string[] = []
    if (data.arguments !== undefined) addArguments(data.arguments, texts)
    addStrings(data, SKIPPED_FIELDS, texts)
    let hasAnswers = false
    for (const text of texts) {
      hasAnswers ||= mayAnswer(event.type, text)
      yield text
    }
    if (hasAnswers) yield* answersAt(log, index)
  }
}
