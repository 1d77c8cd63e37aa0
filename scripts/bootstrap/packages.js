import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { CHECKOUT, step } from './run.js'

const HOST = join(CHECKOUT, 'test', 'dsh')

/** @param {string} path */
const read = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : undefined)

/**
 * @param {string} file
 * @returns {Record<string, { version?: string, optional?: boolean } | undefined>}
 */
const packagesIn = (file) => JSON.parse(read(join(CHECKOUT, file)) ?? '{}').packages ?? {}

// npm and pnpm each finish an install by recording what they installed, so a cut-off install counts as missing.

/** @param {NodeJS.ProcessEnv} env */
export async function installDependencies(env) {
  const installed = packagesIn('node_modules/.package-lock.json')
  const isFresh = Object.entries(packagesIn('package-lock.json')).every(
    ([path, wanted]) =>
      path === '' || (installed[path] ? installed[path].version === wanted?.version : wanted?.optional),
  )
  if (isFresh) return
  const args = ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error']
  await step('Installing dependencies', 'npm', args, { env })
}

/** @param {NodeJS.ProcessEnv} env */
export async function installRc8(env) {
  const isFresh = read(join(HOST, 'node_modules', '.pnpm', 'lock.yaml')) === read(join(HOST, 'pnpm-lock.yaml'))
  if (isFresh && existsSync(join(HOST, 'node_modules', '.bin', 'dsh'))) return
  const args = ['install', '--frozen-lockfile', '--loglevel=error']
  // With CI set, pnpm replaces an outdated node_modules without asking.
  await step('Installing dsh 0.1.0-rc.8 into test/dsh', 'pnpm', args, { cwd: HOST, env: { ...env, CI: 'true' } })
}
