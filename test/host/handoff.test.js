// Handoffs in a real `dsh web`. The tests share one host, and the last three restart it.
import assert from 'node:assert/strict'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, before, test } from 'node:test'
import { isNestedResult, textOf } from '../rig/events.ts'
import { call, Host } from '../rig/host.ts'
import { readByModel, texts, toolNames } from '../rig/protocols.ts'
import { deepseekKey } from '../support/fake-secrets.js'

const SUMMARY = { thresholdTokens: 500_000 }
const CROSS = { text: 'Half done', usage: { input: SUMMARY.thresholdTokens } }

/** The declaration of `handoff_recall`'s arguments or result in TypeScript, with its comment. */
const RECALL_DECLARED = /^(?: {2}\/\*\*.*\n)? {2}handoff_recall:.*\n(?:(?: {4}.*\n)+ {2}\}.*\n)?/gm

let host
before(async () => {
  host = await Host.create({ config: { locale: 'en', summary: SUMMARY } })
  await host.boot()
})
after(() => host.dispose())

const storedFor = (id) => readFileSync(join(host.profileDir, 'pacer', 'handoffs', `${id}.json`), 'utf8')
const stateOf = ({ id }) => host.ask('handoff', { sessionId: id })
const sessionIds = async () => (await host.listSessions()).map(({ sessionId }) => sessionId)
const summaryCalls = () => host.llm.requests.filter(({ kind }) => kind === 'aux')
const lastOf = async (session, type) => (await session.events()).findLast((event) => event.type === type)?.data

/** The successor, once the pass is over and its first request has arrived. */
async function successorOf(session) {
  const { to, last } = await host.until(async () => {
    const state = await stateOf(session)
    return !state.pass && state.last && state
  }, 'the end of the pass')
  assert.ok(to, last.text.en)
  const successor = host.session(to.sessionId)
  await host.until(() => successor.sent().length > 0, "the successor's first request")
  return successor
}

test('a read-only session on another model gets a successor like itself, and the default model stays', async () => {
  const session = await host.createSession({ agentPreset: 'code' })
  const usual = await session.model()
  await session.selectModel({ provider: usual.provider, model: 'deepseek-v4-pro', reasoningEffort: 'max' })
  // Picking a model also makes it the default, so another session picks the usual one again.
  await (await host.createSession()).selectModel(usual)
  const defaultModel = async () => (await host.createSession()).model()
  await host.until(async () => (await defaultModel()).model === usual.model, 'the default to be saved')
  const defaults = async () => [await defaultModel(), readFileSync(host.patchFile, 'utf8')]
  const defaultsBefore = await defaults()
  for (const line of ['/permission read-only', '/plan']) assert.equal((await session.command(line)).kind, 'success')

  const code = "await tools.write({ file_path: 'forbidden.txt', content: 'x' })"
  host.llm.script('any', call('run_code', { code, description: 'Write' }))
  await session.turn('Review the parser', [CROSS])
  const successor = await successorOf(session)
  await successor.waitFor('turn/end')

  const [request] = successor.sent()
  assert.deepEqual([request.model, await successor.model()], ['deepseek-v4-pro', await session.model()])
  assert.deepEqual(await defaults(), defaultsBefore)
  assert.notEqual(defaultsBefore[0].model, request.model)
  assert.deepEqual(toolNames(request), ['run_code'])
  // In this preset the system prompt declares the tools, and a successor has one more.
  const [own, given] = [session.sent()[0], request].map((body) => texts(body)[0])
  assert.match(given, RECALL_DECLARED)
  assert.equal(given.replaceAll(RECALL_DECLARED, ''), own, 'the same system prompt')
  assert.equal((await lastOf(successor, 'plan/mode')).active, true)
  assert.equal((await lastOf(successor, 'sandbox/mode')).mode, 'read-only')
  assert.equal(successor.live().findLast(isNestedResult).data.isError, true)
  assert.equal(existsSync(join(host.workspace, 'forbidden.txt')), false)
  const workspace = (await host.api.workspaces()).find((each) => each.sessionIds.includes(session.id))
  assert.ok(workspace.sessionIds.includes(successor.id))
})

