/** Errors thrown inside the subsystems, from a rewritten copy of the bundle. */
import assert from 'node:assert/strict'
import type { Session } from '../../rig/session.ts'
import { checkSessions, settle } from '../checks.ts'
import { bash, ESCALATE, type JobKind, NO_CREDIT } from '../jobs.ts'
import { checkLeaks } from '../leaks.ts'
import { notices, ofType } from '../log.ts'
import { busySession, conclude, type Counts, forEach, type Scenario, shuffled, tally } from '../scenario.ts'
import { Trial } from '../trial.ts'
import { arm, INJECTED, layWires } from '../tripwire.ts'

const QUICK_AREAS = ['introspect', 'approval', 'summary'] as const
const AREAS = [...QUICK_AREAS, 'away'] as const
type Area = (typeof AREAS)[number]

/** Plays a busy session, in which every subsystem but `broken` must do its job. */
async function checkOthersWork(trial: Trial, broken: Area): Promise<Session> {
  const session = await busySession(trial)
  const told = notices(await session.events())
  const worked = {
    introspect: told.some((text) => text.startsWith('{')),
    approval: told.some((text) => text.startsWith('Approval')),
    summary: broken !== 'summary' && (await trial.cross(session)).startsWith('Handed off'),
    // away reads a run's chain with the code in summary/state.
    away: broken === 'summary' || (await session.command('/away off'))?.kind === 'success',
  }
  assert.deepEqual(worked, { introspect: true, approval: true, summary: true, away: true, [broken]: false })
  assert.match(await trial.pacer(session), RegExp(`Recent errors:[^]*\\n  ${broken}, .*${INJECTED}`))
  return session
}

export const throwsAtBoot: Scenario = (plan) =>
  forEach(plan, plan.quick ? shuffled(plan, QUICK_AREAS).slice(0, 1) : AREAS, (area) =>
    Trial.run({}, async (trial) => {
      layWires(trial.host, [`${area}/index.ts `])
      await trial.host.boot()
      assert.match(await trial.pacer(await checkOthersWork(trial, area)), RegExp(`${area}: limited`))
      const logs = await checkSessions(trial, { buckets: area !== 'introspect' })
      await checkLeaks(trial)
      return { subsystems: 1, ...tally(trial, logs) }
    }),
  )

type Step = JobKind | `/${string}` | ((trial: Trial, session: Session) => Promise<unknown>)

/** With a throw in away, the turn ends on the error, as it does without the bundle. */
const failOnce: Step = (_trial, session) => session.turn('Go', [NO_CREDIT])

/** With a throw in away, the approval stays open, as it does without the bundle. */
const leaveApproval: Step = async (_trial, session) => {
  const start = await session.prompt('Go', [bash('touch granted', ESCALATE)])
  await session.waitFor('approval/asked', { after: start.seq })
  await session.turnEnd(start, 5000).catch(() => session.cancel().then(() => session.turnEnd(start)))
  const outcomes = ofType(session.live(), 'approval/decided').map(({ data }) => data.outcome)
  assert.ok(!outcomes.includes('allowed-once'), 'an approval was granted')
}

/** Each of them is a run of its own, since one that finishes is no longer away. */
const nights = (...steps: Step[]): Step[] => steps.flatMap((step) => ['/away 1M tokens --until true', step, settle])

const listRuns: Step = ({ host }) => host.ask('runs', {}).catch(() => undefined)

/** Commands (with a slash) and jobs that reach as much of each folder of src/ as a short session can. */
const QUICK_WORKLOADS: Record<string, Step[]> = {
  'introspect/': ['/time budget 1s', 'overrun', 'reflect', 'approve', 'doze', '/time', '/time 1'],
  'approval/': ['approve'],
  'summary/': ['cross', '/handoff'],
  'shared/host/': ['overrun', 'approve', 'delegate', 'cross'],
  'notify/': ['/time budget 1s', 'approve', 'overrun', 'cross', '/pacer notify'],
  'web/': ['approve'],
  'report/': ['approve', 'cross', '/pacer report', listRuns],
}

const WORKLOADS: Record<string, Step[]> = {
  ...QUICK_WORKLOADS,
  'away/': [...nights('stall', failOnce, leaveApproval, 'cross'), '/away off'],
  'shared/run/': [...nights('stall'), '/time budget 1M tokens', 'delegate', 'cross', '/pacer report'],
  'shared/spend/': ['/time budget $5', 'chat', '/time'],
  'status/': ['chat', '/pacer details'],
}

