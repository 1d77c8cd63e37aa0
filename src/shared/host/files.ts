import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { writeFileAtomic } from '@deepseek-ai/dsh-atomic-write'
import { asObject } from '../json.ts'
import type { Files } from '../ports.ts'
import type { DshContext } from './shapes.ts'

export function profileFiles(ctx: DshContext): Files {
  const locate = (path: readonly string[]): string => {
    const folder = ctx.get('profileContext')?.dir ?? (ctx.baseUrl && fileURLToPath(ctx.baseUrl))
    if (!folder) throw new Error('this dsh does not say where the profile folder is')
    // A session id is part of a name, and must never add to the path.
    return join(folder, ...path.map((name) => name.replaceAll(/[^A-Za-z0-9._-]/g, '_')))
  }
  return {
    locate,
    read(path) {
      try {
        return readFileSync(locate(path), 'utf8')
      } catch (error) {
        const { code } = asObject(error)
        if (code === 'ENOENT' || code === 'ENOTDIR') return undefined
        throw error
      }
    },
    write: async (path, text) => writeFileAtomic(locate(path), text, { mode: 0o600, dirMode: 0o700 }),
  }
}