test('a goal moves with its remaining rounds', async () => {
  const session = await host.createSession()
  host.llm.script(session.id, 'Round one', CROSS)
  await session.startGoal('Make the tests pass', 5)
  const successor = await successorOf(session)
  const phaseOf = async (owner) => (await lastOf(owner, 'goal/change'))?.goal.phase
  await host.until(async () => (await phaseOf(successor)) === 'blocked', 'the last round')
  // The successor's first request is for the brief.
  assert.deepEqual([session.sent().length, successor.sent().length - 1, await phaseOf(session)], [2, 3, 'paused'])
})

test('a secret is in neither the brief nor the stored files', async () => {
  const session = await host.createSession()
  host.llm.script('aux', `The key is ${deepseekKey()}`)
  await session.turn(`Call it with ${deepseekKey()} today`, [CROSS])
  const successor = await successorOf(session)
  const sent = JSON.stringify(readByModel(successor.sent()[0]))
  assert.ok(sent.includes('Call it with [secret removed] today') && !sent.includes(deepseekKey()))
  for (const { id } of [session, successor]) {
    assert.ok(storedFor(id).includes(successor.id))
    assert.ok(!storedFor(id).includes('Call it with') && !storedFor(id).includes(deepseekKey()))
  }
})

test('only a successor can recall, also after a restart', async () => {
  const session = await host.createSession()
  await session.turn('The harbour code is 4471', [CROSS])
  const successor = await successorOf(session)
  await successor.waitFor('turn/end')
  const [own, given] = [session, successor].map((each) => toolNames(each.sent()[0]))
  assert.deepEqual(given.toSorted(), [...own, 'handoff_recall'].toSorted())
  await host.restart()
  await successor.turn('Which code?', [call('handoff_recall', { query: 'code harbour' }), 'Found'])
  assert.match(
    textOf(successor.live().findLast(({ type }) => type === 'tool/result')),
    /```\nThe harbour code is 4471\n```/,
  )
})

test('one crossing gives one successor, with kill -9 during the pass and again after it', async () => {
  const known = await sessionIds()
  const session = await host.createSession()
  const callsBefore = summaryCalls().length
  host.llm.script('aux', { text: 'Never arrives', delayMs: 600_000 }, 'The notes on the parser and on its tests')
  await session.turn('Port the lexer', [CROSS])
  await host.until(() => summaryCalls().length > callsBefore, 'the summary call')
  const isOnDisk = ({ id, events }) => id === session.id && events.some(({ type }) => type === 'turn/end')
  await host.until(() => host.logs().some(isOnDisk), 'the turn to be written')
  await host.restart('SIGKILL')

  await session.turn('Go on')
  const successor = await successorOf(session)
  await host.restart('SIGKILL')

  await session.turn('Are you still there?')
  const { progress, pass, to } = await stateOf(session)
  assert.deepEqual([pass, to.sessionId, progress.used < progress.armedAt], [null, successor.id, true])
  const added = (await sessionIds()).filter((id) => !known.includes(id))
  assert.deepEqual(added.toSorted(), [session.id, successor.id].toSorted())
  assert.equal(summaryCalls().length, callsBefore + 2)
  await successor.turn('Carry on')
  assert.ok(texts(successor.sent().at(-1)).some((text) => /Port the lexer[^]*The notes/.test(text)))
})

test('a subagent takes over when the config asks for one, and its parent is told', async () => {
  host.setConfig({ locale: 'en', summary: { ...SUMMARY, handoff: { target: 'subagent' } } })
  await host.restart()
  const session = await host.createSession()
  host.llm.script('any', 'The child is done')
  await session.turn('Port the printer', [CROSS])
  const child = await successorOf(session)
  assert.deepEqual((await stateOf(session)).to.subagent, { parentSessionId: session.id, mode: 'continuable' })
  assert.ok(texts(child.sent()[0]).some((text) => text.includes('Port the printer')))
  const told = await host.until(() => session.sent()[1], 'the parent to be told')
  assert.match(texts(told).join('\n'), /The child is done/)
  assert.match((await session.command('/pacer details')).text, /Handed off to subagent[^]*No errors/)
})
