import { type Language, Refusal } from '../shared/language.ts'
import type { Command } from '../shared/ports/host.ts'
import type { Session } from '../shared/ports/session.ts'
import { oneLine } from '../shared/text.ts'
import type { Manual } from './handoff/manual.ts'

/** Keyboards turn `--` into other dashes. One dash and a space open a list. `--preview` may also follow the goal. */
const LEADING_FLAG = /^(?!-\s)[-—–－]+(\S*)\s*/
const TRAILING_PREVIEW = /(?:\s[-—–－]{1,2}|--|——)(preview)$/i
/** dsh's `/goal` takes its options with no dashes, so people type ours that way too. None of these is a goal. */
const BARE_FLAG = /^(preview|dismiss|help|status|cancel|stop|on|off|[?？]|预览|忽略|帮助|状态|取消)$/i
const IN_ENGLISH = new Map([
  ['预览', 'preview'],
  ['忽略', 'dismiss'],
])

function parse(input: string): { flag: string | undefined; goal: string } {
  const pattern = [LEADING_FLAG, BARE_FLAG].find((form) => form.test(input)) ?? TRAILING_PREVIEW
  const flag = pattern.exec(input)?.[1]?.toLowerCase()
  return { flag: IN_ENGLISH.get(flag ?? '') ?? flag, goal: input.replace(pattern, '') }
}

export function handoffCommand(
  manualFor: (session: Session) => Manual,
  isDryRun: () => boolean,
  language: Language,
): Command {
  return {
    name: 'handoff',
    description: {
      en: 'Hand this session to a fresh agent, with a brief',
      zh: '附上交接说明，把本会话交给一个新的智能体',
    }[language],
    hint: '[--preview] [goal]',
    async run(input, session, signal) {
      const { flag, goal } = parse(input)
      const manual = manualFor(session)
      if (flag === 'dismiss') {
        await manual.dismiss()
        return {
          en: 'The offer is dismissed, and the threshold is armed again.',
          zh: '已忽略交接建议，阈值已重新生效。',
        }[language]
      }
      // A mistyped flag must not be taken for a goal and start a successor.
      if (flag !== undefined && flag !== 'preview') {
        const forms = '/handoff [goal], /handoff --preview [goal], /handoff --dismiss'
        const typed = oneLine(flag, 40)
        throw new Refusal({
          en: `There is no option --${typed}. Use: ${forms}`,
          zh: `没有 --${typed} 这个选项。用法：${forms}`,
        })
      }
      if (flag === undefined && !isDryRun()) return (await manual.handOff(goal, signal)).outcome[language]
      const { text, warning } = await manual.draft(goal, signal)
      return warning ? `${warning[language]}\n\n${text}` : text
    },
  }
}
