/** The summary call: on the session's own conversation while the provider has that cached, and otherwise on a transcript. */
import { untilAborted } from '../../../shared/abort.ts'
import { type Language, Refusal } from '../../../shared/language.ts'
import type { Route } from '../../../shared/ports/agent.ts'
import type { Conversation, ModelPorts, ModelReply } from '../../../shared/ports/model.ts'
import { runInSlices } from '../../../shared/slices.ts'
import { causeOf, keepStart } from '../../../shared/text.ts'
import { DEFAULT_MAX_INPUT_CHARS, type SummaryConfig } from '../../config.ts'
import { TEXT } from '../../text/index.ts'
import { entriesWithChanges } from '../facts/changes.ts'
import { listFacts } from '../facts/items.ts'
import { changedTexts, goneLines, hideLines } from '../facts/removals.ts'
import type { Summary } from '../render/brief.ts'
import { estimateTokens } from '../render/tokens.ts'
import { realWindow } from '../window.ts'
import type { Material } from '../material.ts'
import { instructionFor, languageOfMessages } from './instruction.ts'
import { type RequestOptions, Requests } from './model-calls.ts'
import { leastBytesFor, MIN_NOTES_BYTES, notesIn, whyNoSummary } from './reply.ts'
import { type Redact, transcriptOf } from './transcript.ts'

/** Providers count reasoning against the same cap as the text, so a model that reasons gets this much more. */
const REASONING_TOKENS = 8192

/** Code and logs have more tokens than `estimateTokens` says, so a transcript takes only this share of its room. */
const TRANSCRIPT_SHARE = 0.75

const MAX_SMALLER_TRANSCRIPTS = 2

export interface SummaryOptions extends Pick<RequestOptions, 'stop' | 'onBilled'> {
  model: ModelPorts
  config: SummaryConfig['summary']
}

interface Job extends Material, SummaryOptions {
  route: Route
  requests: Requests
  language: Language
  /** The goal that the person gave with this handoff, free of secrets, or else empty. */
  newGoal: string
  /** A shorter reply is no summary of this session. */
  leastBytes: number
}

function routeOf({ agent }: Material, { config: { provider, model }, model: ports }: SummaryOptions): Route {
  const route = provider && model ? { provider, model } : agent.lastRoute()
  if (!route) throw TEXT.refusal((t) => t.summaryCall.noRoute)
  ports.checkRoute(route)
  return route
}

/** Infinity if nothing is known. The session's overflows say something only about its own model. */
async function windowOf({ agent, model, route }: Job): Promise<number> {
  const assumed = await model.assumedWindow(route)
  const last = agent.lastRoute()
  const isOwn = last?.provider === route.provider && last.model === route.model
  return (isOwn ? realWindow(model, agent, assumed) : assumed) ?? Infinity
}

/** A whole brief takes at most a quarter of the window, so a longer summary would be of no use. */
const textTokens = ({ config }: Job, window: number): number => Math.min(config.maxOutputTokens, Math.ceil(window / 4))

/** The conversation, if it may be sent unchanged and the provider is likely to have it cached. */
function warmConversation({ config, agent, model, changes }: Job): Conversation | undefined {
  const { provider, maxInputChars } = config
  // Nothing can be taken out of the conversation, so the summary would bring back what the person removed.
  if (provider !== undefined || maxInputChars !== undefined || changes.facts.length > 0) return undefined
  const conversation = model.conversationOf(agent)
  return conversation && Date.now() < conversation.cachedUntil ? conversation : undefined
}

/** Undefined, with no call, if the conversation is not warm or leaves no room for a summary. */
async function askOnConversation(job: Job, window: number): Promise<ModelReply | undefined> {
  const conversation = warmConversation(job)
  if (!conversation) return undefined
  const instruction = instructionFor('conversation', job.language, job.newGoal)
  const maxTokens = textTokens(job, window)
  const size = Math.max(conversation.billedTokens, job.agent.contextTokens() ?? 0)
  const spare = window - size - estimateTokens(instruction) - maxTokens
  if (spare < 0) return undefined
  const reasoningTokens = Math.min(REASONING_TOKENS, Math.floor(spare / 2))
  return job.requests.ask(conversation.extend, { messages: [instruction], maxTokens, reasoningTokens })
}

