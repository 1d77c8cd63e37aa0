/** The summary call: on the session's own conversation while the provider has that cached, and otherwise on a transcript. */
import { untilAborted } from '../../shared/abort.ts'
import { Refusal } from '../../shared/language.ts'
import { NO_TOKENS, type Route } from '../../shared/log/events.ts'
import type { ModelCall, ModelReply } from '../../shared/ports/model.ts'
import { runInSlices } from '../../shared/slices.ts'
import { causeOf, keepStart } from '../../shared/text.ts'
import { REMOVED_MARKER } from '../brief/facts/facts.ts'
import { goneLines, hiding, namesOf } from '../brief/facts/removals.ts'
import type { Summary } from '../brief/render/brief.ts'
import { estimateTokens } from '../brief/render/tokens.ts'
import { instructionFor, languageOfMessages } from '../brief/summarize/instruction.ts'
import { leastBytesFor, MIN_NOTES_BYTES, notesIn, whyNoSummary } from '../brief/summarize/reply.ts'
import { type Show, transcriptOf } from '../brief/summarize/transcript.ts'
import { DEFAULT_MAX_INPUT_CHARS } from '../config.ts'
import { TEXT } from '../text/index.ts'
import { type Material, realWindow } from './material.ts'

/** Providers count reasoning against the same cap as the text, so a model that reasons gets this much more. */
const REASONING_TOKENS = 8192

/** Code and logs have more tokens than `estimateTokens` says, so a transcript takes only this share of its room. */
const TRANSCRIPT_SHARE = 0.75

const MAX_SMALLER_TRANSCRIPTS = 2

/** The wait before a second try, when the provider names none. */
const DEFAULT_WAIT_MS = 500

/** The log as the model may see it, so that a new summary does not bring back what the person took out. */
async function showChanged({ logged, changedTexts: changed, redact }: Material): Promise<Show> {
  const inPlace = new Map(changed.map(([text, wording]) => [text, wording || REMOVED_MARKER]))
  const lines = new Set<string>()
  // The session's own brief has the inherited facts without their secrets.
  for (const [text, wording] of changed)
    for (const form of new Set([text, await redact(text)]))
      for (const line of await runInSlices(goneLines(form, wording))) lines.add(line)
  const hide = hiding((text) => inPlace.get(text), lines, redact)
  return async (text, entry) =>
    namesOf(entry, logged.directory).some((name) => inPlace.has(name)) ? REMOVED_MARKER : hide(text)
}

