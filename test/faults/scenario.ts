import type { Session } from '../rig/session.ts'
import { checkSessions, type Logs } from './checks.ts'
import { checkLeaks } from './leaks.ts'
import type { Trial } from './trial.ts'

export interface Plan {
  /** The version for `npm test`. */
  quick: boolean
  /** `throws` tries every function that it reaches, instead of a sample. */
  everyFunction: boolean
  /** From 0 up to 1, and the same numbers for the same seed. */
  random(): number
}

/** What was done, for the record. */
export type Counts = Record<string, number>

/** Throws if anything does not hold. */
export type Scenario = (plan: Plan) => Promise<Counts>

/** Runs a trial for each item, as many at a time as `Trial.run` allows, and adds up their counts. */
export async function forEach<T>(
  plan: Plan,
  items: readonly T[],
  run: (item: T, plan: Plan) => Promise<Counts>,
): Promise<Counts> {
  // Each trial has its own random numbers, so that they do not depend on how the trials overlap.
  const trials = items.map((item) => run(item, makePlan(plan, Math.ceil(plan.random() * 1e9))))
  const errors = (await Promise.allSettled(trials)).flatMap((end) => (end.status === 'rejected' ? [end.reason] : []))
  if (errors.length > 1) throw new AggregateError(errors, `${errors.length} of ${items.length} trials failed`)
  const sums: Counts = {}
  for (const [what, count] of (await Promise.all(trials)).flatMap((counts) => Object.entries(counts))) {
    sums[what] = (sums[what] ?? 0) + count
  }
  return sums
}

/** Park and Miller's generator. */
export function makePlan({ quick, everyFunction }: Omit<Plan, 'random'>, seed: number): Plan {
  const modulus = 2 ** 31 - 1
  let state = seed
  const random = () => (state = (state * 48_271) % modulus) / modulus
  // The first number from a small seed is always near zero.
  random()
  return { quick, everyFunction, random }
}

export function shuffled<T>({ random }: Plan, items: readonly T[]): T[] {
  const ranked = items.map((item) => ({ item, rank: random() }))
  return ranked.toSorted((a, b) => a.rank - b.rank).map(({ item }) => item)
}

/** A budget, a report, a reflection, a slow approval and a subagent: everything short of a handoff. */
export async function busySession(trial: Trial): Promise<Session> {
  const session = await trial.host.createSession()
  await session.command('/time budget 1s')
  await trial.work(session, 'overrun', 'reflect', 'approve', 'delegate')
  return session
}

export const tally = ({ jobs }: Trial, logs: Logs): Counts => ({
  sessions: logs.size,
  prompts: jobs.length,
  approvals: jobs.filter(({ kind, done }) => kind === 'approve' && done).length,
})

/** Every check, at the end of a trial. */
export async function conclude(trial: Trial): Promise<Counts> {
  const logs = await checkSessions(trial)
  await checkLeaks(trial)
  return tally(trial, logs)
}
