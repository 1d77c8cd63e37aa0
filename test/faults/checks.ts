/** What must hold after every fault. Each check throws, naming what does not. */
import assert from 'node:assert/strict'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { ListedSession } from '../rig/api/shapes.ts'
import { textOf } from '../rig/events.ts'
import { texts } from '../rig/protocols.ts'
import type { SessionEvent } from '../rig/session.ts'
import { promptFor, RECEIPTS, THRESHOLD_TOKENS } from './jobs.ts'
import { notices, ofType, repeats, turns } from './log.ts'
import { BRIEF, type Trial } from './trial.ts'

export type Logs = Map<string, SessionEvent[]>

/** Waits until no turn and no handoff is under way. */
export async function settle(trial: Trial): Promise<void> {
  const { host } = trial
  async function isBusy({ sessionId, running }: ListedSession): Promise<boolean> {
    if (running) return true
    if (!host.api.events.some((pushed) => pushed.sessionId === sessionId)) return false
    return Boolean((await host.ask('handoff', { sessionId }).catch(() => undefined))?.pass)
  }
  // A pass and its successor's turn overlap, so one look at each is not enough.
  const isQuiet = async () => !(await Promise.all((await trial.host.listSessions()).map(isBusy))).includes(true)
  await host.until(async () => (await isQuiet()) && isQuiet(), 'the sessions to go idle')
}

export async function readLogs(trial: Trial): Promise<Logs> {
  const logs: Logs = new Map()
  for (const { sessionId } of await trial.host.listSessions())
    logs.set(sessionId, await trial.host.session(sessionId).events())
  return logs
}

/** A prompt that was cut off before it reached the model is dsh's to keep, and dsh writes its logs in batches. */
function checkPrompts({ host, jobs }: Trial, logs: Logs): void {
  const received = new Set(host.llm.requests.flatMap(({ body }) => texts(body)))
  for (const { id, kind, sessionId, done } of jobs) {
    const prompt = promptFor(kind, id)
    if (!done && !received.has(prompt)) continue
    assert.ok(received.has(prompt), `the model never got "${prompt}"`)
    const logged = ofType(logs.get(sessionId) ?? [], 'user/message').filter((event) => textOf(event) === prompt)
    assert.equal(logged.length, 1, `"${prompt}" is in its log ${logged.length} times`)
  }
}

function checkApprovals({ host, jobs }: Trial, logs: Logs): void {
  const path = join(host.root, RECEIPTS)
  const receipts = existsSync(path) ? readFileSync(path, 'utf8').trim().split('\n').map(Number) : []
  assert.deepEqual(repeats(receipts), [], 'an allowed command ran twice')
  for (const { id, kind, sessionId, done } of jobs) {
    if (kind !== 'approve' || !done) continue
    const isPrompt = (event: SessionEvent) => event.type === 'user/message' && textOf(event) === promptFor(kind, id)
    const events = turns(logs.get(sessionId) ?? []).find((turn) => turn.events.some(isPrompt))?.events ?? []
    const outcomes = ofType(events, 'approval/decided').map(({ data }) => data.outcome)
    assert.deepEqual(outcomes, ['allowed-once'], `the approval of job ${id} is not in its log`)
    assert.ok(receipts.includes(id), `the command of job ${id} was allowed, and did not run`)
    assert.doesNotMatch(JSON.stringify(ofType(events, 'tool/result')), /"isError":true/, `job ${id} lost its result`)
    assert.ok(notices(events).filter((text) => text.startsWith('Approval')).length <= 1, `job ${id} has two notices`)
  }
}

function checkReports(logs: Logs): void {
  for (const [id, events] of logs) {
    const reports = notices(events).filter((text) => text.startsWith('{'))
    const about = reports.map((text) => (JSON.parse(text) as { turn: number }).turn)
    assert.deepEqual(repeats(about), [], `${id} has two reports about one turn`)
    for (const { turn, events: inTurn } of turns(events)) {
      const multiples = notices(inTurn).flatMap((text) => /^Time check: .* (\d) times/.exec(text)?.[1] ?? [])
      assert.deepEqual(repeats(multiples), [], `${id} has one time check twice in turn ${turn}`)
    }
    const wrapUps = notices(events).filter((text) => text.startsWith('Handoff: '))
    assert.deepEqual(repeats(wrapUps), [], `${id} was asked twice in the same words to end its turn`)
  }
}

/** For each session, how many successors each of its crossings has had. */
export function successorCounts(logs: Logs): Map<string, number[]> {
  const briefs = [...logs.values()]
    .flatMap((events) => ofType(events, 'user/message'))
    .flatMap((event) => [BRIEF.exec(textOf(event)) ?? []])
    .filter(([, , , reason]) => reason === 'threshold')
  const isCrossing = ({ data }: SessionEvent) =>
    (data.usage as { inputTokens?: number })?.inputTokens === THRESHOLD_TOKENS
  function count([id, events]: [string, SessionEvent[]]): [string, number[]] {
    const crossings = ofType(events, 'assistant/message').filter(isCrossing)
    const counts = crossings.map(() => 0)
    for (const [, , turn] of briefs.filter(([, from]) => from === id)) {
      const index = crossings.findLastIndex(({ data }) => Number(data.turn) <= Number(turn))
      assert.ok(index >= 0, `${id} has a successor with no crossing`)
      counts[index] = (counts[index] ?? 0) + 1
    }
    return [id, counts]
  }
  return new Map([...logs].map(count))
}

async function checkBuckets({ host }: Trial, sessionId: string, events: SessionEvent[]): Promise<void> {
  const overview = await host.ask('overview', { sessionId })
  const sum = ({ modelMs, toolMs, introspectMs, humanMs }: typeof overview.totals) => {
    assert.ok(Math.min(modelMs, toolMs, introspectMs, humanMs) >= 0, `${sessionId} has a negative bucket`)
    return modelMs + toolMs + introspectMs + humanMs
  }
  const bars = overview.bars.map((bar) => ({ turn: bar.turn, ms: sum(bar) }))
  const counted = new Map(bars.map(({ turn, ms }) => [turn, ms]))
  const lengths = turns(events).map(({ turn, ms, maxMs }) => ({
    turn,
    ms: Math.max(ms, Math.min(counted.get(turn) ?? ms, maxMs)),
  }))
  assert.deepEqual(bars, lengths.slice(-200), `the buckets of ${sessionId} do not sum to its turns`)
  const totalMs = lengths.reduce((total, { ms }) => total + ms, 0)
  assert.equal(sum(overview.totals), totalMs, `the total buckets of ${sessionId} do not sum`)
}

/** Every log opens and every top-level session takes a turn, with nothing lost and nothing said twice. */
export async function checkSessions(trial: Trial, { buckets = true } = {}): Promise<Logs> {
  await settle(trial)
  const tops = (await trial.host.listSessions()).filter(({ origin }) => origin !== 'subagent')
  for (const { sessionId } of tops) await trial.work(trial.host.session(sessionId), 'chat')
  await settle(trial)
  const logs = await readLogs(trial)
  checkPrompts(trial, logs)
  checkApprovals(trial, logs)
  checkReports(logs)
  const twice = [...successorCounts(logs)].filter(([, counts]) => Math.max(...counts) > 1).map(([id]) => id)
  assert.ok(twice.length === 0, `${twice.join(', ')} handed off twice`)
  if (buckets) for (const { sessionId } of tops) await checkBuckets(trial, sessionId, logs.get(sessionId) ?? [])
  return logs
}
