import { existsSync, mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { CHECKOUT } from './run.js'

mkdirSync(join(CHECKOUT, '.cache'), { recursive: true })
/** Holds everything that is downloaded or derived. It can be deleted at any time. */
export const CACHE = realpathSync(join(CHECKOUT, '.cache'))

/** Where Node keeps compiled modules, so that each dsh and each test file starts sooner. */
export const COMPILE_CACHE = join(CACHE, 'compile')

/**
 * Makes `folder` appear whole or not at all, unless it is there already. `fill` writes its contents into `draft`, and
 * may leave anything in `scratch`. When several processes do this at once, the first to finish wins.
 * @param {string} folder
 * @param {(draft: string, scratch: string) => Promise<void> | void} fill
 */
export async function createOnce(folder, fill) {
  if (existsSync(folder)) return
  mkdirSync(dirname(folder), { recursive: true })
  const scratch = mkdtempSync(`${folder}-draft-`)
  try {
    const draft = join(scratch, 'draft')
    mkdirSync(draft)
    await fill(draft, scratch)
    renameSync(draft, folder)
  } catch (error) {
    if (!existsSync(folder)) throw error
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}
