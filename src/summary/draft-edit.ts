/** What the person changed in a draft brief, line by line. Later briefs are built from the facts, so these must follow. */
import { type Facts, isRequest, type Said } from './facts.ts'
import { todoLine } from './sections.ts'

const GONE = '[deleted or rewritten by the user]'

const linesOf = (text: string): string[] => text.split(/\r?\n/)

function linesOnlyIn(text: string, other: string): string[] {
  const known = new Set(linesOf(other))
  return linesOf(text).filter((line) => line.trim() !== '' && !known.has(line))
}

export class DraftEdit {
  /** The lines that they wrote or changed, which are their words from now on. */
  readonly added: Said[]
  readonly #deleted: Set<string>

  constructor(draft: string, edited: string) {
    const lines = linesOnlyIn(edited, draft)
    this.added = lines.length === 0 ? [] : [{ kind: 'edit', text: lines.join('\n') }]
    this.#deleted = new Set(linesOnlyIn(draft, edited))
  }

  /** Empty when only fences and brackets are left: those stand elsewhere in the draft too, so they never count as deleted. */
  keptText(text: string): string {
    const lines = linesOf(text)
    const kept = lines.filter((line) => !this.#deleted.has(line))
    if (kept.length === lines.length) return text
    return kept.some((line) => /[\p{L}\p{N}]/u.test(line)) ? kept.join('\n') : ''
  }

  keptFacts(facts: Facts): Facts {
    const { said, goal, plan, failure, earlierBrief } = facts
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
      lastAnswer: this.keptText(facts.lastAnswer),
      earlierBrief: earlierBrief && this.keptText(earlierBrief),
    }
  }
}
