import { spawnSync } from 'node:child_process'
import { step } from './run.js'

export const hasMicromamba = () => spawnSync('micromamba', ['--version']).status === 0

/**
 * Installs one package from conda-forge into a new folder.
 * @param {string} what the progress message
 * @param {string} spec such as `nodejs=24`
 * @param {string} prefix
 */
export function installFromCondaForge(what, spec, prefix) {
  const channel = ['--override-channels', '-c', 'conda-forge']
  return step(what, 'micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, ...channel, spec])
}
