// The bootstrap, in a checkout that has no dsh 0.2 yet and on a machine that cannot fetch it.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { test } from 'node:test'
import { CHECKOUT } from '../rig/dsh-process.ts'

/** Runs a script that prints `RIG_HOST`. PATH holds only a `python3` with this body, or nothing. */
function bootstrap(t, { args = ['--one-host'], env, python }) {
  const root = mkdtempSync(join(tmpdir(), 'dsh-pacer-'))
  t.after(() => rmSync(root, { recursive: true }))
  cpSync(join(CHECKOUT, 'scripts', 'bootstrap'), join(root, 'scripts', 'bootstrap'), { recursive: true })
  for (const folder of ['bin', 'test', '.cache/bubblewrap']) mkdirSync(join(root, folder), { recursive: true })
  symlinkSync(join(CHECKOUT, 'test', 'dsh'), join(root, 'test', 'dsh'))
  writeFileSync(join(root, 'package.json'), '{"type":"module"}')
  writeFileSync(join(root, 'script.js'), 'console.log(process.env.RIG_HOST)')
  if (python) writeFileSync(join(root, 'bin', 'python3'), `#!/bin/sh\n${python}\n`, { mode: 0o755 })
  const command = ['scripts/bootstrap/index.js', ...args, 'script.js']
  const run = spawnSync(process.execPath, command, { cwd: root, env: { PATH: join(root, 'bin'), ...env } })
  assert.deepEqual(readdirSync(join(root, '.cache')), ['bubblewrap'], 'a half-made dsh was left')
  return { status: run.status, host: String(run.stdout).trim(), said: String(run.stderr) }
}

test('without Python, a command that needs one host says why and uses rc.8', (t) => {
  const { status, host, said } = bootstrap(t, {})
  assert.deepEqual([status, host], [0, 'rc.8'])
  assert.match(said, /dsh 0\.2 cannot be prepared.*Install Python 3 with pip\.\nUsing dsh 0\.1\.0-rc\.8 instead/)
})

test('in CI, and for a command that needs both hosts, that is a failure', (t) => {
  for (const options of [{ env: { CI: 'true' } }, { args: [] }]) {
    const { status, host, said } = bootstrap(t, options)
    assert.deepEqual([status, host], [1, ''])
    assert.match(said, /dsh 0\.2 cannot be prepared/)
  }
})

test('a wheel with another hash is not unpacked', (t) => {
  const python = '[ "$3" = download ] || exit 0; /bin/mkdir "$7"; echo other > "$7/dsh.whl"'
  const { status, said } = bootstrap(t, { python, env: { CI: 'true' } })
  assert.equal(status, 1)
  assert.match(said, /The SHA-256 of dsh\.whl is \w{64}, and should be \w{64}/)
})
