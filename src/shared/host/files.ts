import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { mkdir, readdir, rm, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { asObject } from '../json.ts'
import type { Files } from '../ports/host.ts'
import { writeAtomically } from './atomic-write.ts'
import { optional } from './dsh/services.ts'
import type { DshContext } from './dsh/shapes.ts'

/** A temporary file has the name of its target, with a number or a hash after it. */
const LEFTOVER = /\.json\.(?:\d{6,}|[0-9a-f]+\.tmp)$/
const LEFTOVER_AGE_MS = 60_000

/** A crash in the middle of a write leaves its temporary file. A young one may be another dsh's write under way. */
async function sweep(folder: string): Promise<void> {
  for (const name of (await readdir(folder)).filter((name) => LEFTOVER.test(name))) {
    const path = join(folder, name)
    if (Date.now() - (await stat(path)).mtimeMs > LEFTOVER_AGE_MS) await rm(path, { force: true })
  }
}

export function profileFiles(ctx: DshContext): Files {
  const swept = new Set<string>()
  // Read now: the last write comes during shutdown, when the service may be gone.
  const folder = optional(ctx, 'profileContext')?.dir ?? (ctx.baseUrl && fileURLToPath(ctx.baseUrl))
  const locate = (path: readonly string[]): string => {
    if (!folder) throw new Error('this dsh does not say where the profile folder is')
    // A session id is part of a name, and must never add to the path.
    return join(folder, ...path.map((name) => name.replaceAll(/[^A-Za-z0-9._-]/g, '_')))
  }
  return {
    locate,
    list: (path) => (existsSync(locate(path)) ? readdirSync(locate(path)) : []),
    remove: (path) => rm(locate(path), { force: true }),
    read(path) {
      const file = locate(path)
      try {
        // Most files that are asked for do not exist, and an error for each costs several times this question.
        if (!statSync(file, { throwIfNoEntry: false })) return undefined
        // The decoder drops the byte order mark that some editors put at the start of a file.
        return new TextDecoder().decode(readFileSync(file))
      } catch (error) {
        const { code } = asObject(error)
        if (code === 'ENOENT' || code === 'ENOTDIR') return undefined
        throw error
      }
    },
    async write(path, text) {
      const file = locate(path)
      await mkdir(dirname(file), { recursive: true, mode: 0o700 })
      await writeAtomically(file, text, { mode: 0o600 })
      if (swept.has(dirname(file))) return
      swept.add(dirname(file))
      await sweep(dirname(file)).catch(() => undefined)
    },
  }
}
