/** The order of a brief's sections: what was asked, how far the work got, and what the agent said last. */
import type { Outlook } from '../../shared/ports/successors.ts'
import { oneLine } from '../../shared/text.ts'
import type { BriefText } from './brief-text.ts'
import * as conversation from './conversation-sections.ts'
import type { Facts } from './facts.ts'
import { MIN_CUT_CHARS } from './fit-conversation.ts'
import { paragraphs, quote, stack } from './markdown.ts'
import * as work from './work-sections.ts'

/** What holds for this one handoff, and is no fact of the chain. */
export interface Setting {
  /** The last turn was cancelled, and the person has asked for nothing since. */
  stopped: boolean
  /** The agent ended its last turn early because we asked it to, and the person has asked for nothing since. */
  wrappedUp?: boolean
  outlook: Outlook
}

/** Everything but the first prompt. `cap` bounds each list. */
export function factsSection(facts: Facts, cap: number, words: BriefText, setting: Setting): string {
  const { stopped, wrappedUp, outlook } = setting
  const { said, goal, earlierBrief } = facts
  return paragraphs([
    conversation.currentRequestSection(facts, words),
    conversation.currentReplySection(facts, words),
    conversation.otherMessagesSection(facts, words),
    conversation.olderRepliesSection(conversation.withoutCurrent(said), facts, words),
    conversation.instructionsSection(facts, words),
    wrappedUp && words.wrappedUp,
    work.cutOffSections(facts, cap, words, stopped),
    earlierBrief && stack(words.earlierBrief, quote(earlierBrief, words)),
    conversation.planSections(facts, words),
    conversation.todoSection(facts.todos, Math.max(cap, MIN_CUT_CHARS), words, facts.beforeRequest.todos),
    goal && stack(words.goal(oneLine(goal.phase, 20)), quote(goal.objective, words)),
    work.ongoingSections(facts, cap, words, outlook),
    work.gitSection(facts, cap, words),
    work.fileSections(facts, cap, words),
    work.commandSections(facts, words),
    conversation.answerSections(facts, words),
    words.lookBack,
  ])
}
