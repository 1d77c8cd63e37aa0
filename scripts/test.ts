// Runs every test, or the files and folders given, and fails if they leave anything in the temporary folder.
//
//   npm test -- [paths] [--test-name-pattern=x] [--test-skip-pattern=x] [--test-concurrency=n]
import { existsSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs'
import { availableParallelism, tmpdir } from 'node:os'
import { join, relative, resolve } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { run } from 'node:test'
import { spec } from 'node:test/reporters'
import { parseArgs } from 'node:util'
import { COMPILE_CACHE } from './bootstrap/cache.js'

/** The slow tiers start first, so that the run ends with short files on every core. */
const TIERS = ['browser', 'host', 'contract', 'services', 'unit'].map((tier) => join('test', tier))
const SLOWEST_SHOWN = 10

function testFiles(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path]
  const names = readdirSync(path, { recursive: true, encoding: 'utf8' }).toSorted()
  return names.filter((name) => /\.test\.[jt]s$/.test(name)).map((name) => join(path, name))
}

function refuse(message: string): never {
  console.error(message)
  process.exit(1)
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    'test-name-pattern': { type: 'string', multiple: true },
    'test-skip-pattern': { type: 'string', multiple: true },
    // A host test spends part of its time waiting, and each may hold a dsh and a browser in memory.
    'test-concurrency': { type: 'string', default: String(Math.min(6, availableParallelism() + 1)) },
  },
})
const concurrency = values['test-concurrency']
if (!/^[1-9]\d*$/.test(concurrency)) refuse(`--test-concurrency is "${concurrency}"; expected 1 or more.`)
const paths = positionals.length > 0 ? positionals : TIERS
const empty = paths.filter((path) => !existsSync(path) || testFiles(path).length === 0)
if (empty.length > 0) refuse(`No tests in ${empty.join(', ')}.`)

// The name is short because the path of a socket inside it may have only about 100 bytes.
const temp = mkdtempSync(join(tmpdir(), 'pacer-'))
Object.assign(process.env, { TMPDIR: temp, NODE_COMPILE_CACHE: COMPILE_CACHE })
process.env.RIG_LEAN ??= '1'
process.on('exit', () => process.env.RIG_KEEP || rmSync(temp, { recursive: true, force: true, maxRetries: 3 }))

const stopped = new AbortController()
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stopped.abort())

// `node --test` sorts its files by name, and this keeps their order.
const tests = run({
  files: paths.flatMap(testFiles).map((file) => resolve(file)),
  concurrency: Number(concurrency),
  timeout: 900_000,
  signal: stopped.signal,
  testNamePatterns: values['test-name-pattern'],
  testSkipPatterns: values['test-skip-pattern'],
})
const durations: { file: string; ms: number }[] = []
tests.on('test:summary', ({ file, success, duration_ms: ms }) => {
  if (file) durations.push({ file: relative('', file), ms })
  if (!success) process.exitCode = 1
})
await pipeline(tests.compose(spec), process.stdout, { end: false })

if (durations.length > SLOWEST_SHOWN) {
  console.log('\nThe slowest files:')
  for (const { file, ms } of durations.toSorted((a, b) => b.ms - a.ms).slice(0, SLOWEST_SHOWN)) {
    console.log(`${(ms / 1000).toFixed(0).padStart(5)} s  ${file}`)
  }
}

const left = readdirSync(temp)
if (stopped.signal.aborted) process.exitCode = 1
else if (process.env.RIG_KEEP) console.log(`The throwaway homes are kept in ${temp}.`)
else if (left.length > 0) {
  console.error(`The tests left these in the temporary folder: ${left.join(', ')}.`)
  process.exitCode = 1
}
