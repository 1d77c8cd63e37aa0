/** The messages that set an idle agent going again. */
import type { Agent } from '../shared/ports/agent.ts'
import type { Notice } from '../shared/ports/session.ts'
import { oneLine } from '../shared/text.ts'
import type { NudgeReason } from '../shared/wire.ts'
import { writeSummary } from '../shared/wire/notices.ts'
import type { AwayContext } from './context.ts'
import type { AwayRun } from './runs.ts'
import { TEXT } from './text/index.ts'

const MAX_LISTED = 30

const SUMMARIES = {
  todos: 'awayTodos',
  check: 'awayCheck',
  job: 'awayJob',
  'job-ended': 'awayEarlierJobEnded',
  'output-cap': 'awayOutputCap',
  'cut-off': 'awayCutOff',
  restart: 'awayRestart',
} as const

export type WakeReason = Exclude<NudgeReason, 'goal'> | 'restart' | 'job-ended'

/** What a program or a model wrote goes in as JSON, which nothing in it can end. */
export function nudgeFor(
  { host, language, logOf }: AwayContext,
  agent: Agent,
  run: AwayRun,
  reason: WakeReason,
): Notice {
  const text = TEXT[language].notice
  const log = logOf(agent.session)
  const { since, until } = run.record
  const quoted = (items: string[]): string => JSON.stringify(items.slice(0, MAX_LISTED).map((one) => oneLine(one, 300)))
  const open = host.run
    .turnsOf(agent.session)
    .todosSince(since)
    .flatMap(({ content, status }) => (status === 'completed' ? [] : content))
  const { outcome, exitCode, output } = until?.last ?? {}
  const lines = [
    text.nudges[reason],
    reason === 'check' && text.checkData(JSON.stringify({ command: until?.command, outcome, exitCode, output })),
    reason === 'restart' && log.cutOffCalls.length > 0 && text.unknownOutcome(quoted(log.cutOffCalls)),
    open.length > 0 && text.openTodos(quoted(open)),
    text.noPermission,
  ]
  return { summary: writeSummary(SUMMARIES[reason], {})[language], text: lines.filter(Boolean).join('\n') }
}
