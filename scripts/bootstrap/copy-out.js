// A dsh plugin that runs inside the wheel's executable. It copies the packages of that executable's virtual file
// system to the folder named by COPY_TO, and exits. That file system only serves plain reads, so `cpSync` is no use.
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

/**
 * @param {string} from
 * @param {string} to
 */
function copy(from, to) {
  const stats = statSync(from)
  if (!stats.isDirectory()) return writeFileSync(to, readFileSync(from), { mode: stats.mode })
  mkdirSync(to)
  for (const name of readdirSync(from)) copy(join(from, name), join(to, name))
}

copy('/snapshot/node/node_modules', String(process.env.COPY_TO))
process.exit(0)
