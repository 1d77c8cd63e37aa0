// Breaks each dsh 0.2 branch of the two seams in turn, in a temporary copy, and fails unless a contract test notices.
//
//   node test/mutate/index.ts [text]    every mutant, or those whose file or branch has the text
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { CHECKOUT } from '../../scripts/bootstrap/run.js'
import { type Mutant, MUTANTS } from './mutants.ts'

const COPIED = ['package.json', 'tsconfig.json', 'src', 'client', 'locale', 'scripts', 'test/contract', 'test/support']
const LINKED = ['node_modules', 'test/dsh']
const QUIET = '--disable-warning=ExperimentalWarning'

const [filter = ''] = process.argv.slice(2)
const chosen = MUTANTS.filter(({ file, branch }) => `${file} ${branch}`.includes(filter))
if (chosen.length === 0) throw new Error(`No mutant's file or branch has "${filter}".`)

const copy = realpathSync(mkdtempSync(join(tmpdir(), 'dsh-pacer-mutate-')))
process.on('exit', () => rmSync(copy, { recursive: true, force: true, maxRetries: 5 }))
const stop = new AbortController()
for (const signal of ['SIGINT', 'SIGTERM']) {
  process.on(signal, () => {
    stop.abort()
    process.exit(130)
  })
}
for (const path of COPIED) cpSync(join(CHECKOUT, path), join(copy, path), { recursive: true })
for (const path of LINKED) symlinkSync(join(CHECKOUT, path), join(copy, path), 'junction')
mkdirSync(join(copy, 'tmp'))

const buildClient = (): unknown => execFileSync(process.execPath, [QUIET, 'scripts/build.ts', 'client'], { cwd: copy })

/** Runs a file's tests of the stand-ins up to the first failure, and gives its name. Throws if the file cannot run. */
async function firstFailure(test: string): Promise<string | undefined> {
  const args = [QUIET, '--test-reporter=tap', '--test-skip-pattern=^rc\\.8:', `test/contract/${test}.test.js`]
  const env = { ...process.env, TMPDIR: join(copy, 'tmp') }
  const child = spawn(process.execPath, args, {
    cwd: copy,
    env,
    stdio: ['ignore', 'pipe', 'ignore'],
    signal: stop.signal,
  })
  const closed = once(child, 'close')
  let failed: string | undefined
  for await (const line of createInterface(child.stdout)) {
    failed ??= /^\s*not ok \d+ - (.*)/.exec(line)?.[1]
    if (failed) child.kill('SIGKILL')
  }
  const [code] = await closed
  if (!failed && code !== 0) throw new Error(`${test}.test.js exited with ${code}, though no test failed`)
  return failed
}

async function tryMutant({ file, from, to, test }: Mutant): Promise<string | undefined> {
  const path = join(copy, file)
  const original = readFileSync(path, 'utf8')
  const parts = original.split(from)
  if (parts.length !== 2) throw new Error(`${file} has \`${from}\` ${parts.length - 1} times, not once`)
  try {
    writeFileSync(path, parts.join(to))
    if (test === 'client') buildClient()
    return await firstFailure(test)
  } finally {
    writeFileSync(path, original)
  }
}

buildClient()
for (const test of new Set(chosen.map((mutant) => mutant.test))) {
  const failed = await firstFailure(test)
  if (failed) throw new Error(`"${failed}" in ${test}.test.js fails with nothing broken.`)
}

let caught = 0
for (const mutant of chosen) {
  const verdict = await tryMutant(mutant).then(
    (failed) => (failed ? `caught by "${failed}"` : 'SURVIVED'),
    (error: Error) => `NOT TRIED: ${error.message}`,
  )
  if (verdict.startsWith('caught')) caught++
  console.log(`${mutant.file}, ${mutant.branch}: ${verdict}`)
}
console.log(`\n${caught} of ${chosen.length} mutants caught.`)
process.exitCode = caught === chosen.length ? 0 : 1
