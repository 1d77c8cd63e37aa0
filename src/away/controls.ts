/** What the person can do: go away, and come back. */
import { formatDuration } from '../shared/duration.ts'
import { orNothing } from '../shared/health.ts'
import type { Agent } from '../shared/ports/agent.ts'
import type { Session } from '../shared/ports/session.ts'
import { currentOf } from '../shared/run/chain.ts'
import { ambiguousIn, amountsOf, formatAmounts, linesOf, readLimits, shareUsed } from '../shared/run/limits.ts'
import { oneLine } from '../shared/text.ts'
import type { AwayRecord, AwayView, Bilingual, BudgetUse, CheckResult, Limits } from '../shared/wire.ts'
import { runCheck } from './check.ts'
import { MAX_COMMAND_CHARS } from './config.ts'
import { type AwayContext, withoutSecrets } from './context.ts'
import { endRun, endStoredRun } from './endings.ts'
import { AwayRun } from './runs.ts'
import { TEXT } from './text/index.ts'

const DEFAULT_LIMITS = { ms: 8 * 3_600_000, tokens: 200_000_000 }

/** How long a run with these limits may last by the clock. */
export const clockMsOf = ({ ms = 0 }: Limits): number => Math.max(24 * 3_600_000, ms)

/** The person waits for the first run of the check, so it gets less time than later ones. */
const TRIAL_MS = 20_000

/** A shell's exit codes for a program that it cannot run or find. */
const NOT_RUNNABLE = new Set<number | undefined>([126, 127])

/** Both as the person typed them, and empty if not given. */
export interface Order {
  limits: string
  until: string
}

function limitsIn(typed: string): Limits {
  const limits = typed.trim() === '' ? {} : readLimits(typed)
  if (limits) return limits
  const number = ambiguousIn(typed)
  throw TEXT.refusal(
    (t) => (number ? t.status.ambiguous(number) : t.status.badLimits(oneLine(typed, 60))),
    'bad-request',
  )
}

/** A limit that is given counts from now. One that was set before goes on as it is. */
function budgetFor(given: Limits, set: BudgetUse | undefined): BudgetUse {
  const kept = Object.fromEntries(Object.entries(set?.limits ?? {}).filter(([, value]) => value !== undefined))
  const used = amountsOf((measure) => (set && measure in kept && !(measure in given) ? set.used[measure] : 0))
  return { limits: { ...DEFAULT_LIMITS, ...kept, ...given }, used }
}

function agentOf({ host }: AwayContext, session: Session): Agent {
  const agent = host.agentOf(session)
  const currentId = currentOf(session.id, host.run.links)
  if (currentId !== session.id) throw TEXT.refusal((t) => t.status.handedOff(currentId))
  if (!agent || agent.isSideQuestion || host.run.isDelegate(session)) throw TEXT.refusal((t) => t.status.notMain)
  return agent
}

function checkWarning(result: CheckResult | undefined): Bilingual | undefined {
  if (result?.outcome === 'passed') return TEXT.both((t) => t.status.passesAlready)
  if (result?.outcome === 'timed-out') return TEXT.both((t) => t.status.trialTooLong(formatDuration(TRIAL_MS)))
  const cannotStart = result && (result.outcome === 'not-started' || NOT_RUNNABLE.has(result.exitCode))
  return cannotStart ? TEXT.both((t) => t.status.cannotStart(oneLine(result.output, 200))) : undefined
}

/** Puts the run in force, or changes the one that is. It gives a warning about the check, if there is one. */
export async function goAway(context: AwayContext, session: Session, order: Order): Promise<Bilingual | undefined> {
  const { host, runs } = context
  const { budgets } = host.run
  const agent = agentOf(context, session)
  const [given, command] = [limitsIn(order.limits), order.until.trim()]
  if (command.length > MAX_COMMAND_CHARS) throw TEXT.refusal((t) => t.status.tooLong(MAX_COMMAND_CHARS), 'bad-request')
  await budgets.load(session)
  await budgets.check(session, budgetFor(given, budgets.of(session)).limits)
  const shown = command && (await withoutSecrets(context, session, command))

  const [earlier, set, now] = [runs.of(session), budgets.of(session), Date.now()]
  const use = budgetFor(given, set)
  // A job does not count, since it may be a server that has nothing to do with the task that is about to be given.
  const { goal, hasRunningChild } = host.run.workLeft(agent)
  const isAtWork = !agent.isIdle() || agent.hasInput() || goal?.armed === true || hasRunningChild
  const budgetBefore = set && {
    limits: set.limits,
    used: amountsOf((measure) => set.used[measure] - use.used[measure]),
  }
  const fresh = { sessionId: session.id, since: now, budgetBefore, timeline: [], dropped: 0 }
  const record: AwayRecord = {
    ...(earlier?.record ?? fresh),
    limits: use.limits,
    deadline: now + clockMsOf(use.limits),
    resumes: 0,
    isUnanswered: false,
    hasBegun: earlier?.record.hasBegun === true || isAtWork,
    ...(shown && { until: { command: shown } }),
  }
  const run = earlier ?? new AwayRun(runs, record, undefined)
  Object.assign(run, { record, command: command || run.command, checkedAfter: undefined })
  if (shown && record.stop?.cause === 'check') {
    run.record = { ...record, stop: undefined }
    host.run.idle.unsettle(session)
  }
  context.logOf(session).isFollowed = true
  if (host.headless.isRunning()) host.run.headless.expectFinish(session)
  try {
    const stored = Promise.all([runs.begin(run), budgets.set(session, use)])
    host.run.actOnBudget(session)
    await stored
  } catch (error) {
    void endRun(context, run, session, 'person')
    throw error
  }
  if (!command) return undefined
  return checkWarning(await runCheck(context, agent, run, TRIAL_MS))
}

