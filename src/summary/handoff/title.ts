/** What a successor is called: by the title that the person gave the chain, with a number, or else by its task. */
import type { Agent } from '../../shared/ports/agent.ts'
import { MAX_TITLE_BYTES } from '../../shared/ports/successors.ts'
import { keepStart, oneLine } from '../../shared/text.ts'
import { type Facts, isRequest } from '../brief/facts.ts'
import { largest } from '../brief/fit-quotes.ts'
import { type HandoffContext, predecessorOf, recordOf } from './context.ts'

/** A request of fewer bytes than this, such as "keep going", says nothing about the work. */
const MIN_TOPIC_BYTES = 12

const NUMBERED = /^(?<name>.+) \((?<number>\d{1,6})\)$/

/** The name that the person gave this session or one before it, and this session's number under that name. */
function givenName(
  context: HandoffContext,
  agent: Agent,
  prefix: string,
): { name: string; number: number } | undefined {
  const title = agent.givenTitle()
  if (!title?.text) return undefined
  const hasPrefix = title.text.startsWith(prefix)
  const text = hasPrefix ? title.text.slice(prefix.length) : title.text
  const numbered = hasPrefix ? NUMBERED.exec(text)?.groups : undefined
  if (numbered?.name) return { name: numbered.name, number: Number(numbered.number) }
  const isOurs = title.isInitial && predecessorOf(context, agent.session) !== undefined
  return isOurs ? undefined : { name: text, number: 1 }
}

function topicOf({ said, goal }: Facts): string | undefined {
  const requests = said.filter(isRequest).map(({ text }) => text)
  return (
    requests.findLast((text) => Buffer.byteLength(text.trim()) >= MIN_TOPIC_BYTES) ?? goal?.objective ?? requests.at(-1)
  )
}

/** Notifications show the title, and could not recognise a secret that it cuts in half. So it never holds one. */
export async function successorTitle(context: HandoffContext, agent: Agent, facts: Facts): Promise<string> {
  const { handoff } = context.config()
  const prefix = `${oneLine(handoff.labelPrefix, 200)}: `
  const given = givenName(context, agent, prefix)
  const written = given?.name ?? topicOf(facts) ?? agent.session.id
  const { clean } = await context.secrets.evenIfOff(agent.session, { extra: [written] })
  const name = await clean(written)
  if (!given) return prefix + oneLine(name, 60)

  const start = prefix + oneLine(name, 200)
  const end = ` (${given.number + 1 + recordOf(context, agent.session).to.length})`
  // dsh would cut the number off a title that is too long.
  const fits = (length: number): boolean => Buffer.byteLength(keepStart(start, length) + end) <= MAX_TITLE_BYTES
  return (fits(start.length) ? start : keepStart(start, largest(0, start.length, fits))) + end
}
