// Real git repositories for tests, whatever the machine's own git config says.
import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

const LONG_AGO = Date.parse('2020-01-01')

function run(cwd, args, env) {
  const plain = { ...process.env, GIT_CONFIG_GLOBAL: '/dev/null', GIT_NO_LAZY_FETCH: '0', ...env }
  return execFileSync('git', args, { cwd, env: plain, encoding: 'utf8', stdio: 'pipe' }).trim()
}

export const git = (folder, ...args) => run(folder, args)

/** git does not follow the scripted clock, so a commit is given its time. */
export function commitAll(folder, subject, time = LONG_AGO) {
  git(folder, 'add', '-A')
  run(folder, ['commit', '-qm', subject], { GIT_COMMITTER_DATE: new Date(time).toISOString() })
}

/** One old commit of `files` on the branch `main`. */
export function initRepository(folder, files) {
  git(folder, 'init', '-qb', 'main')
  git(folder, 'config', 'user.name', 'Test')
  git(folder, 'config', 'user.email', 'test@example.com')
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), text)
  }
  commitAll(folder, 'Start')
}
