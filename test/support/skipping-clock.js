// Loaded into a dsh process. Its clock runs a minute ahead for each byte of a file, so a skip outlasts a restart.
import { statSync } from 'node:fs'
import { join } from 'node:path'

const skipped = join(process.env.DSH_HOME, 'skipped-minutes')
const skippedMs = () => 60_000 * (statSync(skipped, { throwIfNoEntry: false })?.size ?? 0)

// Both clocks skip, because a date that jumps by itself is how a virtual machine wakes from sleep.
for (const clock of [Date, performance]) {
  const realNow = clock.now.bind(clock)
  clock.now = () => realNow() + skippedMs()
}
