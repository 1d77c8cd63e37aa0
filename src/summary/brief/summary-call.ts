/** The summary call: on the session's own conversation while the provider has that cached, and otherwise on a transcript. */
import { Refusal } from '../../shared/language.ts'
import type { Conversation, ModelCall, ModelReply, Route } from '../../shared/ports/model.ts'
import { causeOf } from '../../shared/text.ts'
import { untilAborted } from '../abort.ts'
import { DEFAULT_MAX_INPUT_CHARS } from '../config.ts'
import { goneLines, REMOVED_MARKER } from '../recall/removals.ts'
import { estimateTokens, type Summary } from './brief.ts'
import { listFacts } from './fact-items.ts'
import { NO_SUMMARY } from './summary-call-text.ts'
import { instructionFor } from './summary-instruction.ts'
import { notesIn, whyNoSummary } from './summary-reply.ts'
import { type Redact, transcriptOf } from './transcript.ts'
import { realWindow } from './window.ts'
import type { BriefSource, Reading } from './write.ts'

/** The shortest time for which the large providers keep a prompt cached. */
const CACHE_LIFE_MS = 5 * 60_000

/** Code and logs have more tokens than `estimateTokens` says, so a transcript takes only this share of its room. */
const TRANSCRIPT_SHARE = 0.75

const MAX_SMALLER_TRANSCRIPTS = 2

/** The requests for one summary. They share one deadline, and one retry of a passing error. */
interface Job {
  source: BriefSource
  reading: Reading
  signal: AbortSignal
  hasRetried: boolean
}

function routeOf({ config, agent, model: ports }: BriefSource): Route {
  const { provider, model } = config.summary
  const route = provider && model ? { provider, model } : agent.lastRoute()
  if (!route) throw new Refusal(NO_SUMMARY.noRoute)
  ports.checkRoute(route)
  return route
}

/** Infinity if nothing is known. The session's overflows say something only about its own model. */
async function windowOf({ agent, model }: BriefSource, route: Route): Promise<number> {
  const assumed = await model.assumedWindow(route)
  const last = agent.lastRoute()
  const isOwn = last?.provider === route.provider && last.model === route.model
  return (isOwn ? realWindow(model, agent, assumed) : assumed) ?? Infinity
}

/** A whole brief takes at most a quarter of the window, so a longer summary would be of no use. */
const outputTokens = ({ config }: BriefSource, window: number): number =>
  Math.min(config.summary.maxOutputTokens, Math.ceil(window / 4))

async function ask(
  job: Job,
  send: (call: ModelCall) => Promise<ModelReply>,
  { messages, maxTokens }: Pick<ModelCall, 'messages' | 'maxTokens'>,
): Promise<ModelReply> {
  job.signal.throwIfAborted()
  const reply = await send({ sessionId: job.source.agent.session.id, messages, maxTokens, signal: job.signal })
  if (reply.failure?.kind !== 'passing' || job.hasRetried) return reply
  job.hasRetried = true
  return ask(job, send, { messages, maxTokens })
}

/** The conversation, if it may be sent unchanged and the provider is likely to have it cached. */
function warmConversation({ source: { config, agent, model }, reading }: Job): Conversation | undefined {
  const { provider, maxInputChars } = config.summary
  // Nothing can be taken out of the conversation, so the summary would bring back what the person removed.
  if (provider !== undefined || maxInputChars !== undefined || reading.changes.facts.length > 0) return undefined
  const conversation = model.conversationOf(agent)
  return conversation && Date.now() - conversation.repliedAt < CACHE_LIFE_MS ? conversation : undefined
}

/** Undefined, with no call, if the conversation is not warm or leaves no room for a summary. */
async function askOnConversation(job: Job, window: number): Promise<ModelReply | undefined> {
  const conversation = warmConversation(job)
  if (!conversation) return undefined
  const { source, reading } = job
  const instruction = instructionFor('conversation', reading.facts)
  const maxTokens = outputTokens(source, window)
  const size = Math.max(conversation.billedTokens, source.agent.contextTokens() ?? 0)
  if (size + estimateTokens(instruction) + maxTokens > window) return undefined
  return ask(job, (call) => conversation.extend(call), { messages: [instruction], maxTokens })
}

