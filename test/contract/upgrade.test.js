// Sessions that were written on rc.8 and are opened on 0.2, through its own migrations.
import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { textOf } from '../support/services.js'
import { startHost } from './hosts.js'
import { playCrossing, playTurns, STORY } from './story.js'

const summaryCalls = ({ llm }) => llm.requests.filter(({ kind }) => kind === 'aux').length
const workers = ({ llm }) => new Set(llm.requests.flatMap(({ kind, sessionId }) => (kind === 'agent' ? sessionId : [])))

test('a migrated log folds to the same archive, stored or resumed, and no report is repeated', async (t) => {
  const host = await startHost(t, 'rc.8', STORY)
  const { dsh, main } = host
  await playTurns(host)
  // The handoff's revision also tells whether the session has a live agent, which a restart changes.
  const read = async (view) => ({ ...(await host.read(view, main)), ...(view === 'handoff' && { revision: null }) })
  const views = () => Promise.all(['archive', 'overview', 'handoff'].map(read))
  const before = await views()
  const [notices, oldReport] = [
    main.notices(),
    main.events('user/message').findLast(({ data }) => data.source.plugin === 'dsh-pacer'),
  ]

  await dsh.restart({ host: '0.2', resume: false })
  assert.deepEqual(await views(), before)
  await dsh.session()
  assert.deepEqual(await views(), before)

  const report = main.events('user/message').find(({ data }) => data.id === oldReport.data.id)
  assert.deepEqual(report.data.source, {
    kind: 'plugin:dsh-pacer',
    form: 'notice',
    summary: oldReport.data.source.summary,
  })
  assert.notEqual(report.seq, oldReport.seq)

  await main.turn('After the upgrade.')
  // The story ends on a compaction, so the person's words are carried over and the budget is told again.
  assert.deepEqual(main.notices().slice(0, -2), notices)
  assert.match(main.notices().at(-2), /^History:/)
  assert.match(main.notices().at(-1), /^Time budget:/)
  await host.assertHealthy(main)
})

test('a handoff made on rc.8 is not made again, and its successor carries the facts on', async (t) => {
  const host = await startHost(t, 'rc.8', STORY)
  const { dsh, main } = host
  await main.turn('Never touch vendor/.')
  const link = await playCrossing(host)

  await dsh.restart({ host: '0.2' })
  await main.turn('One more thing.')
  assert.deepEqual(await host.successorOf(main), link)
  assert.deepEqual([summaryCalls(dsh), workers(dsh).size], [1, 2])

  const successor = await dsh.session(link.sessionId)
  assert.match((await successor.command('/handoff')).text, /session-/)
  const { sessionId } = await host.successorOf(successor)
  const brief = textOf(dsh.llm.requests.find((request) => request.sessionId === sessionId).messages[0])
  assert.equal(brief.split('Never touch vendor/.').length - 1, 1)
})

test('a handoff that rc.8 sent but did not get to record starts no second successor', async (t) => {
  const host = await startHost(t, 'rc.8', STORY)
  const { dsh, main } = host
  const path = join(dsh.profileDir, 'pacer', 'handoffs', 'main.json')
  let pending
  const stop = dsh.ctx.on('agent/created', () => void (pending = readFileSync(path, 'utf8')))
  const link = await playCrossing(host)
  stop()
  assert.equal(JSON.parse(pending).pending.handoff.link.sessionId, link.sessionId)
  await dsh.unload()
  writeFileSync(path, pending)

  await dsh.restart({ host: '0.2', config: STORY.config })
  await main.turn('One more thing.')
  assert.deepEqual(await host.successorOf(main), link)
  assert.deepEqual([summaryCalls(dsh), workers(dsh).size], [1, 2])
})
