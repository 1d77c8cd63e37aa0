/** A profile folder that cannot be written. The kernel refuses the writes; nothing in dsh is patched. */
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { chmodSync, existsSync, readFileSync } from 'node:fs'
import type { Session } from '../../rig/session.ts'
import { checkSessions, readLogs, settle, successorCounts } from '../checks.ts'
import { expectCensus, tempFiles } from '../leaks.ts'
import { busySession, conclude, type Counts, type Scenario } from '../scenario.ts'
import { Trial } from '../trial.ts'

/** Permission bits bind root only once it has given up the capability to override them. */
const WITHOUT_OVERRIDE = ['setpriv', '--bounding-set=-dac_override', '--inh-caps=-dac_override']

function untilPacerSays(trial: Trial, session: Session, pattern: RegExp): Promise<true> {
  return trial.host.until(async () => pattern.test(await trial.pacer(session)), `/pacer to say ${pattern}`)
}

/** Once the folder can be written again, the next turn is enough. */
async function checkRecovery(trial: Trial, session: Session): Promise<Counts> {
  assert.match(await trial.cross(session), /^Handed off/)
  await untilPacerSays(trial, session, /introspect: on[^]*summary: on[^]*No errors\.$/)
  assert.ok(existsSync(trial.archiveOf(session)))
  return conclude(trial)
}

export const readOnly: Scenario = () =>
  Trial.run({ launcher: process.getuid?.() === 0 ? WITHOUT_OVERRIDE : [] }, async (trial) => {
    const { host } = trial
    // dsh must make its own files there once.
    await host.boot()
    await host.stop()
    chmodSync(host.profileDir, 0o500)
    let session: Session
    try {
      await host.boot()
      session = await busySession(trial)
      assert.match(await trial.cross(session), /cannot be written: EACCES/)
      await untilPacerSays(trial, session, /introspect: limited\n.*EACCES[^]*summary: limited\n.*EACCES/)
      const logs = await checkSessions(trial)
      assert.deepEqual(successorCounts(logs).get(session.id), [0], 'a handoff that cannot be recorded must not start')
      assert.ok(!host.llm.requests.some(({ kind }) => kind === 'aux'), 'a summary was paid for')
      assert.equal(host.output.match(/^dsh-pacer: .*EACCES/gm)?.length, 2, host.output)
    } finally {
      chmodSync(host.profileDir, 0o700)
    }
    return checkRecovery(trial, session)
  })

/** Past the limit a write fails part-way, as on a full disk. It binds dsh's logs too, so they must stay under it. */
function limitFileSize({ host }: Trial, bytes: number | 'unlimited'): void {
  execFileSync('prlimit', [`--pid=${host.server?.child.pid}`, `--fsize=${bytes}:`])
}

async function fillDuringHandoff(trial: Trial, session: Session): Promise<void> {
  const { host } = trial
  limitFileSize(trial, 500_000)
  const notes = 'An edit that there is no room for. '.repeat(20_000)
  await host.ask('handoff-save-draft', { sessionId: session.id, notes })
  await assert.rejects(host.ask('handoff-send-draft', { sessionId: session.id }), /EFBIG/)
  await trial.work(session, 'overrun', 'approve')
  await settle(trial)
  assert.equal(
    (await host.listSessions()).filter(({ origin }) => origin !== 'subagent').length,
    1,
    'a successor was started',
  )
  limitFileSize(trial, 'unlimited')
  // The refused draft is kept, and would turn the next crossing into an offer.
  await host.ask('handoff-discard-draft', { sessionId: session.id })
}

async function fillDuringArchiving(trial: Trial, session: Session): Promise<void> {
  await trial.host.restart()
  const before = readFileSync(trial.archiveOf(session), 'utf8')
  limitFileSize(trial, 200)
  // Reading a stored session mirrors its archive, and adds nothing to its log.
  await trial.host.ask('overview', { sessionId: session.id })
  await trial.host.until(() => trial.host.output.includes('EFBIG'), 'the failed write')
  limitFileSize(trial, 'unlimited')
  assert.equal(readFileSync(trial.archiveOf(session), 'utf8'), before)
  assert.match(await trial.pacer(session), /introspect: limited\n.*EFBIG/)
}

export const fullDisk: Scenario = () =>
  Trial.run({}, async (trial) => {
    await trial.host.boot()
    const session = await busySession(trial)
    await fillDuringHandoff(trial, session)
    await fillDuringArchiving(trial, session)
    await expectCensus(trial, { timers: [] })
    // The write that now succeeds has a temporary file too, for a moment.
    await trial.host.until(() => tempFiles(trial).length === 0, 'the file of the failed write to be removed')
    assert.deepEqual(successorCounts(await readLogs(trial)).get(session.id), [])
    return checkRecovery(trial, session)
  })
