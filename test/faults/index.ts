// Puts the built bundle through faults on a real `dsh web`. docs/faults.md says how each is made.
//
//   npm run faults                        every scenario at full length
//   npm run faults -- kills --seed 7      the named ones, with other random points
//   npm run faults -- --quick             at the length that `npm test` uses
import { parseArgs } from 'node:util'
import { formatDuration } from '../../src/shared/duration.ts'
import { makePlan } from './scenario.ts'
import { SCENARIOS } from './scenarios/index.ts'

const options = { quick: { type: 'boolean', default: false }, seed: { type: 'string', default: '1' } } as const
const { values, positionals } = parseArgs({ options, allowPositionals: true })

function refuse(message: string): never {
  console.error(message)
  process.exit(1)
}

if (!/^[1-9]\d{0,8}$/.test(values.seed)) refuse(`--seed is "${values.seed}"; expected a number from 1 to 999999999.`)
const unknown = positionals.find((name) => !SCENARIOS.some((scenario) => scenario.name === name))
if (unknown) refuse(`There is no scenario "${unknown}". Use: ${SCENARIOS.map(({ name }) => name).join(', ')}.`)

// An exit, unlike a signal, stops dsh and deletes its home.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(1))

for (const { name, run } of SCENARIOS) {
  if (positionals.length > 0 && !positionals.includes(name)) continue
  const start = performance.now()
  try {
    const counts = Object.entries(await run(makePlan(values.quick, Number(values.seed))))
    const took = formatDuration(performance.now() - start)
    console.log(`ok      ${name}: ${counts.map(([what, count]) => `${count} ${what}`).join(', ')} (${took})`)
  } catch (error) {
    console.log(`FAILED  ${name}, with seed ${values.seed}:`, error)
    process.exitCode = 1
  }
}
