/** Writes a brief. It starts nothing and stores nothing. */
import { formatDuration } from '../../shared/duration.ts'
import { type Language, Refusal } from '../../shared/language.ts'
import type { LogEntry } from '../../shared/log-entry.ts'
import type { ModelPorts, Route } from '../../shared/ports/model.ts'
import type { Outlook } from '../../shared/ports/successors.ts'
import type { Secrets } from '../../shared/secrets/secrets.ts'
import { causeOf } from '../../shared/text.ts'
import type { Bilingual, DraftChanges } from '../../shared/wire.ts'
import { untilAborted } from '../abort.ts'
import type { SummaryConfig } from '../config.ts'

import { type BriefInput, renderBrief, type Summary } from './brief.ts'
import { entriesWithChanges, withChanges } from './changes.ts'
import { listFacts } from './fact-items.ts'
import type { Facts } from './facts.ts'
import type { StoredFacts } from './facts-schema.ts'
import { dropSurplus, fitFacts } from './fit.ts'
import { type FactSource, gatherFacts } from './gather.ts'
import { summaryRequest } from './transcript.ts'
import { WARNING } from './warning-text.ts'

/** All that a brief is written from. The agent may be in a turn: nothing here needs it idle. */
export interface BriefSource extends FactSource {
  model: ModelPorts
  config: SummaryConfig
  language: Language
  /** The latest turn to start, and the reason why it ended. */
  turn: number
  endReason: string | undefined
  earlier: { facts: StoredFacts; summary: string } | undefined
  outlook: Outlook
  /** How many tokens the brief may take. */
  maxTokens: number
  /** Searches the chain's logs and the person's changes. `texts` is whatever else the brief will quote. */
  findSecrets(texts: Iterable<string>): Promise<Secrets>
}

export interface Brief {
  text: string
  reason: BriefInput['reason']
  /** What the next handoff of the chain goes on from. */
  facts: Facts
  summary: string
  warning?: Bilingual | undefined
}

export interface Reading {
  changes: DraftChanges
  /** The log, less what the person removed. */
  entries: LogEntry[]
  /** The facts as the log has them, secrets included. The ids of a draft's changes refer to these. */
  logged: Facts
  /** The facts with the person's changes, free of secrets and within their limits. */
  facts: Facts
  redact: Secrets['clean']
}

/** Reads the facts of the whole chain, and joins the person's changes with them. */
export async function readFacts(source: BriefSource, changes: DraftChanges): Promise<Reading> {
  const { entries, facts: logged } = await gatherFacts(source)
  const { clean: redact } = await source.findSecrets(listFacts(logged).map(({ text }) => text))
  const facts = fitFacts(await redact(dropSurplus(withChanges(logged, changes))))
  return { changes, entries: entriesWithChanges(entries, changes.facts, logged.directory), logged, facts, redact }
}

function routeOf(source: BriefSource): Route {
  const { provider, model } = source.config.summary
  const route = provider && model ? { provider, model } : source.agent.lastRoute()
  if (!route) throw new Refusal({ en: 'the session has not used a model yet', zh: '本会话还没有用过模型' })
  source.model.checkRoute(route)
  return route
}

async function withinTime<T>(ms: number, stop: AbortSignal, call: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const time = formatDuration(ms)
  const late = new Refusal({
    en: `the summary call took more than ${time} (summary.timeoutMs)`,
    zh: `摘要调用超过了 ${time}（summary.timeoutMs）`,
  })
  const timeout = new AbortController()
  const signal = AbortSignal.any([stop, timeout.signal])
  const timer = setTimeout(() => timeout.abort(late), ms)
  try {
    return await untilAborted(call(signal), signal)
  } finally {
    clearTimeout(timer)
  }
}

/** Asks the model for a summary, which comes free of secrets. It throws a Refusal that says why there is none. */
export async function summarize(source: BriefSource, reading: Reading, stop: AbortSignal): Promise<Summary> {
  const { maxInputChars, maxOutputTokens, timeoutMs } = source.config.summary
  const route = routeOf(source)
  const request = await summaryRequest({
    ...reading,
    earlierSummary: source.earlier?.summary,
    maxChars: maxInputChars,
  })
  stop.throwIfAborted()

  const complete = (signal: AbortSignal): ReturnType<ModelPorts['complete']> =>
    source.model.complete({ route, ...request, maxTokens: maxOutputTokens, signal })
  const { text, cutOff } = await withinTime(timeoutMs, stop, complete).catch(async (error: unknown) => {
    if (error instanceof Refusal) throw error
    // A provider's error may quote the key that it refused.
    const cause = await reading.redact(causeOf(error))
    throw new Refusal({ en: `the summary call failed (${cause})`, zh: `摘要调用失败（${cause}）` })
  })

  if (text.trim() !== '') return { text: await reading.redact(text.trim()), cutOff }
  throw new Refusal(
    cutOff
      ? {
          en: 'the model reached summary.maxOutputTokens before it wrote any text',
          zh: '模型还没写出正文就达到了 summary.maxOutputTokens',
        }
      : { en: 'the model answered the summary call with no text', zh: '模型对摘要调用没有给出任何文字' },
  )
}

/** Calls no model. It throws a Refusal if the brief cannot be made to fit. */
export function assembleBrief(
  source: BriefSource,
  { facts, changes }: Reading,
  reason: Brief['reason'],
  summary: Summary | undefined,
): Brief {
  const text = renderBrief({
    facts,
    summary,
    sessionId: source.agent.session.id,
    turn: source.turn,
    reason,
    stopped: source.endReason === 'aborted' && changes.goal.trim() === '',
    outlook: source.outlook,
    template: source.config.handoff.promptTemplate,
    language: source.language,
    maxTokens: source.maxTokens,
  })
  return { text, reason, facts, summary: summary?.text ?? '', warning: summary?.cutOff ? WARNING.cutOff : undefined }
}
