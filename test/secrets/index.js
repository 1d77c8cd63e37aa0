// Prints the rates in docs/privacy.md. Each argument is a glob of real files, in which every changed line is listed.
//
//   node test/secrets/index.js '<a checkout of dsh>/**/*.{md,jsonl}'
import { globSync, readFileSync, statSync } from 'node:fs'
import { redactText, SECRET_MARKER } from '../../src/shared/secrets/secrets.ts'
import * as heldOut from './held-out.js'
import * as table from './table.js'

async function printRates(name, { SECRETS, LOOK_ALIKES }) {
  const [missed, damaged] = [[], []]
  for (const [frame, secret] of SECRETS) {
    if ((await redactText(frame.replace('§', () => secret))).includes(secret)) missed.push(frame)
  }
  for (const text of LOOK_ALIKES) if ((await redactText(text)) !== text) damaged.push(text)
  console.log(
    `${name}: missed ${missed.length} of ${SECRETS.length}, damaged ${damaged.length} of ${LOOK_ALIKES.length}`,
  )
  for (const text of [...missed, ...damaged]) console.log(`  ${JSON.stringify(text)}`)
}

async function printChanges(glob) {
  const files = globSync(glob).filter((file) => statSync(file).isFile())
  const changed = []
  let lines = 0
  for (const file of files) {
    const text = readFileSync(file, 'utf8')
    const cleaned = await redactText(text)
    lines += text.split('\n').length
    if (cleaned !== text) changed.push(...cleaned.split('\n').filter((line) => line.includes(SECRET_MARKER)))
  }
  console.log(`${glob}: changed ${changed.length} of ${lines} lines in ${files.length} files`)
  for (const line of changed)
    console.log(`  ${line.slice(Math.max(0, line.indexOf(SECRET_MARKER) - 60)).slice(0, 120)}`)
}

await printRates('The table', table)
await printRates('Held out', heldOut)
for (const glob of process.argv.slice(2)) await printChanges(glob)
