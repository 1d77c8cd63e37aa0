/** What the model is told when a handoff waits for the end of its turn. */
import type { Language } from '../../shared/language.ts'
import type { Notice } from '../../shared/ports/session.ts'
import { formatCount } from '../../shared/text.ts'
import { writeSummary } from '../../shared/wire/notices.ts'
import { both } from '../bilingual.ts'
import type { WrapUpKind } from './wrap-up.ts'

const TEXT = {
  wrapUp: both(
    'Handoff: this session has reached its token limit, and a fresh agent goes straight on when your turn ends. ' +
      'Finish only what is in hand, and leave no job or subagent running. Put all that remains in your todo list, ' +
      'then end your turn with what is done and what is left. Do not ask whether to continue, and leave an unfinished goal active.',
    '交接：本会话已达到 token 上限，你的这一轮结束后，会有新的智能体直接接着做。' +
      '只完成手头的这一步，不要留下仍在运行的后台任务或子智能体。把剩余的工作全部写入待办清单，' +
      '然后说明已完成和未完成的部分，结束本轮。不要询问是否继续；未完成的目标请保持进行中。',
  ),
  wrapUpReminder: both(
    'Handoff: a fresh agent is still waiting to go on with this work. Start nothing new. ' +
      'Put all that remains in your todo list, and end your turn now with what is done and what is left.',
    '交接：新的智能体仍在等待接手。不要再开始新的工作。把剩余的工作全部写入待办清单，说明已完成和未完成的部分，现在就结束本轮。',
  ),
  goOn: both(
    'Handoff: no fresh agent can take over for now, so go on with what is left in this session. ' +
      'If nothing is left, give your final answer again.',
    '交接：目前无法由新的智能体接手，请在本会话中继续完成剩余的工作。若已没有剩余的工作，请再给出一次最终答复。',
  ),
}

export const goOnNotice = (language: Language): Notice => ({
  summary: writeSummary('goOn', {})[language],
  text: TEXT.goOn[language],
})

/** `WrapUp` reads `used` back from the summary. */
export function wrapUpNotice(kind: WrapUpKind, used: number, language: Language): Notice {
  return { summary: writeSummary(kind, { tokens: formatCount(used) })[language], text: TEXT[kind][language] }
}
