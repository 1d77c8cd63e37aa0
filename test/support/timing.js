// Replies and readers for the tests of introspect and approval on real services.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { readSummary } from '../../src/shared/wire/notices.ts'
import { call, isOurs, startServices, textOf } from './services.js'

export const own = (verb, args, rest) => call(`time_introspect_${verb}`, args, rest)
export const estimate = (estimateMs) => own('estimate', { estimateMs })
export const work = (ms, args) => call('work', { ms, ...args })
export const runCode = (code, rest) => call('run_code', { code, description: 'Run' }, rest)
export const think = (delayMs) => ({ text: 'Done', delayMs })
export const allow = (...waits) => ({ approvals: waits.map((afterMs) => ({ answer: 'allow', afterMs })) })

/** A turn of 10 s that was estimated at 1 s. */
export const OVERRUN = [estimate(1000), work(10_000)]

export async function startMain(t, options) {
  const dsh = await startServices(t, options)
  return { dsh, main: await dsh.session() }
}

export const reportsIn = (session) =>
  session
    .notices()
    .filter((text) => text.startsWith('{'))
    .map((text) => JSON.parse(text))

/** Each English budget notice as `used/left`, `used/all` or `used/3s over`. */
export const toldOfBudget = (session) =>
  session.notices().flatMap((text) => {
    const [, used, left, spent] =
      /^Time budget: (.+?) used(?: and (.+?) left|, which is (all|.+? over))/.exec(text) ?? []
    return used ? `${used}/${left ?? spent}` : []
  })

/** The Chat line of each message of ours, in both languages. It throws if one has none. */
export const linesOf = (session) =>
  session
    .events('user/message')
    .filter(({ data }) => isOurs(data))
    .map(({ data }) => readSummary(data.source.summary).text)

/** What the model read from each call of a turn. A refusal starts with `Error: `. */
export const resultsOf = ({ events }) =>
  events.filter(({ type }) => type === 'tool/result').map(({ data }) => textOf(data.message))

export const timeText = async (session, input = '') => (await session.command(`/time ${input}`)).text

export const timeJson = async (session, input = '') => JSON.parse(await timeText(session, `${input} --json`))

export const archivePath = (dsh, name = 'main') => join(dsh.profileDir, 'time-introspect', `${name}.json`)

/** The archive file. It reloads the bundle with `config` first, since unloading waits for the write. */
export async function readArchive(dsh, { name, config } = {}) {
  await dsh.unload()
  await dsh.load(config)
  return JSON.parse(readFileSync(archivePath(dsh, name), 'utf8'))
}

/** A record's buckets, and the tools that took any time, in ms. */
export function figuresOf({ time_consume_total_ms: total, time_consume_details: details }) {
  const buckets = Object.entries(details).map(([name, { total_ms: ms }]) => [name, ms])
  const rows = details.tool.details.map(({ name, ms }) => [`tool ${name}`, ms])
  return Object.fromEntries([['total', total], ...buckets, ...rows].filter(([, ms]) => ms > 0))
}

export const lastFigures = async (dsh) => figuresOf((await readArchive(dsh)).archive.at(-1))
