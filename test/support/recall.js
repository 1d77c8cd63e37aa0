// Calls `handoff_recall` as a successor's model would.
import { isError, textOf } from '../rig/events.ts'
import { call } from './services.js'

export const RECALL = 'handoff_recall'

export const hasRecall = (request) => (request.tools ?? []).some(({ name }) => name === RECALL)

/** The results that the session's log holds from `from` on. An error's text starts with `ERROR: `. */
export const resultsIn = (events) =>
  events.filter(({ type }) => type === 'tool/result').map((event) => (isError(event) ? 'ERROR: ' : '') + textOf(event))

/** One turn with a call for each argument, which is a query or the call's arguments. Resolves with their results. */
export async function recall(session, ...calls) {
  const tools = calls.map((args) => ({ name: RECALL, args: typeof args === 'string' ? { query: args } : args }))
  const { events } = await session.turn('Look it up', [{ tools }, 'Found.'])
  return resultsIn(events)
}

/** A result's quotations as `{ heading, ref, quotes }`, read as Markdown is: a fence ends only at one as long. */
export function hitsIn(result) {
  const hits = []
  for (const [, heading, , quoted] of result.matchAll(/^## (.*)$|^(`{3,})\n([^]*?)\n\2$/gm)) {
    if (heading) hits.push({ heading, ref: /ref (\S+)/.exec(heading)?.[1], quotes: [] })
    else hits.at(-1).quotes.push(quoted)
  }
  return hits
}

export const recallCall = (query) => call(RECALL, { query })
