// Loaded into a dsh process. Its clock runs a minute ahead for each byte of a file, so a skip outlasts a restart.
import { statSync } from 'node:fs'
import { join } from 'node:path'

const skipped = join(process.env.DSH_HOME, 'skipped-minutes')
const realNow = Date.now

Date.now = () => realNow() + 60_000 * (statSync(skipped, { throwIfNoEntry: false })?.size ?? 0)
