/** Fills the template, and shrinks the limits until the brief fits the successor's context. */
import { type Language, Refusal } from '../../shared/language.ts'
import { keepEnds } from '../../shared/text.ts'
import { BRIEF_TEXT, type BriefText, TEXT_WITHOUT_RECALL } from './brief-text.ts'
import { firstPromptSection } from './conversation-sections.ts'
import type { Facts } from './facts.ts'
import { fitFacts } from './fit.ts'
import { MAX_REQUEST_CHARS, MIN_CAP_CHARS, MIN_CUT_CHARS } from './fit-conversation.ts'
import { largest } from './fit-quotes.ts'
import { explainMarker, fence } from './markdown.ts'
import { factsSection, type Setting } from './sections.ts'

const PLACEHOLDER = /\{\{ ?(\w+) ?\}\}/g
const SECTIONS = ['firstPrompt', 'facts', 'summary'] as const

export interface Summary {
  text: string
  cutOff: boolean
  /** The person has rewritten the model's text, in part or whole. */
  edited?: boolean
}

export interface BriefInput extends Setting {
  facts: Facts
  summary: Summary | undefined
  sessionId: string
  turn: number
  reason: 'threshold' | 'manual'
  template: string | undefined
  language: Language
  maxTokens: number
}

/** dsh's own rule of four characters to a token holds for ASCII alone; a Chinese character is about one token. */
export function estimateTokens(text: string): number {
  let quarters = 0
  for (let index = 0; index < text.length; index++) quarters += text.charCodeAt(index) < 128 ? 1 : 4
  return Math.ceil(quarters / 4)
}

/** A template cannot drop a section: what it does not name goes at its end. */
function withAllSections(template: string, words: BriefText): string {
  const named = new Set([...template.matchAll(PLACEHOLDER)].map(([, name]) => name))
  const missing = SECTIONS.filter((name) => !named.has(name))
  return [template.trimEnd(), ...missing.map((name) => `${words.heading[name]}\n{{${name}}}`.trimStart())].join('\n\n')
}

function summarySection(summary: Summary | undefined, cap: number, words: BriefText): string {
  if (!summary) return words.noSummary
  const label = summary.edited ? words.editedSummary : words.summary
  return [label, fence(keepEnds(summary.text, cap)), ...(summary.cutOff ? [words.cutOff] : [])].join('\n')
}

function render(input: BriefInput, cap: number): string {
  const words = (input.outlook.canRecall ? BRIEF_TEXT : TEXT_WITHOUT_RECALL)[input.language]
  const facts = fitFacts(input.facts, cap)
  const values = new Map([
    ['firstPrompt', firstPromptSection(facts, words)],
    ['facts', factsSection(facts, cap, words, input)],
    ['summary', summarySection(input.summary, Math.max(cap, MIN_CUT_CHARS), words)],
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
export function fitBrief(input: BriefInput): string {
  const fits = (brief: string): boolean => estimateTokens(brief) < input.maxTokens
  const whole = render(input, MAX_REQUEST_CHARS)
  if (fits(whole)) return whole
  return render(
    input,
    largest(MIN_CAP_CHARS, MAX_REQUEST_CHARS, (cap) => fits(render(input, cap))),
  )
}

/** Throws a Refusal when even the smallest brief is over `maxTokens`. */
export function renderBrief(input: BriefInput): string {
  const brief = fitBrief(input)
  if (estimateTokens(brief) < input.maxTokens) return brief
  const [least, most] = [estimateTokens(brief), input.maxTokens]
  throw new Refusal({
    en: `the shortest brief takes ${least} tokens, and only ${most} are allowed (a quarter of the model's window, or half a context threshold)`,
    zh: `最短的交接说明也要 ${least} 个 token，而上限是 ${most}（模型窗口的四分之一，或 context 阈值的一半）`,
  })
}
