import type { Todo } from '../../shared/log-entry.ts'
import { keepEnds, oneLine } from '../../shared/text.ts'
import type { Redact } from '../secrets/redactor.ts'
import type { Facts, Said } from './facts.ts'

const MAX_LINE_CHARS = 1000

export function redactSaid(said: readonly Said[], redact: Redact): Promise<Said[]> {
  const clean = async ({ kind, text, question }: Said): Promise<Said> => ({
    kind,
    text: await redact(text),
    question: question && (await redact(question)),
  })
  return Promise.all(said.map(clean))
}

export function redactTodos(todos: readonly Todo[], redact: Redact): Promise<Todo[]> {
  return Promise.all(todos.map(async ({ content, status }) => ({ content: await redact(content), status })))
}

/** Every text of the facts, cleaned. Each item of the three lists also becomes one short line. */
export async function redactFacts(facts: Facts, redact: Redact): Promise<Facts> {
  const lines = (list: readonly string[]): Promise<string[]> =>
    Promise.all(list.map(async (line) => oneLine(keepEnds(await redact(line), MAX_LINE_CHARS), Infinity)))
  const { goal, plan, failure, repliesTo, earlierBrief } = facts
  return {
    said: await redactSaid(facts.said, redact),
    omitted: facts.omitted,
    todos: await redactTodos(facts.todos, redact),
    goal: goal && { objective: await redact(goal.objective), phase: goal.phase },
    plan: plan && (await redact(plan)),
    jobs: await lines(facts.jobs),
    files: await lines(facts.files),
    refused: await lines(facts.refused),
    unlisted: facts.unlisted,
    failure: failure && { command: await redact(failure.command), output: await redact(failure.output) },
    repliesTo: repliesTo && (await redact(repliesTo)),
    lastAnswer: await redact(facts.lastAnswer),
    beforeRequest: facts.beforeRequest,
    earlierBrief: earlierBrief && (await redact(earlierBrief)),
  }
}
