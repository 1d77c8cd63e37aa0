/** The facts that a log gives. */
import type { Pausable } from '../../../shared/slices.ts'
import type { Entry } from '../../log/entry.ts'
import { ConversationCollector } from './conversation.ts'
import { type Facts, keepNewest, LINE_LISTS, NO_FACTS } from './facts.ts'
import { collectWork } from './work.ts'

/** Hardly a window holds more, and these bound the work that follows the reading of a log. */
const MAX_MESSAGES = 2000
const MAX_LIST_LINES = 1000

interface LogContext {
  /** The facts of the session before, which are not changed, and the id of the brief that this log opens with. */
  earlier?: Facts | undefined
  briefId?: string | undefined
  /** Where the successor will start. */
  directory?: string | undefined
}

/** The facts of the chain up to these entries of one log. What no log tells, such as git's state, is left empty. */
export function* collectFacts(entries: readonly Entry[], { earlier, briefId, directory }: LogContext): Pausable<Facts> {
  const conversation = new ConversationCollector(earlier, briefId)
  for (const entry of entries) yield conversation.read(entry)
  const notLogged = { repositories: [], missingFiles: [], subagents: [], jobs: [], reminders: [], teamTasks: [] }
  const facts: Facts = {
    ...NO_FACTS,
    ...keepNewest(conversation.facts(), MAX_MESSAGES),
    ...notLogged,
    ...(yield* collectWork(entries, earlier ?? NO_FACTS, directory)),
    startedAt: earlier?.startedAt ?? entries[0]?.time,
    // A goal that was cleared here must not come back from the session before.
    goal: (entries.findLast((entry) => entry.kind === 'goal') ?? earlier)?.goal,
    unlisted: {},
  }
  for (const list of LINE_LISTS) {
    facts.unlisted[list] = (earlier?.unlisted[list] ?? 0) + Math.max(0, facts[list].length - MAX_LIST_LINES)
    facts[list] = facts[list].slice(-MAX_LIST_LINES)
  }
  return facts
}
