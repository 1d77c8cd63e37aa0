import { normalize } from '../shared/config/typed-values.ts'
import { formatDuration } from '../shared/duration.ts'
import { type Language, Refusal } from '../shared/language.ts'
import type { Command } from '../shared/ports/host.ts'
import type { Session } from '../shared/ports/session.ts'
import { oneLine } from '../shared/text.ts'
import type { Bilingual } from '../shared/wire.ts'
import { BUDGET_RANGE_MS, budgetArgument, readBudget } from './budget.ts'
import { findTurn } from './lookup.ts'
import { sessionText, turnText } from './time-layout.ts'
import { TIME_TEXT } from './time-text.ts'
import type { LedgerView } from './views.ts'

const FORMS: Bilingual = {
  en: 'Use /time, /time N for turn N, /time budget 30m (or 90s, 1h30m, 1.5h, 30 min), or /time budget off.',
  zh: '用法：/time、/time N（第 N 轮）、/time budget 30m（或 90s、1h30m、1.5h、30分钟）、/time budget off。',
}

const MAIN_ONLY: Bilingual = { en: 'A budget works in main sessions only.', zh: '预算仅可用于主会话。' }

const OFF: Bilingual = { en: 'The budget is off.', zh: '预算已关闭。' }
const OFF_AFTER_NOTICE: Bilingual = {
  en: `${OFF.en} The model gets no notice of that, so tell it if it should stop minding the time.`,
  zh: `${OFF.zh}模型不会收到关闭的提示；若希望它不再顾虑时间，请直接告诉它。`,
}

const refusal = (en: string, zh: string): Refusal => new Refusal({ en: `${en}\n${FORMS.en}`, zh: `${zh}\n${FORMS.zh}` })

/** It only answers. The ledger takes the budget from the log, once dsh has recorded this command's success. */
function answerBudget(argument: string, view: LedgerView, language: Language): string {
  if (argument === '') {
    const { budget } = view.overview()
    return budget
      ? TIME_TEXT[language].budget(budget)
      : `${{ en: 'No budget is set.', zh: '未设置预算。' }[language]}\n${FORMS[language]}`
  }
  const budget = readBudget(argument)
  if (budget === 'off') return ((view.ledger.budget?.told ?? -1) < 0 ? OFF : OFF_AFTER_NOTICE)[language]
  if (budget === undefined) {
    const [typed, min, max] = [
      oneLine(argument, 40),
      formatDuration(BUDGET_RANGE_MS.min),
      formatDuration(BUDGET_RANGE_MS.max),
    ]
    throw refusal(
      `"${typed}" is not a budget: give a time in digits with its unit, from ${min} to ${max}. Nothing was changed.`,
      `“${typed}”不是有效的预算：请用阿拉伯数字加单位写时长，范围 ${min} 到 ${max}。未做任何更改。`,
    )
  }
  const total = formatDuration(budget)
  return {
    en: `Budget set: ${total} of active time from now. The model is told at its next step, at 80% and at 100%.`,
    zh: `预算已设置：从现在起 ${total} 有效时间。模型会在下一步、用到 80% 和 100% 时各收到一次提示。`,
  }[language]
}

function answerTurn(number: number, session: Session, view: LedgerView, language: Language): string {
  const { running } = view.overview()
  if (running?.turn === number) return turnText(running, language)
  const { turns } = view.ledger.history
  const last = running?.turn ?? turns.at(-1)?.turn ?? 0
  const tooOld = number > 0 && number < (turns[0]?.turn ?? 0)
  const turn = tooOld ? findTurn(session, number) : turns.find((known) => known.turn === number)
  if (turn) return turnText(view.turn(turn), language)
  throw last === 0
    ? refusal(`There is no turn ${number}: this session has none yet.`, `没有第 ${number} 轮：本会话还没有任何轮次。`)
    : refusal(
        `There is no turn ${number}: this session has turns 1 to ${last}.`,
        `没有第 ${number} 轮：本会话有第 1 到 ${last} 轮。`,
      )
}

function notUnderstood(input: string): Refusal {
  const typed = oneLine(input, 40)
  return readBudget(normalize(input)) === undefined
    ? refusal(`"${typed}" is neither a turn number nor a budget.`, `“${typed}”既不是轮次编号，也不是预算。`)
    : refusal(
        `Did you mean /time budget ${typed}? Nothing was changed.`,
        `是想输入 /time budget ${typed} 吗？未做任何更改。`,
      )
}

export function timeCommand(viewOf: (session: Session) => LedgerView, language: Language): Command {
  return {
    name: 'time',
    description: {
      en: "Show where this session's time went, or set a time budget",
      zh: '查看本会话的时间去向，或设置时间预算',
    }[language],
    hint: '[N | budget 30m | budget off]',
    run(input, session) {
      const view = viewOf(session)
      const budget = budgetArgument(input)
      if (budget && session.isSubagent) throw new Refusal(MAIN_ONLY)
      if (budget !== undefined) return answerBudget(budget, view, language)
      const number = /^(?:#|turn ?|第 ?)?(-?\d{1,9})(?: ?轮)?$/.exec(normalize(input))?.[1]
      if (number !== undefined) return answerTurn(Number(number), session, view, language)
      if (input !== '') throw notUnderstood(input)
      const last = view.ledger.history.turns.at(-1)
      return sessionText(view.overview(), last && view.turn(last), language)
    },
  }
}
