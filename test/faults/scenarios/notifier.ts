import assert from 'node:assert/strict'
import { join } from 'node:path'
import type { Session } from '../../rig/session.ts'
import { settle } from '../checks.ts'
import { promptFor } from '../jobs.ts'
import { linesOf } from '../log.ts'
import { isAlive } from '../processes.ts'
import { conclude, type Scenario } from '../scenario.ts'
import { Trial } from '../trial.ts'

let reloads = 0

/** Writes the patch, and waits until the bundle has reloaded with it. */
async function reload(trial: Trial, notify: object): Promise<void> {
  const floorMs = ++reloads
  // No key of notify is live, so a change of one reloads the bundle.
  trial.configure({ notify: { afterMs: floorMs, ...notify }, introspect: { minOverrunMs: floorMs } })
  const applied = async (): Promise<boolean> =>
    (await trial.host.ask('status', {})).introspect?.minOverrunMs === floorMs
  await trial.host.until(() => applied().catch(() => false), 'the reload')
}

export const badNotifier: Scenario = ({ quick }) =>
  Trial.run({}, async (trial) => {
    const { host } = trial
    const pids = join(host.root, 'hung-pids')
    const commands: [string[], RegExp][] = [
      [['no-such-notifier'], /notify, .*no-such-notifier could not be started/],
      [['sh', '-c', 'trap "" TERM; sleep 600 & echo $! >> "$0"; wait', pids], /notify, .*sh was ended after 2s/],
      [['yes'], /notify, .*yes was ended after 2s/],
    ]
    const tried = quick ? commands.slice(0, 2) : commands
    await host.boot()
    for (const [command, cause] of tried) {
      await reload(trial, { command, timeoutMs: 2000 })
      const session = await host.createSession()
      await session.command('/time budget 1s')
      await trial.work(session, 'approve')
      assert.match(await trial.cross(session), /^Handed off/)
      await host.until(async () => cause.test(await trial.pacer(session)), String(cause))
    }
    // The tries go on for minutes. A command that works ends them, and gets each handoff that the others were given.
    const file = join(host.root, 'notified')
    await reload(trial, { command: ['sh', '-c', 'cat >> "$0"', file] })
    const handoffs = () => linesOf(file).filter((line) => line.includes('"handoff-made"')).length
    await host.until(() => handoffs() === tried.length, 'the notifications that had failed')
    assert.ok(linesOf(pids).length > 0)
    await host.until(() => !linesOf(pids).some(isAlive), 'the hung commands to end')
    return { commands: tried.length, ...(await conclude(trial)) }
  })

export const notifiedOnce: Scenario = ({ quick }) =>
  Trial.run({}, async (trial) => {
    const { host } = trial
    const file = join(host.root, 'notified')
    // It lingers, so that a reload or a kill finds it running.
    const command = ['sh', '-c', 'cat >> "$0"; sleep 2', file]
    const eventsOf = ({ id }: Session): string[] =>
      linesOf(file)
        .map((line) => JSON.parse(line) as { event: string; sessionId: string })
        .flatMap(({ event, sessionId }) => (sessionId === id && event !== 'test' ? [event] : []))
    const toldOf = (session: Session, event: string) => host.until(() => eventsOf(session).includes(event), event)
    const expected = new Map<Session, string[]>()

    await host.boot()
    const rounds = quick ? 1 : 6
    for (let round = 0; round < rounds; round++) {
      await reload(trial, { command, afterMs: '1h' })
      const waiting = await host.createSession()
      await waiting.send(promptFor('approve', 0))
      await host.until(() => waiting.openApproval(), 'the approval')
      await reload(trial, { command })
      await toldOf(waiting, 'approval')
      await reload(trial, { command })
      await waiting.command('/pacer notify')
      await host.restart('SIGKILL')
      expected.set(waiting, ['approval'])

      const crossing = await host.createSession()
      await trial.work(crossing, 'cross')
      await toldOf(crossing, 'handoff-made')
      await host.restart('SIGKILL')
      expected.set(crossing, ['handoff-made'])
      await trial.work(host.session(crossing.id), 'chat')
      await settle(trial)
    }
    const counts = await conclude(trial)
    for (const [session, events] of expected) assert.deepEqual(eventsOf(session), events)
    return { reloads: rounds * 3, kills: rounds * 2, ...counts }
  })
