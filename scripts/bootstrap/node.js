import { spawnSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { CACHE } from './cache.js'
import { hasMicromamba, installFromCondaForge } from './conda.js'

const PREFIX = join(CACHE, 'node')

/** @param {string} command */
const versionOf = (command) => spawnSync(command, ['--version'], { encoding: 'utf8' }).stdout?.trim()

/**
 * dsh's own range, `^22.19 || >=24`. Those versions also run TypeScript files without a flag.
 * @param {string} [version] such as `v22.19.0`
 */
function isNewEnough(version = '') {
  const [major = 0, minor = 0] = version.slice(1).split('.').map(Number)
  return major >= 24 || (major === 22 && minor >= 19)
}

/** The path of a Node that can run dsh: this one, or conda-forge's, installed into .cache/ on first use. */
export async function findNode() {
  if (isNewEnough(process.version)) return process.execPath
  const node = join(PREFIX, 'bin', 'node')
  if (isNewEnough(versionOf(node))) return node
  if (!hasMicromamba()) {
    throw new Error(
      `dsh needs Node 22.19 or a later 22, or Node 24 or newer; this is ${process.version}.\n` +
        'Install Node 24 (https://nodejs.org), or install micromamba and this command will fetch Node by itself.',
    )
  }
  rmSync(PREFIX, { recursive: true, force: true })
  const what = `Node ${process.version} cannot run dsh. Installing Node 24 from conda-forge into .cache/node`
  await installFromCondaForge(what, 'nodejs=24', PREFIX)
  return node
}
