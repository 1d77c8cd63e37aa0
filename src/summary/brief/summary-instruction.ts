/** The last message of the summary call. */
import { keepEnds } from '../../shared/text.ts'
import { type Facts, isRequest, type Said } from './facts.ts'
import { fence } from './markdown.ts'
import { INSTRUCTION, TAG } from './summary-call-text.ts'

const MAX_GOAL_CHARS = 2000

/** By messages and not by characters, since one pasted log would outweigh them all. Kana means Japanese. */
function isChinese({ said, goal }: Facts): boolean {
  const texts = [...said.map(({ text }) => text), ...(goal ? [goal.objective] : [])]
  const chinese = texts.filter(
    (text) => /\p{Script=Han}{2}/u.test(text) && !/[\p{Script=Hiragana}\p{Script=Katakana}]/u.test(text),
  )
  return chinese.length * 2 >= texts.length && chinese.length > 0
}

/** The goal that the person gave with this handoff. It is in no log, so the summariser has to be told. */
export function newGoalIn({ said, beforeRequest }: Facts): Said | undefined {
  const current = said.findLast(isRequest)
  return current?.kind === 'goal' && beforeRequest.lastAnswer ? current : undefined
}

/** `facts` are free of secrets. A transcript holds the new goal itself, within its own size. */
export function instructionFor(input: 'conversation' | 'transcript', facts: Facts): string {
  const language = isChinese(facts) ? 'zh' : 'en'
  const goal = input === 'conversation' ? newGoalIn(facts) : undefined
  const aboutGoal = goal ? [INSTRUCTION.goal[language], fence(keepEnds(goal.text, MAX_GOAL_CHARS))] : []
  return [`<${TAG}>`, INSTRUCTION[input][language], ...aboutGoal, `</${TAG}>`].join('\n')
}
