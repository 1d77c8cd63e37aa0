// A pass with a goal to move is stopped at each of its steps, in each way. The same four things must hold afterwards.
import assert from 'node:assert/strict'
import { globSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, test } from 'node:test'
import { Usage } from '../../src/summary/log/usage.ts'
import { CROSS, startHandoffs } from '../support/handoffs.js'
import { textOf, until } from '../support/services.js'

const ROUNDS = 4
const TYPED = 'Typed at the worst moment'

/** Runs `trip` once, before or after the first call of a method of dsh's that passes `when`. */
function around(object, method, { before, after, when = () => true }) {
  const original = object[method]
  object[method] = async function (...args) {
    if (!when(...args)) return original.apply(this, args)
    object[method] = original
    await before?.()
    const result = await original.apply(this, args)
    await after?.()
    return result
  }
}

function onSuccessor(ctx, hook, trip) {
  const stop = ctx.on(hook, async ({ agent }, next) => {
    if (agent.id !== 'main') {
      stop()
      await trip()
    }
    return next()
  })
}

/** Each arranges for `trip` to run at its step, which fails if `trip` throws. */
const STEPS = {
  'before the call': ({ ctx }, trip) => around(ctx.llm, 'resolveModelInfo', { before: trip }),
  'after the call': ({ ctx }, trip) =>
    ctx.on('llm/stream', async function* (request, next) {
      for await (const chunk of next()) {
        if (chunk.type === 'finish' && request.sessionId === 'main-summary') await trip()
        yield chunk
      }
    }),
  'after storing': ({ ctx }, trip) =>
    around(ctx.get('sessionController') ?? ctx.apiProxy.sessions, 'create', { before: trip }),
  'after creating the successor': ({ ctx }, trip) =>
    around(ctx.get('sessionController') ?? ctx.apiProxy.sessions, 'create', { after: trip }),
  'with the brief sent, and not yet in its log': ({ ctx }, trip) => onSuccessor(ctx, 'agent/pre-step', trip),
  'with the brief in its log': ({ ctx }, trip) => onSuccessor(ctx, 'agent/request', trip),
  'with the goal moved': ({ ctx }, trip) =>
    around(ctx.sessions, 'flush', {
      when: ({ id }) => id === 'main' && ctx.goals.get(ctx.agents.get(id)).phase === 'paused',
      before: trip,
    }),
}

const type = ({ main }) => main.prompt(TYPED)
function fail() {
  throw new Error('the disk is full')
}

const WAYS = {
  'an error': { trip: fail },
  'a message': { trip: type, typed: true },
  'a message and an error': { trip: (bench) => fail(type(bench)), typed: true },
  'a crash that loses unwritten events': { trip: ({ dsh }) => dsh.freeze(), crash: true },
  'a crash that loses the reply that crossed': {
    trip({ dsh }) {
      const [path] = globSync(join(dsh.freeze(), 'sessions/*/main/*.jsonl'))
      const lines = readFileSync(path, 'utf8').split(/(?<=\n)/)
      // dsh writes the log before each model call, so this is the least that it can have kept.
      const kept = lines.findLastIndex((line) => line.includes('"type":"user/message"')) + 1
      writeFileSync(path, lines.slice(0, kept).join(''))
    },
    crash: true,
  },
  'a crash': { trip: ({ dsh }) => dsh.flush().then(() => dsh.freeze()), crash: true },
  'a message and a crash': {
    async trip({ dsh, main }) {
      type({ main })
      // dsh itself keeps a message nowhere between taking it from the queue and logging it, so crash outside that.
      const logged = () => main.events('user/message').some(({ data }) => textOf(data) === TYPED)
      await until(async () => {
        const { seq } = main.last()
        await dsh.flush()
        if (seq !== main.last().seq || !(main.agent.inbox.hasPending || logged())) return false
        dsh.freeze()
        return true
      }, 'the message to be on disk')
    },
    typed: true,
    crash: true,
  },
}

const pursues = (goal) => goal?.phase === 'active' && goal.activation === 'armed'

