import { normalize } from '../../shared/config/typed-values.ts'
import type { Refusal } from '../../shared/language.ts'
import type { Command } from '../../shared/ports/host.ts'
import type { Session } from '../../shared/ports/session.ts'
import { budgetArgument, isOff } from '../../shared/run/budget/budget-log.ts'
import { ambiguousIn, linesOf, NOTHING_USED, readLimits } from '../../shared/run/limits.ts'
import { TEXT as RUN_TEXT } from '../../shared/run/text/index.ts'
import type { WorkScope } from '../../shared/wire.ts'
import { readTimeSwitch, reportsArgument } from '../ledger/typed-settings.ts'
import type { WorkReports } from '../many-sessions/readings.ts'
import { spendJson, summaryJson, workJson } from '../reports/json.ts'
import { shownOpening } from '../sessions/prompts.ts'
import { replayTurn } from '../sessions/replay.ts'
import type { SessionView } from '../sessions/session-view.ts'
import type { Sources } from '../sessions/sources.ts'
import { wholeSession } from '../sessions/whole-session.ts'
import { TEXT, type Texts } from '../text/index.ts'
import { idsInText, workText } from './many-sessions-layout.ts'
import { asksToCancel, scopeIn } from './scope.ts'
import { sessionText, spendLines, turnText } from './session-layout.ts'

/** Phones and input methods turn two hyphens into a dash. */
const JSON_FLAG = /(?:^|\s)(?:--|[—–])json(?=\s|$)/i
const TURN_NUMBER = /^(?:#|turn ?|第 ?)?(-?\d{1,9})(?: ?轮)?$/

interface Request extends Sources {
  session: Session
  view: SessionView
  asJson: boolean
  signal: AbortSignal
}

const refusal = (cause: (text: Texts['command']) => string): Refusal =>
  TEXT.refusal(({ command }) => `${cause(command)}\n${command.forms}`)

/** Like `answerReports`, it only answers. The run model takes the change from the log, once dsh has recorded its success. */
async function answerBudget(argument: string, { host: { run }, session, view, language }: Request): Promise<string> {
  const text = TEXT[language].command
  if (argument === '') {
    const { budget, isPaused } = view.overview()
    if (!budget) return `${text.noBudget}\n${text.forms}`
    return TEXT[language].session.budget(budget) + (isPaused ? `\n${RUN_TEXT[language].budget.held}` : '')
  }
  if (run.isDelegate(session)) throw TEXT.refusal((t) => t.command.budgetMainOnly)
  if (isOff(argument)) return text.budgetOff
  const [limits, count] = [readLimits(argument), ambiguousIn(argument)]
  if (count !== undefined) throw TEXT.refusal((t) => t.command.minutesOrMillions(count))
  if (!limits) throw refusal(({ badBudget }) => badBudget(argument))
  await run.budgets.check(session, limits)
  return text.budgetSet(linesOf({ limits, used: NOTHING_USED }))
}

function answerReports(argument: string, { session, view, language }: Request): string {
  const text = TEXT[language].command
  const { dormant, dormantBy } = view.ledger
  if (session.isSubagent) throw TEXT.refusal((t) => t.command.reportsMainOnly)
  if (argument === '') return dormantBy ? TEXT[language].session.dormant[dormantBy] : text.reportsAreOn
  const isOn = readTimeSwitch(argument)
  if (isOn === undefined) throw refusal(({ badSwitch }) => badSwitch(argument))
  return text.reportsSwitched(isOn, isOn === dormant)
}

async function answerTurn(number: number, { host, session, view, language, asJson, signal }: Request): Promise<string> {
  const last = view.ledger.latest?.turn ?? 0
  if (number < 1 || number > last) throw refusal(({ noSuchTurn }) => noSuchTurn(number, last))
  const { turn, summary, nextStartedAt } = await replayTurn(host, session, number, signal)
  // It runs up to the next turn, so that the turns add up to the session.
  const spend = await host.run.spendBetween(session, turn.startedAt, nextStartedAt, signal)
  if (!asJson)
    return [turnText({ view: view.turn(turn), summary }, language), ...spendLines(language, spend)].join('\n\n')
  // A single turn is its own slowest one, which is where JSON has its prompt.
  for (const slow of summary.slowestTurns)
    slow.prompt = await shownOpening(turn, await host.secrets.of(session, { signal }), language)
  return JSON.stringify({ ...summaryJson(summary, language), spend: spendJson(spend) })
}

async function answerSession(request: Request): Promise<string> {
  const { session, view, language, asJson, signal } = request
  const whole = await wholeSession(request, session, signal)
  const { summary, unreadSubagents, spend, chainSpend } = whole
  const running = whole.running && { view: view.turn(whole.running.turn), summary: whole.running.summary }
  if (asJson) {
    return JSON.stringify({
      ...summaryJson(summary, language),
      spend: spendJson(spend),
      chain_spend: chainSpend && spendJson(chainSpend),
      unread_subagents: unreadSubagents,
      running_turn: running ? summaryJson(running.summary, language) : null,
    })
  }
  const last = view.ledger.history.turns.at(-1)
  return sessionText({ ...whole, overview: view.overview(), last: last && view.turn(last), running }, language)
}

async function answerWork(
  scope: WorkScope,
  work: WorkReports,
  { session, language, asJson, signal }: Request,
): Promise<string> {
  const summary = await work.summarize(scope, session.id, { signal, shownIds: asJson ? undefined : idsInText })
  return asJson ? JSON.stringify(workJson(summary, language)) : workText(summary, language)
}

export function timeCommand(sources: Sources, work: WorkReports): Command {
  const { viewOf, language } = sources
  return {
    name: 'time',
    description: TEXT[language].command.description,
    hint: '[N | chain | today | week | budget 30m | budget 5M tokens | budget $20 | budget off | reports on | reports off] [--json]',
    async run(typed, session, signal) {
      const request = { ...sources, session, view: await viewOf(session), asJson: JSON_FLAG.test(typed), signal }
      const input = typed.replace(JSON_FLAG, ' ').trim()
      const [budget, reports] = [budgetArgument(input), reportsArgument(input)]
      if (request.asJson && (budget ?? reports) !== undefined)
        throw refusal(({ jsonForReportsOnly }) => jsonForReportsOnly)
      if (budget !== undefined) return answerBudget(budget, request)
      if (reports !== undefined) return answerReports(reports, request)
      const number = TURN_NUMBER.exec(normalize(input))?.[1]
      if (number !== undefined) return answerTurn(Number(number), request)
      if (input === '') return answerSession(request)
      const scope = scopeIn(input)
      if (scope) return answerWork(scope, work, request)
      if (asksToCancel(input))
        return TEXT[language].manySessions[work.cancel(session.id) ? 'stopping' : 'nothingToStop']
      const looksLikeBudget = isOff(input) || readLimits(input) !== undefined
      throw refusal((text) => (looksLikeBudget ? text.meantBudget(input) : text.notUnderstood(input)))
    },
  }
}
