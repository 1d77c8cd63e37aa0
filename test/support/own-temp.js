// Gives this process a temporary folder of its own, which is deleted as it exits. dsh's services keep folders such as
// `dsh-subprocess-*` and `dsh-spill-*` for the life of the process, and do not always delete them.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

const folder = mkdtempSync(join(tmpdir(), 'services-'))
process.env.TMPDIR = folder
process.on('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }))
