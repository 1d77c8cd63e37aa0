/** Works out a draft's changes from two versions of a whole brief, line by line. Only `handoff-start` needs this. */
import type { DraftEdit, FactChange, FactItem } from '../../shared/wire.ts'
import type { Draft } from './record.ts'

const QUOTATION = /^(`{3,})\n([^]*?)\n\1$/gm

/** A browser's text area turns every kind of line end into `\n`, which is no edit of the person's. */
const linesOf = (text: string): string[] => text.split(/\r\n?|\n/)
const sentencesOf = (line: string): string[] => line.split(/(?<=[.!?] |[。！？])/)

function countLines(text: string): Map<string, number> {
  const counts = new Map<string, number>()
  for (const line of linesOf(text)) if (line.trim() !== '') counts.set(line, (counts.get(line) ?? 0) + 1)
  return counts
}

/** A cut keeps either the end alone, or some of each end around a marker. */
function isCutFrom(quotation: string, text: string): boolean {
  if (quotation.startsWith('…') && quotation.length > 1 && text.endsWith(quotation.slice(1))) return true
  const [start = '', ...rest] = quotation.split(/\n\[… \d+ characters cut …\](?=\n)/)
  const end = rest.at(-1)?.slice(1)
  return end !== undefined && text.startsWith(start) && text.endsWith(end)
}

class LineChanges {
  readonly #before: Map<string, number>
  readonly #after: Map<string, number>
  readonly #deleted: Set<string>
  readonly #written: string[]
  readonly #quotations: string[]

  constructor(shown: string, edited: string) {
    this.#before = countLines(shown)
    this.#after = countLines(edited)
    this.#deleted = new Set([...this.#before.keys()].filter((line) => !this.#after.has(line)))
    this.#written = linesOf(edited).filter((line) => this.#after.has(line) && !this.#before.has(line))
    this.#quotations = [...shown.matchAll(QUOTATION)].map(([, , quotation = '']) => quotation)
  }

  /** What the person wrote or changed. Correcting one sentence of a line that is not in `binding` adopts no other. */
  added(binding: readonly string[]): string {
    const bindingLines = countLines(binding.join('\n'))
    const otherLines = [...this.#deleted].filter((line) => !bindingLines.has(line))
    const byOthers = new Set(otherLines.flatMap(sentencesOf).map((sentence) => sentence.trim()))
    const ownPart = (line: string): string =>
      sentencesOf(line)
        .filter((sentence) => !byOthers.has(sentence.trim()))
        .join('')
    return this.#written.map(ownPart).filter(Boolean).join('\n')
  }

  /** A text that they edited goes on as they left it, without any part that the brief had cut. */
  kept(text: string): string {
    const shown = this.#quotations.includes(text)
      ? text
      : (this.#quotations.find((cut) => isCutFrom(cut, text)) ?? text)
    const lines = linesOf(shown)
    const kept = lines.filter((line) => !this.#deleted.has(line))
    if (kept.length === lines.length) return text
    // A line that stands elsewhere in the brief too never counts as deleted, but its count shows that it went.
    const went = ([line, count]: [string, number]): boolean =>
      !/[\p{L}\p{N}]/u.test(line) || (this.#before.get(line) ?? 0) - (this.#after.get(line) ?? 0) >= count
    return [...countLines(shown)].every(went) ? '' : kept.join('\n')
  }

  /** For an item of a list, which the brief shows on one line and perhaps after a label, as in `[pending] Add it`. */
  isDeletedFromList(text: string): boolean {
    const item = linesOf(text).join(' ')
    const shows = (line: string): boolean => line === item || line.endsWith(` ${item}`)
    return [...this.#deleted].some(shows) && ![...this.#after.keys()].some(shows)
  }
}

/** `shown` is the brief of `draft` as the person got it, and `items` are the facts before that draft's changes. */
export function editBetween(shown: string, edited: string, draft: Draft, items: readonly FactItem[]): DraftEdit {
  const lines = new LineChanges(shown, edited)
  const earlier = new Map(draft.facts.map(({ id, text }) => [id, text]))
  const present = items.flatMap((item) => {
    const text = earlier.get(item.id)
    return text === null ? [] : [{ ...item, text: text ?? item.text }]
  })
  const facts = present.flatMap(({ id, text, byPerson }): FactChange[] => {
    const kept = lines.kept(text)
    if (kept !== text) return [{ id, text: kept || null }]
    return !byPerson && lines.isDeletedFromList(text) ? [{ id, text: null }] : []
  })
  const binding = present.filter(({ byPerson, kind }) => byPerson || kind === 'plan' || kind === 'dsh-goal')
  const added = lines.added([draft.goal, draft.notes, ...binding.map(({ text }) => text)])
  const summary = draft.editedSummary ?? draft.summary?.text ?? ''
  const keptSummary = lines.kept(summary)
  const keptGoal = lines.kept(draft.goal)
  // Otherwise an older message would pass for the current request in later briefs.
  const replacesGoal = draft.goal !== '' && keptGoal === ''
  return {
    goal: replacesGoal ? added : keptGoal,
    notes: [lines.kept(draft.notes), !replacesGoal && added].filter(Boolean).join('\n'),
    editedSummary: keptSummary === summary ? undefined : keptSummary,
    facts,
  }
}
