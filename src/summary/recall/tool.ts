/** `handoff_recall`: a read-only tool with which an agent searches its compacted past and the sessions before it. */
import { asText, type JsonObject } from '../../shared/json.ts'
import type { Session } from '../../shared/ports/session.ts'
import { explainMarker } from '../brief/render/markdown.ts'
import { type HandoffContext, Source } from '../source.ts'
import { TEXT } from '../text/index.ts'
import { answerQuery, answerReference, listMessages } from './answer.ts'
import { briefIdOf, type RecallHistory, readHistory } from './history.ts'
import { RECALL_TOOL } from './passages.ts'
import { MAX_QUERY_CHARS, Query } from './query.ts'
import { parseReference } from './reference.ts'

/** This is asked when dsh creates the agent, which is before a new successor has its brief. */
function hasPast(source: Source): boolean {
  const { session, usage, context } = source
  if (usage.compactions > 0) return true
  const briefId = briefIdOf(source)
  // A session that never got its brief may have become the person's own.
  if (briefId === undefined && usage.inputs > 0) return false
  if (context.store.read(briefId ?? session.id).record.from) return true
  // Where dsh chooses a subagent's id, its record can only be written once it has started.
  return session.parentId !== undefined && context.store.read(session.parentId).record.pending?.idKnown === false
}

/** Call what it returns when dsh has compacted a session. The provider's cache is cold then, so a new tool costs nothing. */
export function addRecallTool(context: HandoffContext): (session: Session) => void {
  const { host, language } = context
  const words = TEXT[language].recall
  /** A chain is read once in a turn, however often the agent searches it, and is let go when the agent is idle. */
  const histories = new WeakMap<Session, RecallHistory>()
  host.onIdle(({ session }) => histories.delete(session))

  async function historyOf(session: Session, signal: AbortSignal): Promise<RecallHistory> {
    const history = histories.get(session) ?? (await readHistory(new Source(context, session), signal))
    if (history.sessions.length === 0) throw new Error(words.noChain)
    histories.set(session, history)
    return history
  }

  async function run(args: JsonObject, session: Session, signal: AbortSignal): Promise<string> {
    // Models fill the argument that they do not need with null or an empty string, or repeat their last query.
    const ref = asText(args.ref).trim()
    if (ref !== '') {
      const reference = parseReference(ref)
      if (!reference) throw new Error(words.badRef)
      const history = await historyOf(session, signal)
      return 'message' in reference
        ? listMessages(history, reference.message, words)
        : answerReference(history, reference, words)
    }
    const query = typeof args.query === 'number' ? String(args.query) : asText(args.query).trim()
    if (query === '') throw new Error(words.noArguments)
    if (query.length > MAX_QUERY_CHARS) throw new Error(words.longQuery(MAX_QUERY_CHARS))
    return answerQuery(await historyOf(session, signal), new Query(query), words, signal)
  }

  const properties = {
    query: { type: 'string', description: words.query },
    ref: { type: 'string', description: words.ref },
  }
  const giveTool = host.addToolFor(({ session }) => hasPast(new Source(context, session)), {
    name: RECALL_TOOL,
    description: words.description,
    parameters: { type: 'object', properties },
    run: async (...call) => explainMarker(await run(...call), TEXT[language].brief),
  })
  return (session) => {
    histories.delete(session)
    const agent = host.agentOf(session)
    if (agent) giveTool(agent)
  }
}