/** Makes as many requests as one summary takes, and notes what each was billed. `signal` aborts at the `deadline`. */
async function askModel(material: Material, route: Route, signal: AbortSignal, deadline: number): Promise<ModelReply> {
  const { source, entries, facts, changes } = material
  const { host, agent, session } = source
  const { provider, maxInputChars, maxOutputTokens } = source.config.summary
  const newGoal = await material.redact(changes.goal.trim())
  const language = languageOfMessages([
    ...facts.said.map(({ text }) => text),
    ...(facts.goal ? [facts.goal.objective] : []),
  ])
  const [assumed, last] = [await host.assumedWindow(route), agent.lastRoute()]
  // The session's overflows say something only about its own model.
  const isOwn = last?.provider === route.provider && last.model === route.model
  let window = isOwn ? realWindow(source, assumed) : (assumed ?? Infinity)
  // A whole brief takes at most a quarter of the window, so a longer summary would be of no use.
  const textTokens = (): number => Math.min(maxOutputTokens, Math.ceil(window / 4))
  let hasRetried = false

  /** Waits as long as a passing error calls for. It gives false at once if that would pass the deadline. */
  async function waitOut({ failure }: ModelReply): Promise<boolean> {
    if (failure?.kind !== 'passing') return true
    const ms = failure.retryAfterMs ?? DEFAULT_WAIT_MS
    if (performance.now() + ms >= deadline) return false
    const { promise, resolve } = Promise.withResolvers<void>()
    const timer = setTimeout(resolve, ms)
    await untilAborted(promise, signal).finally(() => clearTimeout(timer))
    return true
  }

  /** The first passing error of a summary is waited out, and its request is sent again. */
  async function ask(
    send: (call: ModelCall) => Promise<ModelReply>,
    messages: string[],
    spare: number,
  ): Promise<ModelReply> {
    signal.throwIfAborted()
    const reasoningTokens = Math.min(REASONING_TOKENS, Math.floor(spare))
    let reply: ModelReply | undefined
    try {
      reply = await untilAborted(
        send({ sessionId: session.id, messages, maxTokens: textTokens(), reasoningTokens, signal }),
        signal,
      )
    } finally {
      const call = { at: Date.now(), provider: route.provider, model: route.model, tokens: reply?.tokens ?? NO_TOKENS }
      void source.apply({ kind: 'summary-billed', call })
    }
    window = Math.min(window, reply.failure?.statedWindow ?? Infinity)
    if (reply.failure?.kind !== 'passing' || hasRetried || !(await waitOut(reply))) return reply
    hasRetried = true
    return ask(send, messages, spare)
  }

  // Nothing can be taken out of the conversation, so its summary would bring back what the person removed.
  const maySendAll = provider === undefined && maxInputChars === undefined && changes.facts.length === 0
  const conversation = maySendAll ? host.conversationOf(agent) : undefined
  if (conversation && Date.now() < conversation.cachedUntil) {
    const instruction = instructionFor('conversation', language, newGoal)
    const size = Math.max(conversation.billedTokens, agent.contextTokens() ?? 0)
    const spare = window - size - estimateTokens(instruction) - textTokens()
    if (spare >= 0) {
      const reply = await ask(conversation.extend, [instruction], spare / 2)
      const isFinal = reply.failure ? reply.failure.kind === 'account' : !whyNoSummary(reply, leastBytesFor(entries))
      if (isFinal || !(await waitOut(reply))) return reply
    }
  }

  const instruction = instructionFor('transcript', language)
  const input = {
    entries,
    briefId: source.usage.briefId,
    dshGoal: facts.goal,
    newGoal,
    show: await showChanged(material),
  }
  let maxChars = (maxInputChars ?? DEFAULT_MAX_INPUT_CHARS) - instruction.length
  // After an overflow it asks again with at most half as much.
  for (let smaller = 0; ; smaller++) {
    const spare = Math.min(REASONING_TOKENS, window / 8)
    const maxTokens = (window - textTokens() - spare - estimateTokens(instruction)) * TRANSCRIPT_SHARE
    const transcript = await transcriptOf(input, { maxChars, maxTokens })
    const reply = await ask((call) => host.complete(route, call), [transcript, instruction].filter(Boolean), spare)
    if (reply.failure?.kind !== 'overflow' || smaller === MAX_SMALLER_TRANSCRIPTS) return reply
    maxChars = Math.floor(transcript.length / 2)
  }
}

/**
 * Asks the model for a summary, which comes free of secrets. It throws a Refusal that says why there is none. Undefined
 * means that the reply was too short to be notes, and the session so small that its facts do without.
 */
export async function summarize(material: Material, stop: AbortSignal): Promise<Summary | undefined> {
  const { source, entries, redact } = material
  const { provider, model, timeoutMs, maxOutputTokens } = source.config.summary
  const route = provider && model ? { provider, model } : source.agent.lastRoute()
  if (!route) throw TEXT.refusal((t) => t.summaryCall.noRoute)
  source.host.checkRoute(route)
  const failed = async (message: string, waitMs?: number): Promise<Refusal> => {
    // A provider's error may quote the key that it refused.
    const cause = causeOf(await redact(message))
    return TEXT.refusal(({ summaryCall: t }) => (waitMs ? t.longWait(waitMs, cause) : t.failed(cause)))
  }

  const timeout = new AbortController()
  const timer = setTimeout(() => timeout.abort(TEXT.refusal((t) => t.summaryCall.late(timeoutMs))), timeoutMs)
  const signal = AbortSignal.any([stop, timeout.signal])
  const reply = await untilAborted(askModel(material, route, signal, performance.now() + timeoutMs), signal)
    .finally(() => clearTimeout(timer))
    .catch(async (error: unknown) => {
      throw error instanceof Refusal ? error : await failed(causeOf(error))
    })
  if (reply.failure) throw await failed(reply.failure.message, reply.failure.retryAfterMs)
  const problem = whyNoSummary(reply, leastBytesFor(entries))
  if (problem) throw TEXT.refusal((t) => t.summaryCall[problem])
  if (!reply.cutOff && Buffer.byteLength(notesIn(reply)) < MIN_NOTES_BYTES) return undefined

  // The room for reasoning is not for text, so text that ran on into it is cut.
  const text = await redact(notesIn(reply))
  const size = Math.min(reply.tokens.output, estimateTokens(text))
  if (size <= maxOutputTokens) return { text, cutOff: reply.cutOff }
  return { text: keepStart(text, Math.floor((text.length * maxOutputTokens) / size)), cutOff: true }
}
