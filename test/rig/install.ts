import { createHash } from 'node:crypto'
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import manifest from '../../package.json' with { type: 'json' }
import { CHECKOUT, IS_PINNED } from './dsh-process.ts'

const CACHE = join(CHECKOUT, '.cache', 'profiles')
const SOURCE = 'bundle'

interface Target {
  profile: string
  profileDir: string
  plugin(...args: string[]): Promise<unknown>
}

function copyPackage(to: string): void {
  for (const name of ['package.json', ...manifest.files]) {
    const path = join(to, name)
    // pnpm hard-links what it installs, so writing over a file would change its other copies.
    rmSync(path, { recursive: true, force: true })
    cpSync(join(CHECKOUT, name), path, { recursive: true })
  }
}

function cachePath(profile: string): string {
  const hash = createHash('sha256')
  for (const name of ['package.json', 'test/dsh/pnpm-lock.yaml']) hash.update(readFileSync(join(CHECKOUT, name)))
  return join(CACHE, `${profile}-${hash.digest('hex').slice(0, 16)}`)
}

/** Test files run in parallel, so a cached profile appears whole or not at all, and the first writer wins. */
function keep(profileDir: string, cached: string): void {
  mkdirSync(CACHE, { recursive: true })
  const draft = mkdtempSync(join(CACHE, 'draft-'))
  cpSync(profileDir, draft, { recursive: true, verbatimSymlinks: true })
  try {
    renameSync(draft, cached)
  } catch (error) {
    rmSync(draft, { recursive: true })
    if (!existsSync(cached)) throw error
  }
}

/**
 * Installs a copy of the checkout's built package. `dsh plugin add` takes seconds, so its result is kept until the
 * manifest or the pinned host changes; later homes get that profile with today's files copied in.
 */
export async function installCheckout(target: Target): Promise<void> {
  const cached = cachePath(target.profile)
  if (IS_PINNED && existsSync(cached)) {
    cpSync(cached, target.profileDir, { recursive: true, verbatimSymlinks: true })
    copyPackage(join(target.profileDir, SOURCE))
    copyPackage(join(target.profileDir, 'node_modules', manifest.name))
    return
  }
  copyPackage(join(target.profileDir, SOURCE))
  await target.plugin('add', `file:${SOURCE}`)
  if (IS_PINNED) keep(target.profileDir, cached)
}
