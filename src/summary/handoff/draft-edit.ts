/** What the person changed in a draft brief, line by line. Later briefs are built from the facts, so these must follow. */
import { type Facts, isRequest, type Said } from '../brief/facts.ts'
import { todoLine } from '../brief/sections.ts'

const GONE = '[deleted or rewritten by the user]'

const QUOTATION = /^(`{3,})\n([^]*?)\n\1$/gm

const linesOf = (text: string): string[] => text.split(/\r?\n/)
const sentencesOf = (line: string): string[] => line.split(/(?<=[.!?] |[。！？])/)

function countLines(text: string): Map<string, number> {
  const counts = new Map<string, number>()
  for (const line of linesOf(text)) if (line.trim() !== '') counts.set(line, (counts.get(line) ?? 0) + 1)
  return counts
}

/** A cut keeps more than a quarter of its length from each end. */
function isCutFrom(quotation: string, text: string): boolean {
  const end = Math.ceil(quotation.length / 4)
  return text.startsWith(quotation.slice(0, end)) && text.endsWith(quotation.slice(-end)) && quotation.includes('\n[… ')
}

export class DraftEdit {
  readonly #before: Map<string, number>
  readonly #after: Map<string, number>
  readonly #written: string[]
  readonly #quotations: string[]

  constructor(draft: string, edited: string) {
    this.#before = countLines(draft)
    this.#after = countLines(edited)
    this.#written = linesOf(edited).filter((line) => this.#after.has(line) && !this.#before.has(line))
    this.#quotations = [...draft.matchAll(QUOTATION)].map(([, , quotation = '']) => quotation)
  }

  /** What they wrote or changed, which is their words from now on. Correcting one sentence of a model's adopts no other. */
  added({ said, todos, plan, goal }: Facts): Said[] {
    const binding = [...said.map(({ text }) => text), ...todos.map(todoLine), plan, goal?.objective].join('\n')
    const bindingLines = countLines(binding)
    const modelLines = [...this.#before.keys()].filter((line) => this.#isDeleted(line) && !bindingLines.has(line))
    const byModel = new Set(modelLines.flatMap(sentencesOf).map((sentence) => sentence.trim()))
    const ownPart = (line: string): string =>
      sentencesOf(line)
        .filter((sentence) => !byModel.has(sentence.trim()))
        .join('')
    const text = this.#written.map(ownPart).filter(Boolean).join('\n')
    return text === '' ? [] : [{ kind: 'edit', text }]
  }

  /** A text that they edited goes on as they left it, without any middle that the draft had cut. */
  keptText(text: string): string {
    const shown = this.#shown(text)
    const lines = linesOf(shown)
    const kept = lines.filter((line) => !this.#isDeleted(line))
    if (kept.length === lines.length) return text
    // A line that stands elsewhere in the draft too never counts as deleted, but its count shows that it went.
    const went = ([line, count]: [string, number]): boolean =>
      !/[\p{L}\p{N}]/u.test(line) || (this.#before.get(line) ?? 0) - (this.#after.get(line) ?? 0) >= count
    return [...countLines(shown)].every(went) ? '' : kept.join('\n')
  }

  keptFacts(facts: Facts): Facts {
    const { said, goal, plan, failure, repliesTo, earlierBrief } = facts
    const isKept = (text: string): boolean => this.keptText(text) === text
    // These two keep their places, or an older message would pass for the first prompt or the current request.
    const placed = new Set([said[0], said.findLast(isRequest)])
    const keptSaid = (entry: Said): Said[] => {
      const text = this.keptText(entry.text) || (placed.has(entry) ? GONE : '')
      return text === '' ? [] : [{ ...entry, text }]
    }
    return {
      ...facts,
      said: said.flatMap(keptSaid),
      todos: facts.todos.filter((todo) => isKept(todoLine(todo))),
      goal: goal && isKept(goal.objective) ? goal : undefined,
      plan: plan && this.keptText(plan),
      jobs: facts.jobs.filter(isKept),
      files: facts.files.filter(isKept),
      refused: facts.refused.filter(isKept),
      failure: failure && isKept(failure.command) ? { ...failure, output: this.keptText(failure.output) } : undefined,
      repliesTo: repliesTo && this.keptText(repliesTo),
      lastAnswer: this.keptText(facts.lastAnswer),
      earlierBrief: earlierBrief && this.keptText(earlierBrief),
    }
  }

  #isDeleted(line: string): boolean {
    return this.#before.has(line) && !this.#after.has(line)
  }

  #shown(text: string): string {
    if (this.#quotations.includes(text)) return text
    return this.#quotations.find((quotation) => isCutFrom(quotation, text)) ?? text
  }
}
