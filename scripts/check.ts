// Runs every static check, then fails if any did.
import { run } from './bootstrap/run.js'

const CHECKS: [command: string, ...args: string[]][] = [
  ['oxlint', '--deny-warnings'],
  ['oxfmt', '--check'],
  ['tsc', '-p', 'tsconfig.json'],
  ['tsc', '-p', 'client/tsconfig.json'],
  ['tsc', '-p', 'scripts/tsconfig.json'],
  ['knip'],
  ['publint', '--strict', '--pack', 'npm'],
  ['node', 'scripts/build.ts', '--check'],
]

const failed: string[] = []
for (const [command, ...args] of CHECKS) {
  const line = [command, ...args].join(' ')
  console.log(`\n$ ${line}`)
  const code = await run(command, args)
  if (code > 128) process.exit(code)
  if (code !== 0) failed.push(line)
}
console.log(failed.length > 0 ? `\nFailed:\n  ${failed.join('\n  ')}` : '\nAll checks passed.')
process.exitCode = failed.length > 0 ? 1 : 0
