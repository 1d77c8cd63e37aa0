/** Writes a brief. It starts nothing and stores nothing. */
import { formatDuration } from '../../shared/duration.ts'
import { type Language, Refusal } from '../../shared/language.ts'
import type { LogEntry } from '../../shared/log-entry.ts'
import type { Agent } from '../../shared/ports/agent.ts'
import type { ModelPorts, Route } from '../../shared/ports/model.ts'
import { causeOf } from '../../shared/text.ts'
import type { Bilingual } from '../../shared/wire.ts'
import { untilAborted } from '../abort.ts'
import type { SummaryConfig } from '../config.ts'
import { loadRedactor, type Redact } from '../secrets/redactor.ts'
import { type BriefInput, renderBrief, type Summary } from './brief.ts'
import { BOTH_BEFORE, collectFacts, type Facts, type Said } from './facts.ts'
import { dropOldest, fitFacts, MAX_OTHERS_CHARS } from './fit.ts'
import { redactFacts } from './redact-facts.ts'
import { summaryRequest } from './transcript.ts'
import { WARNING } from './warning-text.ts'

/** All that a brief is written from. The agent may be in a turn: nothing here needs it idle. */
export interface BriefSource {
  agent: Agent
  model: ModelPorts
  config: SummaryConfig
  language: Language
  /** The latest turn to start, and the reason why it ended. */
  turn: number
  endReason: string | undefined
  /** The log holds a change of dsh's goal, so an earlier session's goal no longer counts. */
  hasGoal: boolean
  /** dsh's goal starts rounds by itself, or did so until this handoff held it back. */
  goalIsArmed: boolean
  /** The id of the brief that this session's log opens with, and what the session before handed over. */
  briefId: string | undefined
  earlier: { facts: Facts; summary: string } | undefined
  /** How many tokens the brief may take. */
  maxTokens: number
}

export interface Brief {
  text: string
  reason: BriefInput['reason']
  /** What the next handoff of the chain goes on from. */
  facts: Facts
  summary: string
  warning?: Bilingual | undefined
}

interface Reading {
  entries: LogEntry[]
  facts: Facts
  redact: Redact
}

function dshGoal({ agent, hasGoal, goalIsArmed }: BriefSource, inherited: Facts['goal']): Facts['goal'] {
  // A goal that was cleared here must not come back from the session before.
  const goal = hasGoal ? agent.goal() : inherited
  // After a restart dsh still calls a goal active, though it runs only once the person resumes it.
  return goal?.phase === 'active' && !goalIsArmed ? { ...goal, phase: 'disarmed' } : goal
}

/** The facts of the whole chain, free of secrets and within their limits. `goal` is what the person gave to `/handoff`. */
export async function readFacts(source: BriefSource, goal: string): Promise<Reading> {
  const { agent, config, earlier, briefId } = source
  const added: Said[] = goal.trim() === '' ? [] : [{ kind: 'goal', text: goal.trim() }]
  const redact = await loadRedactor(config.redactSecrets)
  const entries = [...agent.session.entries()]
  const logged = collectFacts(entries, earlier?.facts, briefId)
  const all = {
    ...logged,
    said: [...logged.said, ...added],
    beforeRequest: added.length > 0 ? BOTH_BEFORE : logged.beforeRequest,
    repliesTo: added.length > 0 ? undefined : logged.repliesTo,
    goal: dshGoal(source, logged.goal),
    jobs: agent.runningJobs(),
  }
  return { entries, redact, facts: fitFacts(await redactFacts(dropOldest(all, MAX_OTHERS_CHARS), redact)) }
}

function routeOf(source: BriefSource): Route {
  const { provider, model } = source.config.summary
  const route = provider && model ? { provider, model } : source.agent.lastRoute()
  if (!route) throw new Refusal({ en: 'the session has not used a model yet', zh: '本会话还没有用过模型' })
  source.model.checkRoute(route)
  return route
}

async function withinTime<T>(ms: number, pass: AbortSignal, call: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const time = formatDuration(ms)
  const late = new Refusal({
    en: `the summary call took more than ${time} (summary.timeoutMs)`,
    zh: `摘要调用超过了 ${time}（summary.timeoutMs）`,
  })
  const timeout = new AbortController()
  const signal = AbortSignal.any([pass, timeout.signal])
  const timer = setTimeout(() => timeout.abort(late), ms)
  try {
    return await untilAborted(call(signal), signal)
  } finally {
    clearTimeout(timer)
  }
}

async function summarize(source: BriefSource, reading: Reading, pass: AbortSignal): Promise<Summary> {
  const { maxInputChars, maxOutputTokens, timeoutMs } = source.config.summary
  const route = routeOf(source)
  const request = await summaryRequest({
    ...reading,
    earlierSummary: source.earlier?.summary,
    maxChars: maxInputChars,
  })
  pass.throwIfAborted()

  const complete = (signal: AbortSignal): ReturnType<ModelPorts['complete']> =>
    source.model.complete({ route, ...request, maxTokens: maxOutputTokens, signal })
  const { text, cutOff } = await withinTime(timeoutMs, pass, complete).catch(async (error: unknown) => {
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

/** An automatic brief needs its summary. One that the person asked for goes on with the facts alone, and says why. */
export async function writeBrief(
  source: BriefSource,
  signal: AbortSignal,
  reason: Brief['reason'],
  goal = '',
): Promise<Brief> {
  const { config } = source
  const reading = await readFacts(source, goal)
  const { facts } = reading
  const frame = {
    facts,
    sessionId: source.agent.session.id,
    turn: source.turn,
    reason,
    stopped: source.endReason === 'aborted' && goal.trim() === '',
    template: config.handoff.promptTemplate,
    language: source.language,
    maxTokens: source.maxTokens,
  }
  const finish = (summary: Summary | undefined, warning: Bilingual | undefined): Brief => {
    const text = renderBrief({ ...frame, summary })
    return { text, reason, facts, summary: summary?.text ?? '', warning }
  }
  // Rendered first, so that a brief which cannot fit fails before the call is paid for.
  const factsAlone = finish(undefined, WARNING.dryRunFacts)
  if (config.dryRun) return factsAlone
  try {
    const summary = await summarize(source, reading, signal)
    return finish(summary, summary.cutOff ? WARNING.cutOff : undefined)
  } catch (error) {
    if (reason !== 'manual' || signal.aborted) throw error
    return { ...factsAlone, warning: WARNING.factsOnly(error) }
  }
}
