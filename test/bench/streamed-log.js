// A log with stream chunks, in the shape that each dsh stores. A step thinks for 40 chunks and writes its call in 40,
// and a call's output is 300 characters. Real sessions mostly have longer ones, which would flatter the fold.
const CHUNKS = 40
const OUTPUT_CHARS = 300
const CALLS = [
  ['bash', { command: 'cd app && npm test 2>&1 | tail -20', description: 'Run the tests' }],
  ['read', { file_path: 'src/parser.ts' }],
  ['edit', { file_path: 'src/parser.ts', old_string: 'let at = 0', new_string: 'let at = start' }],
  ['grep', { pattern: 'parseList', path: 'src' }],
]
const USAGE = { inputTokens: 300, outputTokens: 2 * CHUNKS, cacheReadTokens: 20_000 }
export const WORDS = Array.from({ length: CHUNKS }, (_, index) => ` word${index}`)
const GAPS = WORDS.slice(1).map((_, index) => (index % 4) * 9)
const text = (words) => [{ type: 'text', text: words }]

/** A reply's stream as 0.2 packs it into the message. rc.8 packs the same runs into lines of their own. */
export function streamOf(time, content) {
  const chunk = (offset, fields) => ({ type: 'chunk', time: time + offset, chunk: fields })
  const [thought, { id, name }] = content
  return [
    chunk(0, { type: 'block-start', index: 0, blockType: thought.type }),
    { type: 'reasoning-chunks', time0: time, index: 0, dt: GAPS, texts: WORDS },
    chunk(600, { type: 'block-start', index: 1, blockType: 'tool-call' }),
    { type: 'tool-call-chunks', time0: time + 600, index: 1, dt: GAPS, id, name, args: WORDS },
    ...content.map((block, index) => chunk(1200, { type: 'block-end', index, block })),
    chunk(1200, { type: 'usage', usage: USAGE }),
    chunk(1200, { type: 'finish', reason: { kind: 'tool-calls' } }),
  ]
}

/**
 * `turns` turns of `steps` steps with one call each. A turn is a list of steps, and each step has the lines that dsh
 * `stored` and the events that it `published`, both as JSON texts. They differ only on rc.8.
 */
export function streamedLog(generation, { turns, steps }) {
  let [time, seq, current] = [Date.UTC(2025, 0, 1), 0]
  const add = (type, data, isStored = true) => {
    const line = JSON.stringify({ type, seq: seq++, time: (time += 7), data })
    current.published.push(line)
    if (isStored) current.stored.push(line)
  }
  const id = () => `00000000-0000-4000-8000-${String(seq).padStart(12, '0')}`

  function addChunks(at, stream) {
    for (const record of stream) {
      if (record.chunk) add('assistant/chunk', { ...at, chunk: record.chunk })
      else {
        const { type, time0, ...data } = record
        current.stored.push(JSON.stringify({ type, seq0: seq, time0, data: { ...at, ...data } }))
        for (const word of WORDS)
          add('assistant/chunk', { ...at, chunk: { type: 'text-delta', index: 0, text: word } }, false)
      }
    }
  }

  function addStep(at) {
    const [name, args] = CALLS[at.step % CALLS.length]
    const call = { callId: `call_${at.turn}_${at.step}`, name, arguments: JSON.stringify(args) }
    const { callId, ...called } = call
    const content = [
      { type: 'reasoning', text: WORDS.join('') },
      { type: 'tool-call', id: callId, ...called },
    ]
    const stream = streamOf(time + 700, content)
    const message = {
      role: 'assistant',
      content,
      source: { kind: 'model', provider: 'scripted', model: 'scripted' },
      id: id(),
    }
    add('step/start', at)
    if (generation === 'rc.8') addChunks(at, stream)
    time += 2000
    add('assistant/message', { ...at, message, usage: USAGE, ...(generation === '0.2' && { stream }) })
    add('tool/call', { ...at, ...call })
    if (generation === '0.2' && name === 'bash') {
      const job = {
        jobId: `bash-${seq}`,
        kind: 'bash',
        label: args.command,
        startedAt: time,
        toolCall: { callId },
      }
      add('job/registered', job)
      add('job/settled', { ...job, finishedAt: time, status: 'completed', detail: 'exit code: 0' })
    }
    const body = { content: text('x'.repeat(OUTPUT_CHARS)), isError: false }
    const result =
      generation === '0.2' ? { role: 'tool', ...body } : { role: 'user', content: [{ type: 'tool-result', ...body }] }
    add('tool/result', { ...at, message: { source: { kind: 'tool', callId }, ...result, id: id() } })
    add('step/end', at)
  }

  function stepOf(turn, step) {
    current = { stored: [], published: [] }
    if (step === 1) {
      const content = text(`Request ${turn}: fix the parser.`)
      add('turn/start', { turn })
      add('user/message', { content, source: { kind: 'user' }, role: 'user', id: id() })
    }
    addStep({ turn, step })
    if (step === steps) add('turn/end', { turn, reason: { kind: 'completed' } })
    return current
  }

  return Array.from({ length: turns }, (_, turn) =>
    Array.from({ length: steps }, (__, step) => stepOf(turn + 1, step + 1)),
  )
}
