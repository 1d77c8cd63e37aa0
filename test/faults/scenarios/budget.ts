import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Session } from '../../rig/session.ts'
import { settle } from '../checks.ts'
import { notices, ofType } from '../log.ts'
import { conclude, type Counts, forEach, type Plan, type Scenario } from '../scenario.ts'
import { Trial } from '../trial.ts'

const BUDGET = { budget: '1s', pauseAtBudget: true }

type Fault = (trial: Trial, session: Session) => Promise<void>

const kill: Fault = async ({ host }) => {
  await host.stop('SIGKILL')
  await host.boot()
}

/** An edit of a key that is not live, whose new value shows when the bundle is back. */
const reload: Fault = async (trial, { id: sessionId }) => {
  const pageSize = async () => (await trial.host.ask('overview', { sessionId }).catch(() => undefined))?.pageSize
  const maxTurnHistory = ((await pageSize()) ?? NaN) + 1
  trial.configure({ introspect: { ...BUDGET, maxTurnHistory } })
  await trial.host.until(async () => (await pageSize()) === maxTurnHistory, 'the reload')
}

async function roundsOf(session: Session): Promise<number> {
  const messages = ofType(await session.events(), 'user/message')
  return messages.filter(({ data }) => (data.source as { kind: string }).kind === 'goal').length
}

/** One session spends its budget, is held, gets a new one and hands off, with one of the faults at each of those four points. */
async function spendAndRaise(trial: Trial, plan: Plan, faults: Fault[]): Promise<Counts> {
  const { host } = trial
  trial.configure({ introspect: BUDGET })
  const session = await (await host.boot()).createSession()
  const handoff = () => host.ask('handoff', { sessionId: session.id })
  const pending = [...faults]
  async function strikeAfter(what: string, hasHappened: () => unknown): Promise<void> {
    await host.until(hasHappened, what)
    await sleep(plan.random() * 100)
    await pending.shift()?.(trial, session)
  }

  const dragging = trial.work(session, 'drag').catch((error: unknown) => assert.equal(faults[0], kill, String(error)))
  await strikeAfter('a time check', () => notices(session.live()).some((text) => text.startsWith('Time check:')))
  await trial.work(session, 'drag')
  await dragging
  assert.match((await session.command('/time budget'))?.text ?? '', /of 1s used, .* over\n.*on hold/)

  await session.startGoal('Keep going', 3)
  await strikeAfter('the goal to be held', () => JSON.stringify(host.logs()).includes('pacer-budget'))
  await trial.work(session, 'cross')
  await strikeAfter('the handoff to be held', async () => (await handoff()).offer?.en.includes('budget'))
  await trial.work(session, 'chat')
  await settle(trial)
  assert.deepEqual([await roundsOf(session), (await handoff()).to], [1, null], 'a spent budget did not hold')

  const calls = () => host.llm.requests.filter(({ kind }) => kind === 'aux').length
  await session.command('/time budget 1h')
  await strikeAfter('the summary call', calls)
  await trial.work(session, 'chat')
  await settle(trial)
  const { to } = await handoff()
  assert.ok(to, `the raised budget led to no handoff:\n${await trial.pacer(session)}`)
  const counts = await conclude(trial)
  const log = host.logs().find(({ header }) => header.id === to.sessionId)
  const told = notices(log?.events ?? []).filter((text) => text.startsWith('Time budget:'))
  assert.match(told.join('\n'), /^Time budget: .* left of the 1h .*$/, 'the successor is told its budget once')
  const kills = faults.filter((fault) => fault === kill).length
  return { kills, reloads: faults.length - kills, ...counts }
}

const KILLS = [kill, kill, kill, kill]
const RELOADS = [reload, reload, reload, reload]
const MIXED = [reload, kill, reload, kill]

export const budget: Scenario = (plan) =>
  forEach(plan, plan.quick ? [MIXED] : [KILLS, KILLS, RELOADS, RELOADS], (faults, own) =>
    Trial.run({}, (trial) => spendAndRaise(trial, own, faults)),
  )
