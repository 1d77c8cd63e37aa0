/** How `Facts` are stored in a handoff record. Records of every release must pass, so a new field is optional. */
import Schema from '@deepseek-ai/schemastery'
import { count, flag, group, list, oneOf, optional, text } from '../stored-fields.ts'

export const factsSchema = group({
  said: list(
    group({ kind: oneOf(['message', 'answer', 'goal', 'edit', 'task']).required(), text, question: Schema.string() }),
  ),
  omitted: count,
  todos: list(group({ content: text, status: text })),
  goal: optional({ objective: text, phase: text }),
  plan: Schema.string(),
  jobs: list(text),
  files: list(text),
  refused: list(text),
  unlisted: group({ files: count, refused: count }),
  failure: optional({ command: text, output: text }),
  repliesTo: Schema.string(),
  lastAnswer: text,
  beforeRequest: group({ todos: flag, lastAnswer: flag }),
  earlierBrief: Schema.string(),
})
