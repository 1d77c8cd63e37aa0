/** Brings runs that are away to their moments, strikes dsh once, and lets them go on. */
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Report } from '../../../src/report/report.ts'
import { settle } from '../checks.ts'
import { linesOf } from '../log.ts'
import { isAlive } from '../processes.ts'
import type { Trial } from '../trial.ts'
import type { Morning } from './morning.ts'
import { type Moment, Night } from './night.ts'

export interface Strike {
  fault: 'kill' | 'reload'
  moments: readonly Moment[]
  endings: readonly Night['ending'][]
  /** The fault comes this long after the first sign of the moment. Without it, it comes once the run is held there. */
  earlyMs?: number
}

/** A notification may wait this long for others with the same cause, and a slow machine adds to that. */
const NOTIFIED_WITHIN_MS = 45_000

/** How long a check that was told to end may take to do so. */
const ENDED_WITHIN_MS = 8000

const notifiedFile = ({ host }: Trial): string => join(host.root, 'notified')

export function notifiedOf(trial: Trial, { session }: Night): string[] {
  return linesOf(notifiedFile(trial))
    .map((line) => JSON.parse(line) as { event: string; sessionId: string; others?: string[] })
    .flatMap(({ event, sessionId, others = [] }) => ([sessionId, ...others].includes(session.id) ? event : []))
}

/** `afterMs` is not live, so a new one reloads the bundle. No wait is notified, so it has no other effect. */
export function configure(trial: Trial, waitMs = 1000, afterMs = 1): void {
  const notify = { command: ['sh', '-c', 'cat >> "$0"', notifiedFile(trial)], on: ['stopped', 'finished'], afterMs }
  trial.configure({ away: { waitMs }, notify })
}

function untilInForce(trial: Trial, { session }: Night, setting: RegExp): Promise<true> {
  const says = async () => setting.test((await session.command('/pacer').catch(() => undefined))?.text ?? '')
  return trial.host.until(says, `/pacer to show ${setting}`)
}

const isWaitingOut = ({ moment }: Night): boolean => moment === 'outage' || moment === 'no-credit'

async function reach(trial: Trial, nights: Night[], earlyMs: number | undefined): Promise<void> {
  const { host } = trial
  for (const night of nights) await night.begin()
  for (const night of nights) {
    if (earlyMs !== undefined) await host.until(() => night.isNear(), `a sign of ${night.moment}`)
    else await host.until(() => night.isHeld(), `the run to be held at ${night.moment}`, 120_000)
    if (earlyMs === undefined && isWaitingOut(night))
      await host.until(() => notifiedOf(trial, night).length, `word of ${night.moment}`)
  }
}

async function reportOf({ session }: Night): Promise<Report> {
  const text = (await session.command('/pacer report --json'))?.text ?? ''
  return JSON.parse(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1)) as Report
}

/** The host must have booted with `configure`. The runs are no longer away afterwards. */
export async function play(trial: Trial, { fault, moments, endings, earlyMs }: Strike): Promise<Morning[]> {
  const { host } = trial
  const nights: Night[] = []
  for (const moment of moments)
    for (const ending of endings) nights.push(new Night(trial, await host.createSession(), moment, ending))
  const asking = nights.filter(({ moment }) => moment === 'asking')
  await reach(
    trial,
    nights.filter((night) => !asking.includes(night)),
    earlyMs,
  )
  if (asking[0]) {
    configure(trial, 3_600_000)
    await untilInForce(trial, asking[0], /away\.waitMs.*(1h|3600000)/)
    await reach(trial, asking, earlyMs)
  }
  await sleep(earlyMs ?? 0)

  const checks = nights.map((night) => (night.moment === 'check' ? night.checkProcesses() : []))
  if (earlyMs === undefined && moments.includes('check')) assert.ok(checks.flat().length > 0, 'no check is seen to run')
  if (fault === 'kill') await host.stop('SIGKILL')
  configure(trial, 1000, fault === 'reload' ? 2 : 1)
  if (fault === 'kill') await host.boot()
  else if (nights[0]) await untilInForce(trial, nights[0], /notify\.afterMs.*\b2(ms)?\b/)
  const backAt = fault === 'kill' ? (host.server?.startedAt ?? NaN) : Date.now()
  const hasAsked = ({ session }: Night): boolean =>
    host.llm.requests.some(({ sessionId, time }) => sessionId === session.id && time > backAt)

  const hasEnded = () => !checks.flat().some(isAlive)
  await host.until(hasEnded, 'the checks to end', ENDED_WITHIN_MS).catch(() => undefined)
  for (const [index, night] of nights.entries()) night.leftBehind = checks[index]?.filter(isAlive) ?? []

  const records = await Promise.all(
    nights.map(async (night) => {
      // Asking about a session loads it, so the bundle first gets the time to do that by itself.
      const isResumed = () => hasAsked(night) || night.checkProcesses().some((pid) => !checks.flat().includes(pid))
      if (fault === 'kill') await host.until(isResumed, `the run at ${night.moment} to be resumed`)
      // The provider fails once more after the fault, which must not be told again.
      if (isWaitingOut(night)) await host.until(async () => hasAsked(night) && night.isHeld(), 'another wait', 120_000)
      const { record } = await host.ask('away', { sessionId: night.session.id })
      night.release()
      return record
    }),
  )

  const hasRested = async (night: Night) => (await reportOf(night)).state !== 'working'
  const mornings: Morning[] = []
  for (const [index, night] of nights.entries()) {
    const { session } = night
    const hasEnding = () => notifiedOf(trial, night).some((event) => event === 'stopped' || event === 'finished')
    await host.until(hasEnding, 'the ending to be told', NOTIFIED_WITHIN_MS).catch(() => undefined)
    await host.until(() => hasRested(night), `the run at ${night.moment} to end`, 120_000)
    const [report, events, record] = [await reportOf(night), await session.events(), records[index] ?? null]
    const [kills, wasEarly] = [Number(fault === 'kill'), earlyMs !== undefined]
    mornings.push({ night, kills, wasEarly, events, report, record, notified: notifiedOf(trial, night) })
    await session.command('/away off')
    trial.models.delete(session.id)
  }
  await settle(trial)
  return mornings
}
