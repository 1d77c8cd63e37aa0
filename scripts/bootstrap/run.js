import { spawn } from 'node:child_process'
import { constants } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const CHECKOUT = join(fileURLToPath(import.meta.url), '..', '..', '..')

const SIGNALS = /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])

/**
 * Runs a program on this terminal and gives its exit code, or 128 plus the signal that ended it. Signals are passed
 * on, so that the program can clean up before this process exits. Rejects if the program cannot be started.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} [options]
 * @returns {Promise<number>}
 */
export function run(command, args, options) {
  const child = spawn(command, args, { cwd: CHECKOUT, stdio: 'inherit', ...options })
  const forward = (/** @type {NodeJS.Signals} */ signal) => child.kill(signal)
  for (const signal of SIGNALS) process.on(signal, forward)
  return new Promise((resolve, reject) => {
    child.on('error', reject)
    child.on('close', (code, signal) => {
      for (const name of SIGNALS) process.off(name, forward)
      resolve(signal ? 128 + constants.signals[signal] : (code ?? 1))
    })
  })
}

/**
 * Runs one setup step with its output on stderr, which leaves stdout to the script that was asked for.
 * @param {string} what
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} [options]
 */
export async function step(what, command, args, options) {
  console.error(`${what}...`)
  const code = await run(command, args, { stdio: ['ignore', 2, 2], ...options })
  if (code !== 0) throw new Error(`${what} failed: \`${command} ${args.join(' ')}\` exited with ${code}.`)
}
