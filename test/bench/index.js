// Prints the figures of every group, or of those named as arguments. Fails if a figure misses its target.
import { fork } from 'node:child_process'
import { once } from 'node:events'
import { availableParallelism, cpus } from 'node:os'
import { GROUPS } from './groups.js'

const chosen = process.argv.slice(2)
/** `stall` stands for every group whose name starts with `stall-`. */
const groupsOf = (word) => Object.keys(GROUPS).filter((name) => name === word || name.startsWith(`${word}-`))
const unknown = chosen.find((word) => groupsOf(word).length === 0)
if (unknown) {
  console.error(`There is no group "${unknown}". Choose from: ${Object.keys(GROUPS).join(', ')}.`)
  process.exit(1)
}

const amount = (value) => Number(value.toPrecision(3)).toLocaleString('en-US')
const print = (...cells) => console.log(`| ${cells.join(' | ')} |`)

function printRow([name, target, unit, { ratio, low, high, ours, base, samples }]) {
  const missed = !(ratio <= (target ?? Infinity))
  if (missed) process.exitCode = 1
  const spread = samples.length > 1 ? ` (${low.toFixed(2)} to ${high.toFixed(2)})` : ''
  const figure = `${ratio.toFixed(3)}${spread}${missed ? ' **missed**' : ''}`
  print(name, target ?? 'none', figure, `${amount(ours)} against ${amount(base)} ${unit}`)
}

const sentences = []

/** Each group has its own process, so that no group's heap or compiled code changes another's figures. */
async function runGroup(name) {
  const start = performance.now()
  const execArgv = [...process.execArgv, '--expose-gc', ...(GROUPS[name].flags ?? [])]
  const child = fork(new URL('run-group.js', import.meta.url), [name], { execArgv, serialization: 'advanced' })
  const rows = []
  child.on('message', (row) => (typeof row === 'string' ? sentences : rows).push(row))
  const [code] = await once(child, 'close')
  console.error(`${name} took ${Math.round((performance.now() - start) / 1000)} s.`)
  if (code === 0) return rows
  process.exitCode = 1
  sentences.push(`The group "${name}" failed.`)
  return rows
}

const names = chosen.length > 0 ? chosen.flatMap(groupsOf) : Object.keys(GROUPS)
const rowsOf = new Map()
async function runEach(queue) {
  for (const name of queue) rowsOf.set(name, await runGroup(name))
}
// Both loops take from one iterator, so two groups run at a time.
const sharing = names.filter((name) => !GROUPS[name].runsAlone).values()
await Promise.all([runEach(sharing), runEach(sharing)])
await runEach(names.filter((name) => GROUPS[name].runsAlone))

console.log(`One run, on Node ${process.version} and ${availableParallelism()} cores (${cpus()[0].model}):\n`)
print('Measure', 'Target', 'Ratio (middle half)', 'Medians')
print(...Array.from({ length: 4 }, () => '---'))
for (const name of names) for (const row of rowsOf.get(name)) printRow(row)
for (const sentence of sentences) console.log(`\n${sentence}`)
