import assert from 'node:assert/strict'
import { readLogs, settle, successorCounts } from '../checks.ts'
import { notices } from '../log.ts'
import { busySession, conclude, type Scenario } from '../scenario.ts'
import { Trial } from '../trial.ts'

export const crowd: Scenario = ({ quick }) =>
  Trial.run({}, async (trial) => {
    await trial.host.boot()
    // The first makes the workspace.
    await trial.work(await trial.host.createSession(), 'chat')
    const size = quick ? 3 : 20
    const sessions = await Promise.all(Array.from({ length: size }, () => busySession(trial)))
    await Promise.all(sessions.map((session) => trial.cross(session)))
    await settle(trial)

    const logs = await readLogs(trial)
    for (const session of sessions) {
      const told = notices(logs.get(session.id) ?? [])
      assert.equal(told.filter((text) => text.startsWith('{')).length, 1, 'one overrun gives one report')
      assert.equal(told.filter((text) => text.startsWith('Approval')).length, 1, 'one wait gives one notice')
      assert.deepEqual(successorCounts(logs).get(session.id), [1], 'one crossing gives one successor')
      assert.match(await trial.pacer(session), /No errors\.$/)
    }
    return { 'at once': size, ...(await conclude(trial)) }
  })
