/** A passage is an entry that a search can find. It has one text, or several with labels. */
import { writesTodos } from '../../shared/log/tools.ts'
import type { Entry } from '../log/entry.ts'

export const RECALL_TOOL = 'handoff_recall'

export type Passage = Exclude<Entry, { kind: 'notice' | 'goal' | 'job-end' | 'turn-end' }>

export interface Part {
  label?: 'question' | 'answer' | 'subject' | 'arguments' | 'output'
  text: string
}

export function isPassage(entry: Entry): entry is Passage {
  // An earlier search would be the newest match of the same search. The todo list has a passage of its own.
  if (entry.kind === 'call') return entry.name !== RECALL_TOOL && !(writesTodos(entry.name) && entry.outcome === 'ok')
  // Our own messages only repeat what is found elsewhere.
  return entry.kind !== 'notice' && 'text' in entry && /\S/.test(entry.text)
}

/** They are as logged. Nothing of them may reach a model but through `History.show`. */
export function partsOf(passage: Passage): Part[] {
  if (passage.kind === 'answer')
    return [
      { label: 'question', text: passage.question },
      { label: 'answer', text: passage.text },
    ]
  if (passage.kind !== 'call') return [{ text: passage.text }]
  const { args, subject, output } = passage
  // Strings are written as they are, since JSON's escapes would hide their words and lines from a search.
  const others = Object.entries(args)
    .filter(([, value]) => value !== subject)
    .map(([key, value]) => `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)
  const parts: Part[] = [
    { label: 'subject', text: others.length === 0 || Object.values(args).includes(subject) ? subject : '' },
    { label: 'arguments', text: others.join('\n') },
    { label: 'output', text: output },
  ]
  return parts.filter(({ text }) => text !== '')
}
