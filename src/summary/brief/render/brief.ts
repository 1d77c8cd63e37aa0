/** Puts the sections of a brief in their order, and into the template. */
import type { Language } from '../../../shared/language.ts'
import type { Outlook } from '../../../shared/ports/successors.ts'
import type { Pausable } from '../../../shared/slices.ts'
import type { BriefText } from '../../text/brief.ts'
import { TEXT } from '../../text/index.ts'
import type { Facts } from '../facts/facts.ts'
import { instructionsSection, Messages } from './conversation.ts'
import { fit, type Room } from './fit.ts'
import { explainMarker, paragraphs, quote, stack } from './markdown.ts'
import { stateSections, WEIGHT } from './state.ts'

const PLACEHOLDER = /\{\{ ?(\w+) ?\}\}/g
const SECTIONS = ['firstPrompt', 'facts', 'summary'] as const

export interface Summary {
  text: string
  cutOff: boolean
  /** The person has rewritten the model's text, in part or whole. */
  edited?: boolean
  /** The turn after which it was written, if that may not be the last. */
  turn?: number
}

export interface BriefInput {
  facts: Facts
  summary: Summary | undefined
  /** The last turn was cancelled, and the person has asked for nothing since. */
  stopped: boolean
  /** The agent ended its last turn early because we asked it to, and the person has given no other goal. */
  wrappedUp: boolean
  /** Images or files are sent with this text. */
  hasAttachments: boolean
  outlook: Outlook
  sessionId: string
  turn: number
  reason: 'threshold' | 'manual'
  template: string | undefined
  language: Language
}

/** A template cannot drop a section: what it does not name goes at its end. */
function withAllSections(template: string, words: BriefText): string {
  const named = new Set([...template.matchAll(PLACEHOLDER)].map(([, name]) => name))
  const missing = SECTIONS.filter((name) => !named.has(name))
  return [template.trimEnd(), ...missing.map((name) => `${words.heading[name]}\n{{${name}}}`.trimStart())].join('\n\n')
}

function summarySection({ summary, turn }: BriefInput, cap: number, words: BriefText): string {
  if (!summary) return words.noSummary
  // No log holds the summary, so a cut in it points nowhere.
  const quoted = quote(summary.text, cap * WEIGHT, { ...words, cut: () => '' })
  const age = summary.turn !== undefined && summary.turn < turn && words.olderSummary(summary.turn)
  return stack(summary.edited ? words.editedSummary : words.summary, quoted, summary.cutOff && words.cutOff, age)
}

/** The brief's one instruction. Once the person has had the last word, it does not say to go on. */
function nextStep({ facts, stopped, wrappedUp }: BriefInput, words: BriefText): string {
  if (stopped) return stack(words.next.stopped, words.noAnswer)
  if (facts.wrapUp === 'overtaken') return stack(words.next.overtaken, words.noAnswer)
  return stack(wrappedUp ? words.next.wrappedUp : words.next.usual, words.goOn, words.noAnswer)
}

function render(input: BriefInput, facts: Facts, room: Room): string {
  const { outlook, stopped } = input
  const all = TEXT[input.language].brief
  const words = outlook.canRecall ? all : { ...all, recall: '', lookBack: '', readOmitted: '' }
  const messages = new Messages(facts, room, words)
  const sections = [
    messages.later(),
    messages.leftOutAnswers(),
    instructionsSection(facts, room, words),
    input.hasAttachments && words.attachments,
    stateSections(stopped ? { ...facts, cutOffBy: undefined } : facts, room.stateChars, words, outlook),
    words.lookBack,
    stack(nextStep(input, words), facts.omitted > 0 && words.readOmitted),
  ]
  const values = new Map([
    ['firstPrompt', messages.first()],
    ['facts', paragraphs(sections)],
    ['summary', summarySection(input, room.stateChars, words)],
    ['sessionId', input.sessionId],
    ['turn', String(input.turn)],
    ['reason', input.reason],
  ])
  // One pass, so that a placeholder or `$&` in inserted text stays text.
  const template = withAllSections(input.template ?? words.intro, words)
  const brief = template.replaceAll(PLACEHOLDER, (whole, name: string) => values.get(name) ?? whole).toWellFormed()
  return explainMarker(brief, words)
}

/** The fullest brief under `maxTokens`, or else the shortest that there is. */
export const renderBrief = (input: BriefInput, maxTokens: number): Pausable<string> =>
  fit(input.facts, maxTokens, (facts, room) => render(input, facts, room))
