/** Reads the facts of a brief, and assembles it. It starts nothing and stores nothing. */
import type { Language } from '../../shared/language.ts'
import type { LogEntry } from '../../shared/log-entry.ts'
import type { ModelPorts } from '../../shared/ports/model.ts'
import type { Outlook } from '../../shared/ports/successors.ts'
import type { Secrets } from '../../shared/secrets/secrets.ts'
import type { Bilingual, DraftChanges } from '../../shared/wire.ts'
import type { SummaryConfig } from '../config.ts'

import { type BriefInput, fitBrief, renderBrief, type Summary } from './brief.ts'
import { entriesWithChanges, withChanges } from './changes.ts'
import { listFacts } from './fact-items.ts'
import type { Facts } from './facts.ts'
import type { StoredFacts } from './facts-schema.ts'
import { dropSurplus, fitFacts } from './fit.ts'
import { readAhead } from './fit-conversation.ts'
import { type FactSource, gatherFacts } from './gather.ts'
import { WARNING } from './warning-text.ts'

/** All that a brief is written from. The agent may be in a turn: nothing here needs it idle. */
export interface BriefSource extends FactSource {
  model: ModelPorts
  config: SummaryConfig
  language: Language
  /** The latest turn to start, and the reason why it ended. */
  turn: number
  endReason: string | undefined
  /** That turn ended early because we asked for it. */
  wrappedUp: boolean
  earlier: { facts: StoredFacts; summary: string } | undefined
  outlook: Outlook
  /** How many tokens the brief may take. */
  maxTokens: number
  /** Searches the chain's logs and the person's changes. `texts` is whatever else the brief will quote. */
  findSecrets(texts: Iterable<string>): Promise<Secrets>
}

export interface Brief {
  text: string
  /** The same brief in fewer tokens, or as short as it can be. */
  within(this: void, maxTokens: number): string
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
  const selected = dropSurplus(await readAhead(withChanges(logged, changes)))
  const facts = fitFacts(await readAhead(await redact(selected)))
  return { changes, entries: entriesWithChanges(entries, changes.facts, logged.directory), logged, facts, redact }
}

/** Calls no model. It throws a Refusal if the brief cannot be made to fit. */
export function assembleBrief(
  source: BriefSource,
  { facts, changes }: Reading,
  reason: Brief['reason'],
  summary: Summary | undefined,
): Brief {
  const input: BriefInput = {
    facts,
    summary,
    sessionId: source.agent.session.id,
    turn: source.turn,
    reason,
    stopped: source.endReason === 'aborted' && changes.goal.trim() === '',
    wrappedUp: source.wrappedUp && changes.goal.trim() === '',
    outlook: source.outlook,
    template: source.config.handoff.promptTemplate,
    language: source.language,
    maxTokens: source.maxTokens,
  }
  const within = (maxTokens: number): string => fitBrief({ ...input, maxTokens })
  return {
    text: renderBrief(input),
    within,
    reason,
    facts,
    summary: summary?.text ?? '',
    warning: summary?.cutOff ? WARNING.cutOff : undefined,
  }
}
