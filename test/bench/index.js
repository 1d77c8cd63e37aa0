// Prints the table of docs/performance.md, or the groups named as arguments. Fails if a figure misses its target.
import { availableParallelism, cpus } from 'node:os'

const GROUPS = {
  fold: async () => (await import('./fold.js')).foldRows(),
  turn: async () => (await import('./services.js')).turnRows(),
  stall: async () => (await import('./services.js')).stallRows(),
  facts: async () => (await import('./services.js')).factRows(),
  secrets: async () => (await import('./chain.js')).secretRows(),
  recall: async () => (await import('./chain.js')).recallRows(),
  boot: async () => (await import('./boot.js')).bootRows(),
  tab: async () => (await import('./tab.js')).tabRows(),
}

const chosen = process.argv.slice(2)
const unknown = chosen.find((name) => !Object.hasOwn(GROUPS, name))
if (unknown) {
  console.error(`There is no group "${unknown}". Choose from: ${Object.keys(GROUPS).join(', ')}.`)
  process.exit(1)
}

const amount = (value) => Number(value.toPrecision(3)).toLocaleString('en-US')
const print = (...cells) => console.log(`| ${cells.join(' | ')} |`)

console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0].model}\n`)
print('Measure', 'Target', 'Ratio', 'Middle half', 'Medians', 'Pairs')
print(...Array.from({ length: 6 }, () => '---'))
for (const group of chosen.length > 0 ? chosen : Object.keys(GROUPS)) {
  for await (const [name, target, unit, { ratio, low, high, ours, base, samples }] of await GROUPS[group]()) {
    const missed = !(ratio <= target)
    if (missed) process.exitCode = 1
    const figure = `${ratio.toFixed(3)}${missed ? ' (missed)' : ''}`
    const spread = `${low.toFixed(3)} to ${high.toFixed(3)}`
    print(name, target, figure, spread, `${amount(ours)} against ${amount(base)} ${unit}`, samples.length)
  }
}
