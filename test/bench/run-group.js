// Runs one group, and sends what it yields to index.js.
import { promisify } from 'node:util'
import { GROUPS } from './groups.js'

const send = promisify(process.send.bind(process))
for await (const row of await GROUPS[process.argv[2]].rows()) await send(row)
process.disconnect()
