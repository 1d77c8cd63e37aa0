// Runs every test, or the files and folders given. Options such as --test-name-pattern=x go to `node --test`.
import { existsSync, readdirSync, statSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { run } from './bootstrap/run.js'

const TIERS = ['unit', 'support', 'services', 'contract', 'host', 'browser'].map((tier) => join('test', tier))

function testFiles(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path]
  const names = readdirSync(path, { recursive: true, encoding: 'utf8' })
  return names.filter((name) => /\.test\.[jt]s$/.test(name)).map((name) => join(path, name))
}

const args = process.argv.slice(2)
const options = args.filter((arg) => arg.startsWith('-'))
const chosen = args.filter((arg) => !arg.startsWith('-'))
const paths = chosen.length > 0 ? chosen : TIERS
const empty = paths.filter((path) => !existsSync(path) || testFiles(path).length === 0)
if (empty.length > 0) {
  console.error(`No tests in ${empty.join(', ')}.`)
  process.exit(1)
}

process.exitCode = await run(process.execPath, [
  '--disable-warning=ExperimentalWarning',
  '--test',
  // Host tests mostly wait, so use every core; each may hold a dsh and a browser in memory, so not too many.
  `--test-concurrency=${Math.min(4, availableParallelism())}`,
  '--test-timeout=900000',
  ...(options.some((option) => option.startsWith('--test-reporter=')) ? [] : ['--test-reporter=spec']),
  ...options,
  ...paths.flatMap(testFiles),
])
