import assert from 'node:assert/strict'
import { textOf } from '../../rig/events.ts'
import type { Session } from '../../rig/session.ts'
import { checkSessions, type Logs, settle } from '../checks.ts'
import { checkLeaks } from '../leaks.ts'
import { notices, ofType } from '../log.ts'
import { busySession, type Scenario, tally } from '../scenario.ts'
import { BRIEF, HANDOFF, Trial } from '../trial.ts'

/** Long enough for dsh to find something worth compacting. */
const LONG_PROMPT = `Keep the old parser. ${'It reads files that nothing else does. '.repeat(200)}`

async function succeed(session: Session, line: string): Promise<void> {
  const result = await session.command(line)
  assert.equal(result?.kind, 'success', `${line}: ${result?.text}`)
}

async function useEveryFeature(trial: Trial): Promise<void> {
  const { host } = trial
  const session = await busySession(trial)
  await session.turn(LONG_PROMPT)
  await trial.work(session, 'doze')
  await host.saveSettings({ introspect: { minOverrunRatio: 0.1 } })
  assert.match(await trial.cross(session), /^Handed off to session/)
  await settle(trial)
  for (const line of ['/time', '/pacer', '/compact']) await succeed(session, line)
  const byHand = await host.createSession()
  await trial.work(byHand, 'chat')
  for (const line of ['/handoff --preview', '/handoff Go on']) await succeed(byHand, line)
  await settle(trial)

  trial.configure({ summary: { handoff: { ...HANDOFF, target: 'subagent' } } })
  await host.restart()
  assert.match(await trial.cross(await host.createSession()), /^Handed off to subagent/)
  await settle(trial)
}

function checkEveryKindIsLogged(logs: Logs): void {
  const events = [...logs.values()].flat()
  const kinds = [
    /^\{"type":"time_introspect"/,
    /^Time budget/,
    /^Time check/,
    /^Approval wait/,
    BRIEF,
    /^(?!Brief)[^]*old parser/,
  ]
  for (const kind of kinds)
    assert.ok(
      notices(events).some((text) => kind.test(text)),
      `no message matches ${kind}`,
    )
  const briefs = ofType(events, 'user/message').filter((event) => BRIEF.test(textOf(event)))
  assert.equal(briefs.length, 3)
}

/** With dsh's own compressed and packed logs. */
export const uninstall: Scenario = () =>
  Trial.run({ stock: true }, async (trial) => {
    const { host } = trial
    await host.boot()
    await useEveryFeature(trial)
    await host.restart()
    checkEveryKindIsLogged(await checkSessions(trial))
    const { setup } = trial
    await checkLeaks(trial)

    await host.stop()
    // People leave their row in the patch file, and the settings card's values stay too.
    trial.configure(setup)
    await host.plugin('remove', 'dsh-pacer')
    await host.boot()
    const logs = await checkSessions(trial, { buckets: false })
    checkEveryKindIsLogged(logs)
    assert.deepEqual((await trial.census()).commands, [])
    return tally(trial, logs)
  })
