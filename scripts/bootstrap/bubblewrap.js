// On Linux, dsh 0.2 confines commands with Landlock or bubblewrap, and its wheel has no Landlock launcher.
import { spawnSync } from 'node:child_process'
import { chmodSync, copyFileSync, mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { CACHE, createOnce } from './cache.js'
import { hasMicromamba, installFromCondaForge } from './conda.js'
import { CHECKOUT } from './run.js'

/** The folder to put on the PATH of dsh 0.2. */
export const BUBBLEWRAP = join(CACHE, 'bubblewrap')

/** @param {string} prefix gets `bin/bwrap`: a link to the system's, or else conda-forge's */
async function install(prefix) {
  const system = spawnSync('/bin/sh', ['-c', 'command -v bwrap'], { encoding: 'utf8' }).stdout.trim()
  if (system) {
    mkdirSync(join(prefix, 'bin'), { recursive: true })
    symlinkSync(system, join(prefix, 'bin', 'bwrap'))
  } else if (hasMicromamba()) {
    await installFromCondaForge('Installing bubblewrap from conda-forge into .cache/bubblewrap', 'bubblewrap', prefix)
  } else {
    throw new Error('Its sandbox needs bubblewrap. Install that, or install micromamba, which will fetch it.')
  }
}

/** Rejects with the reason if bubblewrap cannot be installed or cannot make a sandbox on this machine. */
export async function prepareBubblewrap() {
  if (process.platform !== 'linux') return
  await createOnce(BUBBLEWRAP, async (draft) => {
    await install(join(draft, 'prefix'))
    const launcher = join(draft, 'bwrap')
    copyFileSync(join(CHECKOUT, 'scripts', 'bootstrap', 'bwrap.sh'), launcher)
    chmodSync(launcher, 0o755)
    const trial = spawnSync(launcher, ['--ro-bind', '/', '/', '--unshare-pid', '--proc', '/proc', 'true'])
    if (trial.status !== 0) throw new Error(`Its sandbox, bubblewrap, does not work here: ${trial.stderr}`)
  })
}
