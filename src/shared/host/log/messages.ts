/** Message sources and content. A source of the wrong shape makes a session unloadable, now or after an upgrade. */
import { randomUUID } from 'node:crypto'
import { asList, asObject, asText, isObject, type JsonObject } from '../../json.ts'
import type { Notice } from '../../ports/session.ts'
import { oneLine } from '../../text.ts'
import { BUNDLE_NAME } from '../../wire.ts'
import type { DshHeader, DshLog, DshMessage } from '../shapes.ts'

const REPORTING_PLUGINS = [BUNDLE_NAME, 'dsh-time-introspect']

/** Log format 4 came with 0.2. A header that does not say is taken for a later one: rc.8's always does. */
export const isFormat4 = (header: DshHeader): boolean => !(header.version < 4)

export const textBlocks = (text: string): DshMessage['content'] => [{ type: 'text', text: text.toWellFormed() }]

/** The source has no key beyond these, because dsh's migrations refuse a session whose plugin source has others. */
export function toMessage(session: DshLog, notice: Notice, id: string = randomUUID()): DshMessage {
  const producer = isFormat4(session.header)
    ? { kind: `plugin:${BUNDLE_NAME}` }
    : { kind: 'plugin', plugin: BUNDLE_NAME }
  const source = { ...producer, form: 'notice', summary: oneLine(notice.summary, 120) }
  return { id, role: 'user', content: textBlocks(notice.text), source }
}

/** The plugin that wrote a message. rc.8 names it in a field of its own, and 0.2 in the source's kind. */
export function producerOf(source: JsonObject): string {
  return source.kind === 'plugin' ? asText(source.plugin) : asText(source.kind).replace(/^plugin:/, '')
}

export const isOurs = (source: JsonObject): boolean => REPORTING_PLUGINS.includes(producerOf(source))

/** 0.2 records a `principal` for every sender but the owner, such as a LiveShare viewer. */
export const isFromGuest = (source: JsonObject): boolean =>
  isObject(source.principal) && source.principal.kind !== 'owner'

/** On 0.2 the person also acts through a late answer to a question. */
export function isFromPerson(source: JsonObject): boolean {
  return source.kind === 'user' || source.kind === 'user-question-reply'
}

/** The text blocks alone. */
export function textOf(content: unknown): string {
  let joined: string | undefined
  const blocks = asList(content)
  // dsh freezes its events, and V8 runs `for of` on a frozen array much more slowly.
  for (let index = 0; index < blocks.length; index++) {
    const { type, text } = asObject(blocks[index])
    if (type === 'text') joined = joined === undefined ? asText(text) : `${joined}\n${asText(text)}`
  }
  return joined ?? ''
}

/** A prompt's text, without the block that 0.2 adds to a subagent's task to tell it where to send its result. */
export function promptOf(content: unknown): string {
  const isAdded = (block: unknown, index: number): boolean =>
    index > 0 && asText(asObject(block).text).startsWith('Your parent agent id is "')
  return textOf(asList(content).filter((block, index) => !isAdded(block, index)))
}

/** The text, with a placeholder for each attachment. */
export function textWithAttachments(content: unknown): string {
  const describe = (block: JsonObject): string => {
    const name = asText(asObject(block.attachment).name)
    return `[attachment: ${asText(block.type)}${name && ` ${oneLine(name, 200)}`}]`
  }
  const blocks = asList(content).map(asObject)
  return blocks.map((block) => (block.type === 'text' ? asText(block.text) : describe(block))).join('\n')
}
