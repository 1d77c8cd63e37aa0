import assert from 'node:assert/strict'
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { RunRow } from '../../../src/shared/wire.ts'
import { readLogs, settle, successorCounts } from '../checks.ts'
import { ageLeftovers } from '../leaks.ts'
import { conclude, forEach, type Scenario } from '../scenario.ts'
import { Trial } from '../trial.ts'

const DAMAGE: Record<string, (sound: string) => string | Buffer> = {
  'cut short': (sound) => sound.slice(0, sound.length / 2),
  'a later format': (sound) => sound.replace(/"version":\d+/, '"version":99'),
  empty: () => '',
  'zero bytes': (sound) => Buffer.alloc(sound.length),
  'not text': () => Buffer.from(Array.from({ length: 256 }, (_, byte) => 255 - byte)),
  null: () => 'null',
  'a list': () => '[]',
  'wrong types': (sound) => sound.replaceAll(/:(\d{2,})/g, ':"$1"'),
}

const inHandoffFiles: Scenario = ({ quick }) =>
  Trial.run({}, async (trial) => {
    const { host } = trial
    await host.boot()
    const cases = []
    for (const [how, spoil] of Object.entries(DAMAGE).slice(0, quick ? 2 : undefined)) {
      const session = await host.createSession()
      await trial.work(session, 'overrun', 'approve')
      assert.match(await trial.cross(session), /^Handed off/)
      cases.push({ how, spoil, session, archive: trial.archiveOf(session), record: trial.recordOf(session) })
    }
    await settle(trial)
    await host.stop()
    for (const { spoil, archive, record } of cases) {
      for (const path of [archive, record]) {
        writeFileSync(path, spoil(readFileSync(path, 'utf8')))
        writeFileSync(`${path}.0123456789ab.tmp`, '{"left by a crash')
      }
    }
    ageLeftovers(trial)
    await host.boot()

    for (const { how, session, archive, record } of cases) {
      const spoiled = readFileSync(record)
      await trial.work(session, 'overrun', 'reflect', 'cross')
      await settle(trial)
      assert.ok((await trial.pacer(session)).includes(record), `${how}: /pacer does not name the file`)
      assert.deepEqual(successorCounts(await readLogs(trial)).get(session.id), [1, 0], how)
      assert.deepEqual(readFileSync(record), spoiled, `${how}: the handoff file was written over`)

      const turnsOnDisk = () => /"version":1,.*"turn":6,/.test(readFileSync(archive, 'utf8'))
      await host.until(turnsOnDisk, `the archive that was ${how} to be rebuilt`)
      assert.equal((JSON.parse(readFileSync(archive, 'utf8')) as { archive: unknown[] }).archive.length, 6)

      rmSync(record)
      assert.match(await trial.cross(session), /^Handed off/, `${how}: deleting the file should mend it`)
    }
    return { 'kinds of damage': cases.length, ...(await conclude(trial)) }
  })

/** For each folder of a run that is away, whether the run may go on by itself when its file there is damaged. */
const AWAY_FOLDERS = { away: false, 'away/in-force': false, budgets: false, 'away/loading': true }

const inAwayFiles: Scenario = () =>
  Trial.run({}, async (trial) => {
    const { host } = trial
    await host.boot()
    const cases = []
    for (const [how, spoil] of Object.entries(DAMAGE)) {
      for (const [folder, goesOn] of Object.entries(AWAY_FOLDERS)) {
        const session = await host.createSession()
        await session.command('/away --until true')
        await session.prompt('Go', [{ delayMs: 3_600_000 }])
        await host.until(() => session.sent().length, 'the request')
        const path = join(host.profileDir, 'pacer', folder, `${session.id}.json`)
        cases.push({ what: `${folder}, ${how}`, spoil, session, path, goesOn })
      }
    }
    await host.stop()
    for (const one of cases) {
      // A boot counts its tries in a file that is there only while it loads the run.
      const sound = existsSync(one.path) ? readFileSync(one.path, 'utf8') : '1'
      mkdirSync(dirname(one.path), { recursive: true })
      writeFileSync(one.path, one.spoil(sound))
      // A file with no version and no long number is beyond some kinds of damage.
      one.goesOn ||= one.spoil(sound) === sound
    }
    await host.boot()

    for (const { what, session } of cases.filter(({ goesOn }) => goesOn))
      await host.until(() => session.sent().length > 1, `${what}: the run to be resumed`)
    for (const { what, session, goesOn } of cases) {
      // `/pacer` keeps only the latest few errors, so the tests on dsh's services see that each file is named.
      assert.match(await trial.pacer(session), /Recent errors:[^]*\.json is damaged/, what)
      await settle(trial)
      assert.equal(session.sent().length, goesOn ? 2 : 1, `${what}: the run went on without its check or its limits`)

      assert.equal((await session.command('/away --until true'))?.kind, 'success', what)
      await trial.work(session, 'chat')
      const hasFinished = async () => (await session.command('/pacer report'))?.text.startsWith('Finished')
      await host.until(hasFinished, `${what}: a new /away to mend it`)
    }
    return { 'files of runs that are away': cases.length, ...(await conclude(trial)) }
  })

/** The rows are read from their file once after each load of the bundle, and only for sessions that dsh has not loaded. */
const inRunsFile: Scenario = () =>
  Trial.run({}, async (trial) => {
    const { host } = trial
    await host.boot()
    for (const kind of ['chat', 'stall'] as const) await trial.work(await host.createSession(), kind)
    async function list(): Promise<RunRow[] | false> {
      const { rows, unread } = await host.ask('runs', {})
      return unread === 0 && rows
    }
    await host.restart()
    const rows = await host.until(list, 'the rows')
    assert.equal(rows.length, 2)
    const path = join(host.profileDir, 'pacer', 'runs.json')
    const sound = readFileSync(path, 'utf8')
    const spoils = Object.entries(DAMAGE)
    for (const [index, [how, spoil]] of spoils.entries()) {
      const minOverrunMs = index + 1
      writeFileSync(path, spoil(sound))
      trial.configure({ introspect: { minOverrunMs }, notify: { afterMs: minOverrunMs } })
      const status = () => host.ask('status', {}).catch(() => undefined)
      await host.until(async () => (await status())?.introspect?.minOverrunMs === minOverrunMs, 'the reload')
      assert.deepEqual(await host.until(list, 'the rows'), rows, `${how}: the Runs page has other rows`)
    }
    return { 'files of the Runs page': spoils.length, ...(await conclude(trial)) }
  })

export const damage: Scenario = (plan) =>
  forEach(plan, plan.quick ? [inHandoffFiles] : [inHandoffFiles, inAwayFiles, inRunsFile], (run, own) => run(own))
