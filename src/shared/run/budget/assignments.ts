/** The file that holds a session's budget when no command of the log has set it. */
import Schema from '@deepseek-ai/schemastery'
import type { Files } from '../../ports/host.ts'
import { readStored } from '../stored.ts'
import type { Assignment } from './budget-log.ts'

const VERSION = 1

const pathOf = (sessionId: string): string[] => ['pacer', 'budgets', `${sessionId}.json`]

function assignmentIn(json: unknown): Assignment {
  const [amount, limit] = [Schema.number().min(0).required(), Schema.number().min(0)]
  const use = Schema.object({
    limits: Schema.object({ ms: limit, tokens: limit, cost: limit, currency: Schema.string() }).required(),
    used: Schema.object({ ms: amount, tokens: amount, cost: amount }).required(),
  }).default(null as never)
  const check = Schema.object({ version: Schema.const(VERSION).required(), at: amount, use }).required() as Schema
  const stored = check(json) as Assignment
  return { at: stored.at, use: stored.use ?? null }
}

/** Throws if the file is damaged. */
export const readAssignment = (files: Files, sessionId: string): Assignment | undefined =>
  readStored(files, pathOf(sessionId), assignmentIn)

export const writeAssignment = (files: Files, sessionId: string, assignment: Assignment): Promise<void> =>
  files.write(pathOf(sessionId), JSON.stringify({ version: VERSION, ...assignment }))