function quiet({ dsh, main, pacer }) {
  const rests = ({ agent }) => agent.status === 'idle' && !pursues(dsh.ctx.goals.get(agent))
  return until(async () => {
    await main.idle()
    return dsh.sessions().every(rests) && !(await pacer()).includes('under way')
  }, 'every agent to rest')
}

async function startGoal(t) {
  const bench = await startHandoffs(t, {}, { with: ['goals'] })
  await bench.main.turn('Port the parser')
  bench.dsh.llm.script('main', CROSS)
  const pursue = () => bench.dsh.ctx.goals.create(bench.main.agent, { objective: 'Finish', maxGoalRounds: ROUNDS })
  return { ...bench, pursue }
}

async function assertWhole({ dsh, main, api, record }, messages) {
  const ids = (await api('sessions', 'list')).items.map(({ sessionId }) => sessionId).filter((id) => id !== 'main')
  assert.deepEqual(
    ids,
    record().to.map(({ link }) => link.sessionId),
  )
  assert.equal(ids.length, 1, 'one successor, and no empty session beside it')
  assert.equal(record().pending, undefined)
  const successor = await dsh.session(ids[0])
  assert.equal(successor.notices().length, 1)
  assert.ok(dsh.ctx.workspaceRegistry.list()[0].sessionIds.includes(successor.id))

  const goals = [main, successor].map(({ agent }) => dsh.ctx.goals.get(agent))
  const [stayed, moved] = goals
  assert.equal(goals.filter((goal) => goal && goal.phase !== 'paused').length, 1, 'exactly one of them has the goal')
  assert.equal(moved ? stayed.roundsStarted + moved.maxGoalRounds : stayed.maxGoalRounds, ROUNDS)

  const said = main.events('user/message').filter(({ data }) => data.source.kind === 'user')
  assert.deepEqual(
    said.map(({ data }) => textOf(data)),
    ['Port the parser', ...messages],
  )
}

for (const [step, arrange] of Object.entries(STEPS)) {
  describe(`a pass stopped ${step}`, () => {
    for (const [way, { trip, typed, crash }] of Object.entries(WAYS)) {
      test(`by ${way}`, async (t) => {
        const bench = await startGoal(t)
        const { dsh, main } = bench
        let tripped
        arrange(dsh, () => (tripped ? undefined : (tripped = (async () => trip(bench))())))
        bench.pursue()
        await until(() => tripped !== undefined, 'the step')
        await (crash ? tripped : Promise.allSettled([tripped]))
        await quiet(bench)
        if (crash) await dsh.restart({ crash })
        // A crash may have lost the reply that crossed, and then this turn crosses in its place.
        await main.turn('Go on', main.events('assistant/message').length < 2 ? [CROSS] : [])
        await quiet(bench)
        await assertWhole(bench, typed ? [TYPED, 'Go on'] : ['Go on'])
      })
    }
  })
}

/** Puts a file where the records' folder is, and returns the undo. */
function blockStore({ main, recordPath }) {
  const folder = dirname(recordPath(main))
  renameSync(folder, `${folder}.away`)
  writeFileSync(folder, '')
  return () => {
    rmSync(folder)
    renameSync(`${folder}.away`, folder)
  }
}

for (const step of ['after the call', 'with the brief in its log']) {
  test(`a store that fails ${step}, and then a restart`, async (t) => {
    t.mock.method(console, 'error', () => {})
    const bench = await startGoal(t)
    let unblock
    STEPS[step](bench.dsh, () => (unblock ??= blockStore(bench)))
    bench.pursue()
    await until(() => unblock, 'the step')
    await quiet(bench)
    assert.match(await bench.pacer(), /handoff state cannot be written/)
    unblock()
    await bench.dsh.restart()
    await bench.main.turn('Go on')
    await quiet(bench)
    await assertWhole(bench, ['Go on'])
  })
}

test('a successor that is slow to take its brief does not keep a message to the old session waiting', async (t) => {
  const { dsh, main, successorOf } = await startHandoffs(t)
  STEPS['with the brief sent, and not yet in its log'](dsh, () => {
    type({ main })
    return main.waitFor('turn/end', { where: ({ data }) => data.turn === 2 })
  })
  await main.turn('Go', [CROSS])
  assert.equal((await successorOf()).notices().length, 1)
  assert.equal(main.last('turn/end').data.turn, 2)
})