const isCommand = (step: string): step is `/${string}` => step.startsWith('/')

/** Plays the workload for a folder, or for a function in it. Commands may fail, and turns may not. */
async function exercise(trial: Trial, name: string): Promise<Session> {
  const session = await trial.host.createSession()
  const steps = Object.entries(WORKLOADS).flatMap(([folder, workload]) => (name.startsWith(folder) ? workload : []))
  for (const step of [...steps, '/pacer'] as const) {
    if (typeof step === 'function') await step(trial, session)
    else if (isCommand(step)) assert.ok(await session.command(step), `${step} is gone`)
    else await trial.work(session, step)
    if (step === 'cross' || step === '/pacer') await settle(trial)
  }
  // The timer that watches for sleep may go on while its own functions throw, and the one that gathers stops lasts half a
  // minute. `checkLeaks` sees both end afterwards.
  const hasFired = async () =>
    (await trial.census({ collect: false })).timers.every((timer) =>
      /^repeating|^once at (Timeout\.)?flush /.test(timer),
    )
  await trial.host.until(hasFired, 'the timers')
  return session
}

async function reachedFunctions(trial: Trial, folder: string): Promise<string[]> {
  await arm(trial.host, [])
  await exercise(trial, folder)
  const names = Object.keys((await arm(trial.host, [])).calls).filter((name) => name.startsWith(folder))
  assert.ok(names.length > 0, `no function in ${folder} was reached`)
  return names
}

/** A fold that has missed events is made anew from the log at the next start, so the checks follow a restart. */
function withWires(body: (trial: Trial, played: string[]) => Promise<Counts>): Promise<Counts> {
  const played: string[] = []
  return Trial.run({}, async (trial) => {
    trial.configure({ notify: { command: ['true'], afterMs: 0 }, away: { waitMs: 1000 } })
    layWires(trial.host)
    await trial.host.boot()
    const counts = await body(trial, played)
    const { setup } = trial
    await checkLeaks(trial)
    await trial.host.stop()
    trial.configure(setup)
    await trial.host.boot()
    await conclude(trial)
    return counts
  }).catch((cause: unknown) => {
    throw new Error(`after a throw in each of these sessions:\n${played.join('\n')}`, { cause })
  })
}

/** Gives each function or folder a session of its own in which it throws, and adds a line about that session to `played`. */
async function throwOneByOne(trial: Trial, names: string[], played: string[]): Promise<Counts> {
  let throws = 0
  for (const name of names) {
    await arm(trial.host, [name])
    const session = await exercise(trial, name).catch((cause: unknown) => {
      throw new Error(`with a throw in ${name}:\n${trial.host.output}`, { cause })
    })
    played.push(`${session.id}: ${name}`)
    throws += (await arm(trial.host, [])).thrown
  }
  return { 'functions that threw alone': names.length, throws }
}

/** A host with hundreds of sessions is slow to list. */
const PER_HOST = 20
const SAMPLE_PER_FOLDER = 5
const QUICK_SAMPLE = 3

export const throwsInTurn: Scenario = async (plan) => {
  const [areas, workloads] = plan.quick ? [QUICK_AREAS, QUICK_WORKLOADS] : [AREAS, WORKLOADS]
  let names: string[] = []
  const counts = await withWires(async (trial, played) => {
    for (const folder of Object.keys(workloads)) names.push(...(await reachedFunctions(trial, folder)))
    names = shuffled(plan, names.toSorted())
    for (const area of areas) {
      await arm(trial.host, [`${area}/`])
      await checkOthersWork(trial, area)
      await settle(trial)
      await arm(trial.host, [])
    }
    // The short form does without a second host.
    const alone = plan.quick && (await throwOneByOne(trial, ['notify/', ...names.slice(0, QUICK_SAMPLE)], played))
    return { subsystems: areas.length, 'functions reached': names.length, ...alone }
  })
  if (plan.quick) return counts
  // A sample by chance would leave the small folders out.
  const sampleOf = (folder: string) => names.filter((name) => name.startsWith(folder)).slice(0, SAMPLE_PER_FOLDER)
  if (!plan.everyFunction) names = Object.keys(WORKLOADS).flatMap(sampleOf)
  const batches: string[][] = []
  for (let from = 0; from < names.length; from += PER_HOST) batches.push(names.slice(from, from + PER_HOST))
  const inOwnHost = (batch: string[]) => withWires((trial, played) => throwOneByOne(trial, batch, played))
  return { ...counts, ...(await forEach(plan, batches, inOwnHost)) }
}
