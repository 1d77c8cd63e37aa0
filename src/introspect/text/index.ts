import { dictionaryOf } from '../../shared/language.ts'
import * as spend from '../../shared/run/text/spend.ts'
import * as check from './check.ts'
import * as command from './command.ts'
import * as findings from './findings.ts'
import * as manySessions from './many-sessions.ts'
import * as report from './report.ts'
import * as session from './session.ts'
import * as status from './status.ts'
import * as tools from './tools.ts'
import * as trace from './trace.ts'

export const TEXT = dictionaryOf({
  check,
  command,
  findings,
  manySessions,
  report,
  session,
  spend,
  status,
  tools,
  trace,
})

export type Texts = typeof TEXT.en