/** Returns whether the run was away. */
export async function comeBack(context: AwayContext, session: Session): Promise<boolean> {
  const { host, runs } = context
  const run = runs.of(session)
  const currentId = currentOf(run?.record.sessionId ?? session.id, host.run.links)
  if (run) await endRun(context, run, host.liveSession(currentId) ?? session, 'person')
  const stored = runs.untaken().find((one) => one.currentId === currentId)
  const unloaded = !run && stored && runs.read(stored.id)
  // This dsh would have loaded a run that is at work, unless another one has it.
  if (unloaded && unloaded.isDriven) throw TEXT.refusal((t) => t.status.elsewhere)
  if (unloaded) await endStoredRun(context, unloaded, 'person')
  return Boolean(run ?? unloaded)
}

/** What would spoil the night. */
function warningsFor({ host }: AwayContext, session: Session, isInForce: boolean): Bilingual[] {
  const agent = host.agentOf(session)
  const phase = agent?.goal()?.phase
  const warnings = [
    !host.canReach() && ('noNotify' as const),
    agent?.isPlanning() && ('planMode' as const),
    host.asksBeforeHandoff() && ('askFirst' as const),
    (phase === 'paused' || phase === 'blocked') && ('goalStopped' as const),
    !isInForce && agent?.isIdle() === false && host.run.turnsOf(session).waits.all.size > 0 && ('openAsk' as const),
  ]
  return warnings.flatMap((key) => (key ? TEXT.both((t) => t.status.warnings[key]) : []))
}

function retriesIn({ host }: AwayContext, { id }: Session, run: AwayRun | undefined): AwayView['retries'] {
  const record = run?.record ?? orNothing(host, () => host.run.away.of(id))
  return (record?.timeline ?? []).flatMap((entry) =>
    entry.kind === 'outage' && entry.sessionId === id
      ? { turn: entry.turn, count: entry.count, cause: entry.message || entry.code }
      : [],
  )
}

/** A run that has stopped or not begun has no timer, so a look at it after its clock time ends it. */
export function viewOf(context: AwayContext, session: Session): AwayView {
  const led = context.runs.ledBy(session)
  if (led && !led.isDriven && led.isOutOfTime) void endRun(context, led, session, 'clock')
  const run = context.runs.of(session)
  const warnings = warningsFor(context, session, run !== undefined)
  const retries = retriesIn(context, session, run)
  if (!run) return { record: null, budget: [], retries, lines: [TEXT.both((t) => t.status.off)], warnings }
  const { timeline: _, ...record } = run.record
  const { stop, wait, until, deadline, hasBegun } = record
  const use = context.host.run.budgets.of(session)
  const from = (time: number): string => formatDuration(time - Date.now())
  const lines = [
    TEXT.both((t) => t.status.inForce(formatAmounts(use?.limits ?? record.limits), from(deadline + 999))),
    until && TEXT.both((t) => t.status.until(oneLine(until.command, 200))),
    !hasBegun && TEXT.both((t) => t.status.notBegun),
    !stop && use && shareUsed(use) >= 1 && TEXT.both((t) => t.status.usedUp),
    wait && TEXT.both((t) => t.status.waiting(wait.message, from(wait.nextTryAt))),
    stop && TEXT.both((t) => t.alert.stopped(t.status.causes[stop.cause], stop.detail)),
  ]
  const stopCause = stop && TEXT.both((t) => t.status.causes[stop.cause])
  return {
    record,
    budget: use ? linesOf(use) : [],
    retries,
    stopCause,
    lines: lines.flatMap((line) => line || []),
    warnings,
  }
}