/** Redacts, and hides each line that the person took out of a fact wherever it is repeated, as in a tool's output. */
async function hidingRemoved({ logged, changes, redact }: Reading): Promise<Redact> {
  const wordings = new Map(changes.facts.map(({ id, text }) => [id, text ?? '']))
  const lines: string[] = []
  for (const { id, text } of listFacts(logged)) {
    const wording = wordings.get(id)
    if (wording !== undefined) lines.push(...goneLines(await redact(text), wording))
  }
  // A short line may be part of a longer one, which must then go first.
  lines.sort((a, b) => b.length - a.length)
  return async (text) => lines.reduce((shown, line) => shown.replaceAll(line, REMOVED_MARKER), await redact(text))
}

/** After an overflow it asks again with at most half as much. */
async function askOnTranscript(job: Job, route: Route, firstWindow: number): Promise<ModelReply> {
  const { source, reading } = job
  const instruction = instructionFor('transcript', reading.facts)
  const input = { ...reading, earlierSummary: source.earlier?.summary, redact: await hidingRemoved(reading) }
  let window = firstWindow
  let maxChars = (source.config.summary.maxInputChars ?? DEFAULT_MAX_INPUT_CHARS) - instruction.length
  for (let smaller = 0; ; smaller++) {
    const maxTokens = outputTokens(source, window)
    const room = (window - maxTokens - estimateTokens(instruction)) * TRANSCRIPT_SHARE
    const transcript = await transcriptOf(input, { maxChars, maxTokens: room })
    const messages = [transcript, instruction].filter(Boolean)
    const reply = await ask(job, (call) => source.model.complete(route, call), { messages, maxTokens })
    if (reply.failure?.kind !== 'overflow' || smaller === MAX_SMALLER_TRANSCRIPTS) return reply
    window = Math.min(window, reply.failure.statedWindow ?? Infinity)
    maxChars = Math.floor(transcript.length / 2)
  }
}

async function askEitherWay(job: Job, route: Route): Promise<ModelReply> {
  const window = await windowOf(job.source, route)
  const first = await askOnConversation(job, window)
  const isFinal = first?.failure ? first.failure.kind === 'account' : first && !whyNoSummary(first)
  if (first && isFinal) return first
  return askOnTranscript(job, route, Math.min(window, first?.failure?.statedWindow ?? Infinity))
}

async function withinTime<T>(ms: number, stop: AbortSignal, call: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const timeout = new AbortController()
  const signal = AbortSignal.any([stop, timeout.signal])
  const timer = setTimeout(() => timeout.abort(new Refusal(NO_SUMMARY.late(ms))), ms)
  try {
    return await untilAborted(call(signal), signal)
  } finally {
    clearTimeout(timer)
  }
}

/** Asks the model for a summary, which comes free of secrets. It throws a Refusal that says why there is none. */
export async function summarize(source: BriefSource, reading: Reading, stop: AbortSignal): Promise<Summary> {
  const route = routeOf(source)
  // A provider's error may quote the key that it refused.
  const failed = async (cause: string): Promise<Refusal> =>
    new Refusal(NO_SUMMARY.failed(causeOf(await reading.redact(cause))))
  const reply = await withinTime(source.config.summary.timeoutMs, stop, (signal) =>
    askEitherWay({ source, reading, signal, hasRetried: false }, route),
  ).catch(async (error: unknown) => {
    throw error instanceof Refusal ? error : await failed(causeOf(error))
  })
  if (reply.failure) throw await failed(reply.failure.message)
  const problem = whyNoSummary(reply)
  if (problem) throw new Refusal(problem)
  return { text: await reading.redact(notesIn(reply)), cutOff: reply.cutOff }
}
