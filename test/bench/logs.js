// Session logs in the pinned dsh's own format, which it loads and resumes. They hold no stream chunks: we skip those
// at almost no cost, so they would flatter every ratio.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const TOOLS = ['bash', 'read', 'edit', 'grep', 'write', 'glob']
const MODEL = { kind: 'model', provider: 'scripted', model: 'scripted-model' }
const USAGE = { inputTokens: 100, outputTokens: 10 }
const text = (words) => [{ type: 'text', text: words }]

/**
 * `turns` turns of `calls` calls each, `open` of them at once. The first call of a turn is an estimate. `order` may
 * rearrange a step's results, and `outputChars` is the length of each.
 */
export function makeLog({ turns, calls, open = 1, order = (step) => step, outputChars = 40 }) {
  const events = []
  let time = Date.UTC(2025, 0, 1)
  const add = (type, data, rest) => {
    time += 1 + ((events.length * 7919) % 400)
    events.push({ type, seq: events.length, time, data, ...rest })
    return events.length - 1
  }
  const id = () => `00000000-0000-4000-8000-${String(events.length).padStart(12, '0')}`
  const answer = (at, content) => {
    const message = { role: 'assistant', content, source: MODEL, id: id() }
    add('assistant/message', { ...at, message, usage: USAGE }, { surfaceOp: 'append' })
  }

  for (let turn = 1; turn <= turns; turn++) {
    add('turn/start', { turn })
    for (let step = 1, made = 0, done = false; !done; step++) {
      const at = { turn, step }
      add('step/start', at)
      if (step === 1) {
        const content = text(`Request ${turn}: fix the parser, and keep the public names as they are.`)
        add('user/message', { content, source: { kind: 'user' }, role: 'user', id: id() }, { surfaceOp: 'append' })
      }
      const batch = Array.from({ length: Math.min(open, calls - made) }, () => callOf(turn, made++))
      done = batch.length === 0
      answer(at, done ? text('Done.') : batch.map((call) => ({ type: 'tool-call', ...call })))
      const started = batch.map(({ id: callId, ...call }) => [callId, add('tool/call', { ...at, callId, ...call })])
      for (const [callId, seq] of order(started)) {
        const result = {
          type: 'tool-result',
          toolCallId: callId,
          content: text('x'.repeat(outputChars)),
          isError: false,
        }
        const message = { source: { kind: 'tool', callId }, content: [result], role: 'user', id: id() }
        add('tool/result', { ...at, message }, { sourceEventSeqs: [seq], surfaceOp: 'append' })
      }
      add('step/end', at)
    }
    add('turn/end', { turn, reason: { kind: 'completed' } })
  }
  return events
}

function callOf(turn, index) {
  const id = `call_${turn}_${index}`
  if (index === 0) return { id, name: 'time_introspect_estimate', arguments: '{"estimateMs":20000}' }
  return { id, name: TOOLS[index % TOOLS.length], arguments: `{"file_path":"src/${(turn * index) % 97}.ts"}` }
}

/** A log of 20-call turns with at least `count` events. */
export const logOfLength = (count) =>
  makeLog({ turns: Math.ceil(count / makeLog({ turns: 1, calls: 20 }).length), calls: 20 })

/** Stores the same log under each id, where a dsh with this home and workspace finds it. */
export function storeLogs({ home, workspace }, ids, events) {
  const lines = events.map((event) => `${JSON.stringify(event)}\n`).join('')
  for (const id of ids) {
    const folder = join(home, 'sessions', `-${workspace.replaceAll('/', '-')}--`, id)
    const header = { type: 'session', version: 0, id, createdAt: events[0].time, cwd: workspace, delegationDepth: 0 }
    mkdirSync(folder, { recursive: true })
    writeFileSync(join(folder, 'session.jsonl'), `${JSON.stringify(header)}\n${lines}`)
  }
}
