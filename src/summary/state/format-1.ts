/** The copy of a chain's facts that a record of format 1 holds. It is read and kept, and no new one is made. */
import { type Facts, isRequest, mapLineLists, NO_FACTS } from '../brief/facts/facts.ts'
import { count, type Field, group, list, oneOf, optional, text } from './stored-fields.ts'

/** Version 0.1.0 had fewer fields, and kept in `repliesTo` what the current request alone replied to. */
type StoredFacts = Partial<Facts> & {
  repliesTo?: string | undefined
  /** An answer to the current request that asked something, when the agent has said more since. */
  openQuestion?: string | undefined
  /** It is read afresh for each brief. */
  git?: unknown
}

const maybeText = optional(text)
const run = group({ command: text, workdir: maybeText, output: text })

const checked = group({
  said: list(group({ kind: text, text, question: maybeText, repliesTo: optional(list(text)) })),
  omitted: count,
  instructions: optional(
    list(group({ source: oneOf(['skill', 'reminder', 'guest', 'channel', 'agent']), name: text, text })),
  ),
  todos: list(group({ content: text, status: text })),
  plan: maybeText,
  proposedPlan: optional(group({ text, review: oneOf(['declined', 'dismissed', 'unanswered']) })),
  openQuestion: maybeText,
  repliesTo: maybeText,
  lastAnswer: text,
  beforeRequest: group({}),
  earlierBrief: maybeText,
  goal: optional(group({ objective: text, phase: text })),
  directory: maybeText,
  ...mapLineLists(() => optional(list(text))),
  reads: optional(list(group({ path: text, count }))),
  unlisted: group({}),
  checks: optional(list(run)),
  failure: optional(run),
})

/** It checks all without which no brief could be made. The other fields pass as they are. */
export const storedFacts = checked as Field<StoredFacts>

export function fromStored({ repliesTo, openQuestion, git: _git, ...stored }: StoredFacts): Facts {
  const facts = { ...NO_FACTS, ...stored }
  const current = facts.said.findLast(isRequest)
  const added = { ...(repliesTo && { repliesTo: [repliesTo] }), ...(openQuestion && { answer: openQuestion }) }
  return { ...facts, said: facts.said.map((entry) => (entry === current ? { ...entry, ...added } : entry)) }
}
