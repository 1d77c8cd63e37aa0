// One run of one task. The rig's scripted model plays the scene, then passes the requests of one turn to the real model.
import { mkdtempSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { readSummary } from '../../src/shared/wire/notices.ts'
import { isOurs } from '../rig/events.ts'
import { readByModel } from '../rig/protocols.ts'
import { describeCalls, replaceMessages, shrink } from './requests.js'

/**
 * @typedef {object} Outcome What a task's checks may read.
 * @property {Record<string, { text: string, isUntouched: boolean }>} files The workspace at the end of the turn.
 * @property {object[]} events The log from our message to the end of its turn.
 * @property {object[]} todos The last list that was written.
 * @property {boolean} hasEnded The model ended the turn, and no cap did.
 */

function readFiles(workspace, before = {}) {
  const entries = readdirSync(workspace, { withFileTypes: true }).filter((entry) => entry.isFile())
  const read = ({ name }) => {
    const path = join(workspace, name)
    const { mtimeMs, size } = statSync(path)
    const text = size < 100_000 ? readFileSync(path, 'utf8') : `(${size} bytes)`
    return [name, { text, mtimeMs, isUntouched: before[name]?.mtimeMs === mtimeMs }]
  }
  return Object.fromEntries(entries.map(read))
}

/** Refuses what the run's sessions ask of the person. While a run is away, the bundle withdraws it. */
async function refuseAsks(host) {
  for (const approval of host.api.approvals.values()) await approval.decide('rejected')
  for (const question of host.api.questions.values()) await question.dismiss()
}

/**
 * Gives `checks` by name, or `error` if the endpoint or the clock ended the run. It also gives `cap` if one was reached,
 * and the `last` request and reply, the `log` and the `files`. Runs share a host, so only one may go at a time.
 */
export async function runTask(host, task, hasMessage, { ask, isSmall, steps, seconds }) {
  const workspace = mkdtempSync(join(host.workspace, 'run-'))
  const { workspaceId } = (await host.rpc('workspace.create', { path: workspace })).workspace
  const session = host.session((await host.rpc('session.create', { workspaceId })).sessionId)
  const isMessage = (event) => isOurs(event) && task.kinds.includes(readSummary(event.data.source.summary)?.kind)
  const inWorkspace = async () => (await host.listSessions()).filter(({ cwd }) => cwd === workspace)
  const result = {}
  /** Set at the first request that holds our message. */
  let start
  let stepsLeft = steps
  const endIn = (events) => events.find(({ type, seq }) => type === 'turn/end' && seq > start.seq)
  const over = new AbortController()

  host.llm.fallback = async ({ kind, sessionId, body }) => {
    if (kind !== 'agent') return task.summary ?? 'No summary.'
    if (!(await inWorkspace()).some((listed) => listed.sessionId === sessionId)) return 'This is no part of the run.'
    const events = await host.session(sessionId).events()
    const messages = events.filter(isMessage)
    if (!start && messages.length > 0) {
      const signal = AbortSignal.any([over.signal, AbortSignal.timeout(seconds * 1000)])
      start = { session: host.session(sessionId), seq: messages[0].seq, files: readFiles(workspace), signal }
    }
    if (!start || start.signal.aborted || endIn(await start.session.events())) return 'This is no part of the run.'
    if (stepsLeft-- <= 0) {
      result.cap = 'steps'
      return 'The cap on steps is reached.'
    }
    let sent = readByModel(body)
    if (!hasMessage) sent = replaceMessages(sent, messages, task.control)
    // The control of the brief must not find the earlier session either.
    if (!hasMessage) sent.tools = sent.tools.filter(({ name }) => name !== 'handoff_recall')
    if (isSmall) sent = shrink(sent, events)
    result.last = { sent }
    try {
      const reply = (result.last.reply = await ask(sent, start.signal))
      if (reply.finish) result.cap = 'tokens'
      // dsh would retry an empty reply, and each try would cost a step.
      if (!reply.text && reply.tools.length === 0) return { ...reply, text: '(empty)' }
      return isSmall ? describeCalls(reply) : reply
    } catch (error) {
      if (!start.signal.aborted) result.error = error.message || error.code
      return 'The endpoint failed.'
    }
  }

  if (task.isAway) await session.command('/away')
  await task.scene(session, workspace)
  await host.until(() => start, 'the scene to lead to our message', 180_000)
  const isOver = async () => {
    if (!task.isAway) await refuseAsks(host)
    return start.signal.aborted || endIn(start.session.live())
  }
  await host.until(isOver, 'the end of the turn', Infinity)
  if (start.signal.aborted) result.error ??= `No end within ${seconds} s.`
  over.abort()
  const files = readFiles(workspace, start.files)
  const whole = await start.session.events()
  const end = endIn(whole)
  const log = whole.filter(({ seq }) => !end || seq <= end.seq)
  if (task.isAway) await session.command('/away off')
  for (const { sessionId, running } of await inWorkspace()) if (running) await host.session(sessionId).cancel()

  if (end?.data.reason.kind === 'error') result.error ??= `dsh ended the turn: ${JSON.stringify(end.data.reason)}`
  if (result.error) return { ...result, log, files }
  const outcome = {
    files,
    events: log.filter(({ seq }) => seq > start.seq),
    todos: log.findLast(({ type }) => type === 'todo/write')?.data.todos ?? [],
    hasEnded: end.data.reason.kind === 'completed' && !result.cap,
  }
  const checks = Object.fromEntries(Object.entries(task.checks).map(([name, check]) => [name, check(outcome)]))
  return { ...result, log, files, checks }
}
