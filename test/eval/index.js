// Measures what a real model does with our messages, and without them. It exits 1 if a run could not be judged.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { CACHE } from '../../scripts/bootstrap/cache.js'
import { Host } from '../rig/host.ts'
import { connect } from './endpoint.js'
import { tableOf, transcriptOf, verdictOf } from './report.js'
import { runTask } from './run.js'
import { TASKS, THRESHOLD_TOKENS } from './tasks.js'

const USAGE = `Usage: [EVAL_API_KEY=key] npm run eval -- --url URL --model NAME [options] [${Object.keys(TASKS).join(' ')}]
  --url      the root of a Messages API, as in DEEPSEEK_BASE_URL
  --runs     runs of each task with our message, and as many without (5)
  --steps    the cap on a run's requests (12)
  --tokens   the cap on a reply's tokens (8192)
  --seconds  the cap on a run's time (600)
  --small    a one-line system prompt and two tools, for a small model
  --out      the folder for transcripts (a new one in .cache/eval)`

function readOptions() {
  const text = (fallback) => ({ type: 'string', default: fallback })
  const out = text(join(CACHE, 'eval', new Date().toISOString().replaceAll(':', '-')))
  const counts = { runs: text('5'), steps: text('12'), tokens: text('8192'), seconds: text('600') }
  const options = {
    url: text(''),
    model: text(''),
    small: { type: 'boolean' },
    help: { type: 'boolean' },
    out,
    ...counts,
  }
  const { values, positionals } = parseArgs({ allowPositionals: true, options })
  if (values.help) {
    console.log(USAGE)
    process.exit(0)
  }
  if (!values.url || !values.model) throw new Error('Name an endpoint with --url and --model. There is no default.')
  if (!/^https?:$/.test(URL.parse(values.url)?.protocol)) throw new Error('--url must start with http:// or https://.')
  for (const name of Object.keys(counts)) {
    if (!/^[1-9]\d{0,5}$/.test(values[name])) throw new Error(`--${name} is "${values[name]}"; expected 1 to 999999.`)
    values[name] = Number(values[name])
  }
  const unknown = positionals.find((name) => !Object.hasOwn(TASKS, name))
  if (unknown) throw new Error(`There is no task "${unknown}".`)
  const chosen = Object.entries(TASKS).filter(([name]) => positionals.length === 0 || positionals.includes(name))
  return { ...values, tasks: Object.fromEntries(chosen), out: resolve(process.env.INIT_CWD ?? '', values.out) }
}

let options
try {
  options = readOptions()
  mkdirSync(options.out, { recursive: true })
} catch (error) {
  console.error(`${error.message}\n\n${USAGE}`)
  process.exit(1)
}
const { tasks, runs, out, steps, seconds, small: isSmall } = options
const ask = connect({ ...options, key: process.env.EVAL_API_KEY?.trim() })
// Installing the bundle passes this environment on.
delete process.env.EVAL_API_KEY

const results = []
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(1))
// An interrupted evaluation still shows the runs that were paid for.
process.on('exit', () => console.log(`\n${tableOf(tasks, results)}\n\nThe transcripts are in ${out}.`))

const summary = { thresholdTokens: THRESHOLD_TOKENS }
// A small model is spared the time reports, which would also differ from run to run.
const host = await Host.create({ config: { locale: 'en', introspect: !isSmall, summary, away: { waitMs: 1000 } } })
try {
  await host.boot()
  all: for (const [task, definition] of Object.entries(tasks)) {
    for (let run = 1; run <= runs; run++) {
      for (const arm of ['with', 'without']) {
        const result = await runTask(host, definition, arm === 'with', { ask, isSmall, steps, seconds })
        const name = `${task}-${arm}-${run}`
        writeFileSync(join(out, `${name}.txt`), transcriptOf(result))
        writeFileSync(join(out, `${name}.jsonl`), result.log.map((event) => `${JSON.stringify(event)}\n`).join(''))
        console.log(`${name}: ${verdictOf(result)}`)
        results.push({ ...result, task, arm })
      }
      // If neither of the first two runs could be judged, the address, the key or the time limit is wrong.
      if (results.every(({ error }) => error)) break all
    }
  }
} finally {
  await host.dispose()
}
if (results.some(({ error }) => error)) process.exitCode = 1