describe('a successor that never got its brief', () => {
  async function leaveBlank(t) {
    const bench = await startHandoffs(t)
    STEPS['after creating the successor'](bench.dsh, fail)
    await bench.main.turn('Go', [CROSS])
    return { ...bench, blank: await bench.dsh.session(bench.record().spareId) }
  }

  test('is taken out of the workspace, so that it is not handed to the person', async (t) => {
    const { dsh } = await leaveBlank(t)
    assert.deepEqual(dsh.ctx.workspaceRegistry.list()[0].sessionIds, ['main'])
  })

  test('fails the pass with that cause when its first turn ends', async (t) => {
    const { dsh, main, pacer } = await startHandoffs(t)
    STEPS['with the brief sent, and not yet in its log'](dsh, fail)
    await main.turn('Go', [CROSS])
    assert.match(await pacer(), /The handoff failed: the successor's first turn ended before it took the brief/)
  })

  test('is left alone once the person has written in it', async (t) => {
    const { main, blank, successorOf } = await leaveBlank(t)
    await blank.turn('Something else')
    await main.turn('Go on')
    assert.notEqual((await successorOf()).id, blank.id)
    assert.deepEqual(blank.notices(), [])
    assert.doesNotMatch((await blank.command('/handoff --preview')).text, /^Go$/m)
  })
})

/** Hands off, and once `ended` resolves, crashes with the record as it was while the successor took its brief. */
async function crashWhilePending({ dsh, main, record, recordPath }, ended) {
  let pending
  onSuccessor(dsh.ctx, 'agent/pre-step', () => (pending = record()))
  await main.turn('Go', [CROSS])
  await ended()
  await main.idle()
  writeFileSync(recordPath(main), JSON.stringify(pending))
  await dsh.restart({ crash: true })
}

async function recoverAndGoOn({ main, record }) {
  await main.turn('Go on')
  await until(() => !record().pending, 'the recovery')
  await main.turn('Go on')
}

describe('after a crash with a subagent as the successor', () => {
  async function crashWithChild(t, delivery) {
    const bench = await startHandoffs(t, { handoff: { delivery } }, { with: ['subagents'] })
    await crashWhilePending(bench, () => until(() => bench.dsh.sessions().length === 1, 'the child to end'))
    await recoverAndGoOn(bench)
    assert.equal(bench.workers().length, 1)
    return bench
  }

  test('a child whose id was ours is found', async (t) => {
    const { record, workers } = await crashWithChild(t, 'parent')
    assert.equal(record().to[0].link.sessionId, workers()[0])
  })
})

describe('a fault of ours after the brief is sent does not send it again', () => {
  function missBrief(t, times) {
    const { apply } = Usage.prototype
    t.mock.method(Usage.prototype, 'apply', function (event, live) {
      return event.kind === 'notice' && times-- > 0 ? fail() : apply.call(this, event, live)
    })
  }
  const FAULTS = {
    'in the wait for it': (t) => t.mock.method(Usage.prototype, 'opened', fail),
    'in counting it, once': (t) => missBrief(t, 1),
    'in counting it, every time': (t) => missBrief(t, Infinity),
  }

  for (const [where, inject] of Object.entries(FAULTS)) {
    test(where, async (t) => {
      t.mock.method(console, 'error', () => {})
      const { dsh, main, workers, pacer, record } = await startHandoffs(t)
      inject(t)
      await main.turn('Go', [CROSS])
      await main.turn('Go on')
      assert.equal(workers().length, 1)
      assert.deepEqual([(await dsh.session(workers()[0])).notices().length, record().to.length], [1, 1])
      assert.match(await pacer(), /the disk is full/)
    })
  }

  test('in counting it during a recovery', async (t) => {
    t.mock.method(console, 'error', () => {})
    const bench = await startHandoffs(t)
    const { dsh, workers } = bench
    await crashWhilePending(bench, bench.successorOf)
    missBrief(t, Infinity)
    await recoverAndGoOn(bench)
    assert.equal(workers().length, 1)
    assert.equal((await dsh.session(workers()[0])).notices().length, 1)
  })
})
