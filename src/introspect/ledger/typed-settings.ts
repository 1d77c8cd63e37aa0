/** The forms of `/time` that change something. The command only answers, and the folds read the change from the log. */
import { normalize } from '../../shared/config/typed-values.ts'

const SWITCHES = new Map(Object.entries({ on: true, off: false, 开启: true, 关闭: false }))

export const readTimeSwitch = (word = ''): boolean | undefined => SWITCHES.get(word)

/** What follows `reports` in the input of `/time`, or undefined when the input is about something else. */
export const reportsArgument = (input: string): string | undefined =>
  /^(?:reports?\b|报告)[ :=]*(.*)$/.exec(normalize(input))?.[1]
