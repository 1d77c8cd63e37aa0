/** The forms of `/time` that change something. The command and the ledger, which reads it from the log, share them. */
import { normalize } from '../shared/config/typed-values.ts'
import { budgetArgument, readBudget } from './budget.ts'

export type SessionSetting = { budget: number | 'off' } | { reports: 'on' | 'off' }

const SWITCHES = new Map<string, 'on' | 'off'>([
  ['on', 'on'],
  ['off', 'off'],
  ['开启', 'on'],
  ['关闭', 'off'],
])

/** What follows `reports` in the input of `/time`, or undefined when the input is about something else. */
export function reportsArgument(input: string): string | undefined {
  return /^(?:reports?\b|报告)[ :=]*(.*)$/.exec(normalize(input))?.[1]
}

/** Undefined for an input that changes nothing. */
export function settingIn(input: string): SessionSetting | undefined {
  const reports = SWITCHES.get(reportsArgument(input) ?? '')
  if (reports) return { reports }
  const budget = readBudget(budgetArgument(input) ?? '')
  return budget === undefined ? undefined : { budget }
}