/** Redacts, and hides each line that the person took out of a fact wherever it is repeated, as in a tool's output. */
async function hidingRemoved({ logged, changes, redact }: Material): Promise<Redact> {
  if (changes.facts.length === 0) return redact
  const lines: string[] = []
  for (const [text, wording] of changedTexts(listFacts(logged), changes.facts))
    lines.push(...goneLines(await redact(text), wording))
  return async (text) => runInSlices(hideLines(await redact(text), lines))
}

/** After an overflow it asks again with at most half as much. */
async function askOnTranscript(job: Job, firstWindow: number): Promise<ModelReply> {
  const { briefId, changes, logged, route, requests, newGoal } = job
  const instruction = instructionFor('transcript', job.language)
  const entries = await runInSlices(entriesWithChanges(job.entries, changes.facts, logged.directory))
  const input = { entries, briefId, dshGoal: job.facts.goal, newGoal, redact: await hidingRemoved(job) }
  let window = firstWindow
  let maxChars = (job.config.maxInputChars ?? DEFAULT_MAX_INPUT_CHARS) - instruction.length
  for (let smaller = 0; ; smaller++) {
    const maxTokens = textTokens(job, window)
    const reasoningTokens = Math.min(REASONING_TOKENS, Math.floor(window / 8))
    const room = (window - maxTokens - reasoningTokens - estimateTokens(instruction)) * TRANSCRIPT_SHARE
    const transcript = await transcriptOf(input, { maxChars, maxTokens: room })
    const request = { messages: [transcript, instruction].filter(Boolean), maxTokens, reasoningTokens }
    const reply = await requests.ask((call) => job.model.complete(route, call), request)
    if (reply.failure?.kind !== 'overflow' || smaller === MAX_SMALLER_TRANSCRIPTS) return reply
    window = Math.min(window, reply.failure.statedWindow ?? Infinity)
    maxChars = Math.floor(transcript.length / 2)
  }
}

async function askEitherWay(job: Job): Promise<ModelReply> {
  const window = await windowOf(job)
  const first = await askOnConversation(job, window)
  if (!first) return askOnTranscript(job, window)
  const isFinal = first.failure ? first.failure.kind === 'account' : !whyNoSummary(first, job.leastBytes)
  if (isFinal || !(await job.requests.waitOut(first))) return first
  return askOnTranscript(job, Math.min(window, first.failure?.statedWindow ?? Infinity))
}

/** The room for reasoning is not for text, so text that ran on into it is cut. */
function withinCap(text: string, { tokens, cutOff }: ModelReply, cap: number): Summary {
  const size = Math.min(tokens.output, estimateTokens(text))
  return size > cap ? { text: keepStart(text, Math.floor((text.length * cap) / size)), cutOff: true } : { text, cutOff }
}

/**
 * Asks the model for a summary, which comes free of secrets. It throws a Refusal that says why there is none. Undefined
 * means that the reply was too short to be notes, and the session so small that its facts do without.
 */
export async function summarize(material: Material, options: SummaryOptions): Promise<Summary | undefined> {
  const { timeoutMs, maxOutputTokens } = options.config
  const { entries, facts, changes, redact } = material
  const route = routeOf(material, options)
  const newGoal = await redact(changes.goal.trim())
  const written = [...facts.said.map(({ text }) => text), ...(facts.goal ? [facts.goal.objective] : [])]
  const [language, leastBytes] = [languageOfMessages(written), leastBytesFor(entries)]
  const failed = async (message: string, waitMs?: number): Promise<Refusal> => {
    // A provider's error may quote the key that it refused.
    const cause = causeOf(await redact(message))
    return TEXT.refusal(({ summaryCall: t }) => (waitMs ? t.longWait(waitMs, cause) : t.failed(cause)))
  }

  const requests = new Requests({ ...options, sessionId: material.sessionId, route, timeoutMs })
  const asked = askEitherWay({ ...material, ...options, route, requests, language, newGoal, leastBytes })
  const reply = await untilAborted(asked, requests.signal)
    .finally(() => requests.close())
    .catch(async (error: unknown) => {
      throw error instanceof Refusal ? error : await failed(causeOf(error))
    })
  if (reply.failure) throw await failed(reply.failure.message, reply.failure.retryAfterMs)
  const problem = whyNoSummary(reply, leastBytes)
  if (problem) throw TEXT.refusal((t) => t.summaryCall[problem])
  if (!reply.cutOff && Buffer.byteLength(notesIn(reply)) < MIN_NOTES_BYTES) return undefined
  return withinCap(await redact(notesIn(reply)), reply, maxOutputTokens)
}
