// Runs a script on a fresh clone: finds a Node that dsh accepts, and installs what is missing or stale.
// This folder is plain JavaScript because it has to start on Node 20.
//
//   node scripts/bootstrap/index.js [--no-host] <script> [arguments]
import { delimiter, dirname, join } from 'node:path'
import { findNode } from './node.js'
import { installDependencies, installHost } from './packages.js'
import { CHECKOUT, run } from './run.js'

const args = process.argv.slice(2)
const needsHost = args[0] !== '--no-host'

try {
  const node = await findNode()
  const PATH = [dirname(node), join(CHECKOUT, 'node_modules', '.bin'), process.env.PATH].join(delimiter)
  const env = { ...process.env, PATH }
  await installDependencies(env)
  if (needsHost) await installHost(env)
  process.exitCode = await run(node, ['--disable-warning=ExperimentalWarning', ...args.slice(needsHost ? 0 : 1)], {
    env,
  })
} catch (error) {
  console.error(error instanceof Error ? error.message : error)
  process.exitCode = 1
}
