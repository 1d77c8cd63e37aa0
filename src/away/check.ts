/** Runs the person's `--until` command. */
import type { Agent } from '../shared/ports/agent.ts'
import { causeOf, keepEnd } from '../shared/text.ts'
import type { CheckResult } from '../shared/wire.ts'
import { type AwayContext, withoutSecrets } from './context.ts'
import type { AwayRun } from './runs.ts'

export const CHECK_MS = 600_000
const KEPT_CHARS = 2000

/** Stores the result in the record. Undefined if the run has no check, or if a signal, the run's end or an unload ended it. */
export async function runCheck(
  context: AwayContext,
  agent: Agent,
  run: AwayRun,
  timeoutMs: number,
  ...signals: AbortSignal[]
): Promise<CheckResult | undefined> {
  const { command } = run
  if (command === undefined) return undefined
  const signal = AbortSignal.any([...signals, run.over.signal, context.unloading])
  const { outputs, ...end } = await context.host.runInShell(agent, command, { timeoutMs, signal }).then(
    ({ exitCode, timedOut, outputs }) => ({
      outcome: timedOut ? ('timed-out' as const) : exitCode === 0 ? ('passed' as const) : ('failed' as const),
      exitCode: exitCode ?? undefined,
      outputs,
    }),
    (error: unknown) => ({ outcome: 'not-started' as const, outputs: [causeOf(error)] }),
  )
  const cleaned = await Promise.all(outputs.map((text) => withoutSecrets(context, agent.session, text.trim())))
  const { until } = run.record
  if (signal.aborted || !until || run.command !== command) return undefined
  const output = cleaned.flatMap((text) => keepEnd(text, KEPT_CHARS) || []).join('\n')
  const last = { at: Date.now(), ...end, output }
  void run.change({ until: { ...until, last } })
  return last
}
