// An rc.8 log as dsh 0.2 would hold it, following dsh's migrations from format 0 to 4.

const FORMS = ['instructions', 'catalog', 'snapshot', 'notice', 'relay', 'recall']
const RENAMED = { 'tool/code-dispatch-start': 'tool/ptc-dispatch-start', 'tool/code-dispatch': 'tool/ptc-dispatch' }

/** Throws where the migrations would refuse the whole session. */
function upgradeSource(source) {
  if (source.kind.startsWith('plugin:')) throw new Error('cannot safely transform unclassified message source')
  if (source.kind !== 'plugin') return source
  const { plugin, ...kept } = source
  if (plugin === 'compact') return { ...kept, kind: 'compact-checkpoint' }
  const { kind: _, form, sections, summary, ...extra } = kept
  const sound =
    plugin &&
    Object.keys(extra).length === 0 &&
    (form === undefined || FORMS.includes(form)) &&
    (form === 'notice') === (typeof summary === 'string') &&
    (form === 'snapshot') === Array.isArray(sections)
  if (!sound) throw new Error(`the migration refuses the plugin source ${JSON.stringify(source)}`)
  return { ...kept, kind: `plugin:${plugin}` }
}

export const upgradeMessage = (message) => ({ ...message, source: upgradeSource(message.source) })

function upgradeResult({ id, source, content: [{ content, isError }] }) {
  return { id, role: 'tool', source, toolCallId: source.callId, content, ...(isError && { isError }) }
}

export function upgradeHeader({ seedLength, ...header }) {
  return Object.freeze({ ...header, version: 4, isSeeded: seedLength !== undefined })
}

/** Chunks fold into their message and a system message is added, so no event keeps its seq. */
export class UpgradedLog {
  #events = []
  /** For each rc.8 event, the events that it became. */
  #batches = []
  #attempt
  #awaitsTask
  #origin
  #distort

  /** `origin` has rc.8's `header` and `events`, and may go on growing. */
  constructor(origin, { relaysTask = false, distort = (event) => event } = {}) {
    this.#origin = origin
    this.#awaitsTask = relaysTask && origin.header.origin === 'subagent'
    this.#distort = distort
  }

  get events() {
    for (const event of this.#origin.events.slice(this.#batches.length)) {
      const from = this.#events.length
      this.#take(event)
      this.#batches.push(this.#events.slice(from))
    }
    return Object.freeze([...this.#events])
  }

  get inheritedEventCount() {
    void this.events
    return this.#batches.slice(0, this.#origin.header.seedLength ?? 0).flat().length
  }

  /** All of a batch is in the log before any of it is published. */
  batchOf({ seq }) {
    if (seq >= this.#batches.length) void this.events
    return this.#batches[seq]
  }

  /** Adds an event that only 0.2 has. rc.8 never stores it. */
  append(type, data) {
    void this.events
    this.#push({ type, time: Date.now(), data })
  }

  #push(event) {
    this.#events.push(this.#distort({ ...event, seq: this.#events.length }))
  }

  #take(original) {
    const { sourceEventSeqs: _, ...event } = original
    const { type, time, data } = event
    const { turn, step } = data
    if (type === 'assistant/chunk') {
      this.#attempt ??= { turn, step, stream: [] }
      return void this.#attempt.stream.push({ type: 'chunk', time, chunk: data.chunk })
    }
    const attempt = this.#attempt
    if (attempt && ['assistant/message', 'llm/retry', 'step/end'].includes(type)) {
      this.#attempt = undefined
      if (type !== 'assistant/message') this.#push({ type: 'assistant/attempt', time, data: attempt })
    }
    if (type === 'user/message' && data.source.kind === 'retry') {
      return this.#push({ type: 'agent/retry', time, data: { inputId: data.id, source: data.source } })
    }
    const { op, start, end } = event.surfaceOp ?? {}
    const placed = op && { surfaceOp: { op, startSeq: this.#seqOf(start), endSeq: this.#seqOf(end) } }
    this.#push({ ...event, ...placed, type: RENAMED[type] ?? type, data: this.#upgradeData(type, data, attempt) })
    if (type === 'step/start' && turn === 1 && step === 1) {
      const message = { id: 'system-head', role: 'system', content: [], source: { kind: 'system-prompt' } }
      this.#push({ type: 'system/message', time, surfaceOp: 'append', data: { turn, step, message } })
    }
  }

  #seqOf = (oldSeq) => this.#batches.slice(0, oldSeq + 1).flat().length - 1

  #upgradeData(type, data, attempt) {
    switch (type) {
      case 'assistant/message':
        return { ...data, stream: attempt?.stream ?? [] }
      case 'tool/result':
        return { ...data, message: upgradeResult(data.message) }
      case 'user/message':
        return this.#awaitsTask && data.source.kind === 'user' ? this.#relay(data) : upgradeMessage(data)
      case 'agent/inbox/spliced':
        return { ...data, inserted: data.inserted.map(upgradeMessage) }
      case 'request/header': {
        const { system: _, ...header } = data.header
        return { ...data, header }
      }
      case 'compaction/summary':
        return { ...data, shadowedSeqs: data.shadowedSeqs.map(this.#seqOf) }
      default:
        return data
    }
  }

  #relay(task) {
    this.#awaitsTask = false
    const source = { kind: 'agent-message', form: 'relay', senderSessionId: this.#origin.header.parentSession }
    return { ...task, source, content: [{ type: 'text', text: 'Agent lead sent a message: ' }, ...task.content] }
  }
}
