/** Tells which messages of the person's make no sense without the agent's words before them. */
import type { Said } from './facts.ts'

/** As in "yes" or "do 1 and 2, but not 3". After a question or a list of choices, a longer message is still a reply. */
const SHORT_REPLY_CHARS = 100
const REPLY_TO_QUESTION_CHARS = 300

/** A question stands near the end of an answer. */
const QUESTION_ZONE_CHARS = 400
const QUESTION_MARK = /[?？](?=$|[\s*_)）"”]|\p{Script=Han})/u
const SECOND_CHOICE = /(?:^|\s)[*_#(（]*(?:option |方案 ?)?[2B][*_]*(?:[.):][*_]*\s|[、）：])/im

export const asksQuestion = (answer: string): boolean => QUESTION_MARK.test(answer.slice(-QUESTION_ZONE_CHARS))

/** Whether an answer numbers its points, so that a reply can name one. */
export const hasList = (answer: string): boolean => SECOND_CHOICE.test(answer)

export const invitesReply = (answer: string): boolean => asksQuestion(answer) || hasList(answer)

export const offersChoices = (answer: string): boolean => asksQuestion(answer) && hasList(answer)

/** Whether the person decided something: they answered a question of the agent's, or replied to its list of choices. */
export const isDecision = ({ kind, repliesTo = [] }: Said): boolean =>
  kind === 'answer' || repliesTo.some(offersChoices)

/** The texts of `before` that must go with `reply`, or undefined when it speaks for itself. */
export function repliedTo(reply: Said, before: readonly (string | undefined)[]): string[] | undefined {
  const texts = [...new Set(before)].filter((text) => text !== undefined && text !== '') as string[]
  const limit = reply.kind === 'answer' || texts.some(invitesReply) ? REPLY_TO_QUESTION_CHARS : SHORT_REPLY_CHARS
  return texts.length > 0 && reply.text.trim().length <= limit ? texts : undefined
}
