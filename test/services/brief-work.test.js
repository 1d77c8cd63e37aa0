// What a brief says about commands, calls and files.
import assert from 'node:assert/strict'
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { initRepository } from '../support/git.js'
import { bash, briefOf, heldReply, preview, quotesUnder, sectionsOf, startHandoffs } from '../support/handoffs.js'
import { call, textOf, until } from '../support/services.js'

const RUNS = 'Latest test and build runs'
const NO_VERDICT = "No verdict. The script's exit code was 0, which may not be the check's own, so judge by the output."
const REFUSED = 'Calls that the user refused'
const UNKNOWN = 'Calls whose outcome is unknown'
const write = (file_path) => call('write', { file_path, content: 'one' })
const read = (file_path) => call('read', { file_path })
const verdicts = (brief) =>
  sectionsOf(brief)
    .get(RUNS)
    .lines.slice(1)
    .filter((line) => line && !line.endsWith(':'))

/** `./pytest` fails until the file `fixed` exists, and with the argument `slow` waits for the file `go`. */
async function withTests(t, features) {
  const bench = await startHandoffs(t, {}, { with: features })
  const put = (name, text = '') => writeFileSync(join(bench.dsh.workspace, name), text, { mode: 0o755 })
  const wait = '[ "$1" = slow ] && until [ -e go ]; do sleep 0.05; done'
  put('pytest', `#!/bin/sh\n${wait}\n[ -e fixed ] && echo 3 passed && exit 0\necho 1 failed\nexit 1\n`)
  return { ...bench, put }
}

test('the latest run of each test is listed, and a search with no match is no failure', async (t) => {
  const { main, put, successorOf } = await withTests(t, ['bash', 'files'])
  await main.turn('Test', [bash('./pytest a'), bash('./pytest b 2>&1 | tail -30'), bash('grep nothing pytest')])
  const failing = await preview(main)
  assert.deepEqual(quotesUnder(failing, RUNS), [
    './pytest a',
    '1 failed\n[exit code: 1]',
    './pytest b 2>&1 | tail -30',
    '1 failed',
  ])
  assert.deepEqual(verdicts(failing), ['Failed.', NO_VERDICT])
  assert.doesNotMatch(failing, /grep/)

  await main.command('/handoff')
  const successor = await successorOf()
  put('fixed')
  await successor.turn('Fix it', [write('fix.py'), bash('./pytest b')])
  const later = await preview(successor)
  assert.deepEqual(quotesUnder(later, RUNS).slice(2), ['./pytest b', '3 passed'])
  assert.deepEqual(verdicts(later), ['Failed. Files may have changed since.', 'Passed.'])
})

for (const [way, args] of [
  ['is sent to the background', { run_in_background: true }],
  ['times out into a job', { timeoutMs: 100 }],
]) {
  test(`a failing test that ${way} is running, and then failed`, async (t) => {
    const { main, put } = await withTests(t, ['bash', 'jobs'])
    await main.turn('Test', [bash('./pytest slow', args)])
    assert.deepEqual(verdicts(await preview(main)), ['Still running in the old session.'])
    put('go')
    await until(() => main.events('turn/end').length === 2, 'the job to wake the agent')
    assert.deepEqual(verdicts(await preview(main)), ['Failed.'])
    const [job_id] = /bash-\w+/.exec(JSON.stringify(main.last('tool/result')))
    await main.turn('Look', [call('job_output', { job_id })])
    assert.match(quotesUnder(await preview(main), RUNS)[1], /1 failed/)
  })
}

test('a job that fails late is the last failure, and is news in the transcript however long ago it began', async (t) => {
  const { main, put, reload, summaryCalls } = await withTests(t, ['bash', 'jobs'])
  await reload({ summary: { maxInputChars: 3000 } })
  put('serve', '#!/bin/sh\nuntil [ -e go ]; do sleep 0.05; done\nexit 3\n')
  const work = Array.from({ length: 12 }, () => call('work', { result: 'Some output. '.repeat(30) }))
  await main.turn('Go', [bash('./serve', { run_in_background: true }), bash('exit 2'), ...work])
  put('go')
  await until(() => main.events('turn/end').length === 2, 'the job to wake the agent')
  assert.equal(quotesUnder(await preview(main), 'Last failing command')[0], './serve')
  const transcript = () => textOf(summaryCalls().at(-1).messages[0])
  assert.match(transcript(), /older entries left out[^]*Some output[^]*^JOB \(failed\): \.\/serve$/m)
  await reload({ summary: { maxInputChars: 30_000 } })
  await preview(main)
  assert.match(transcript(), /^TOOL bash \(running\): \.\/serve\nTOOL bash \(failed\): exit 2$/m)
})

test("a command that fails in the minimal preset's shell has failed", async (t) => {
  const { dsh, main, put } = await withTests(t, ['persistentBash'])
  // The terminal waits for a quiet moment by the clock.
  const ticking = setInterval(() => dsh.clock.advance(10), 10)
  t.after(() => clearInterval(ticking))
  await main.turn('Test', [call('bash', { command: './pytest a' })])
  put('fixed')
  await main.turn('Again', [call('bash', { command: './pytest b' }), call('bash', { command: 'exit 3' })])
  const brief = await preview(main)
  assert.match(verdicts(brief).join('\n'), /^Failed\..*\nPassed\./)
  assert.equal(quotesUnder(brief, 'Last failing command')[0], 'exit 3')
})

test('a turn that a crash cut off says so, and its call is not a failure', async (t) => {
  const { dsh, main, successorOf } = await startHandoffs(t, {}, { with: ['bash'] })
  main.prompt('Migrate', [bash('sleep 600 && ./migrate')])
  await main.waitFor('tool/call')
  await dsh.restart({ crash: true })
  await main.command('/handoff')
  const successor = await successorOf()
  const brief = briefOf(successor)
  assert.match(sectionsOf(brief).get('The last turn was cut off').lines[0], /"interrupted"/)
  assert.deepEqual(quotesUnder(brief, UNKNOWN), ['bash: sleep 600 && ./migrate'])
  assert.doesNotMatch(brief, /Last failing command/)
  await successor.turn('It never ran, leave it')
  assert.doesNotMatch(await preview(successor), /cut off|unknown/)
})

test('a command that the person stopped has an unknown outcome', async (t) => {
  const { dsh, main } = await startHandoffs(t, {}, { with: ['bash'] })
  main.prompt('Migrate', [bash('touch started; sleep 600')])
  await until(() => existsSync(join(dsh.workspace, 'started')), 'the command')
  main.cancel()
  await main.idle()
  const brief = await preview(main)
  assert.deepEqual(quotesUnder(brief, UNKNOWN), ['bash: touch started; sleep 600'])
  assert.ok(sectionsOf(brief).has('The last turn was stopped') && !brief.includes('Last failing command'))
})

test('a refusal is listed when the clock stepped back during its approval', async (t) => {
  const { dsh, main } = await startHandoffs(t)
  const stepBack = (_request, next) => (dsh.clock.advance(-60_000), next())
  dsh.ctx.on('approval/request', stepBack, { prepend: true })
  await main.turn('Go', [call('work', { ask: true })], { approvals: [{ answer: 'reject' }] })
  assert.ok(main.last('approval/decided').time < main.last('approval/asked').time)
  assert.deepEqual(quotesUnder(await preview(main), REFUSED), ['work: {"ask":true}'])
})

test('calls of one reply that share an id each have their own result', async (t) => {
  const { main } = await withTests(t, ['bash', 'files'])
  const calls = [bash('./pytest a'), write('made.js'), bash('./pytest b || true'), read('missing.js'), read('pytest')]
  await main.turn('Go', [{ tools: calls.map(({ tools: [tool] }) => ({ ...tool, id: 'same' })) }])
  const brief = await preview(main)
  assert.deepEqual(
    verdicts(brief).map((line) => line.split(' ')[0]),
    ['Failed.', 'No'],
  )
  assert.deepEqual(quotesUnder(brief, 'Files changed'), ['made.js'])
  assert.deepEqual(quotesUnder(brief, 'Files that the agent read most'), ['pytest'])
})

test('the files that were read most are counted along the chain', async (t) => {
  const { dsh, main, put, successorOf } = await withTests(t, ['files', 'bash'])
  const names = Array.from({ length: 14 }, (_, index) => `${index}.js`)
  for (const name of names) put(name, 'one')
  await main.turn('Look', [read('0.js'), read(join(dsh.workspace, '0.js')), read('./0.js'), ...names.map(read)])
  await main.command('/handoff')
  const successor = await successorOf()
  await successor.turn('Look again', [bash("sed -n '/o.e/p' 1.js | head -3")])
  const [paths] = quotesUnder(await preview(successor), 'Files that the agent read most')
  assert.deepEqual(paths.split('\n'), [...names.slice(5), '1.js', '0.js'])
})

test('paths from before a change of directory can be opened from where the successor starts', async (t) => {
  const { dsh, main, successorOf } = await startHandoffs(t, {}, { with: ['files', 'directory'] })
  mkdirSync(join(dsh.workspace, 'app'))
  await main.turn('Go', [write('a.js'), call('working_directory', { cd: 'app' }), write('a.js')])
  await main.command('/handoff')
  const successor = await successorOf()
  const [brief] = successor.notices()
  assert.deepEqual(quotesUnder(brief, 'Files changed'), [`${dsh.workspace}/a.js\na.js`])
  assert.ok(brief.includes(`start from "${dsh.workspace}/app"`))
  await successor.turn('Go back', [call('working_directory', { cd: '..' })])
  assert.deepEqual(quotesUnder(await preview(successor), 'Files changed'), ['a.js\napp/a.js'])
})

test("in a worktree the brief tells that worktree's state, and sets its files apart once it is removed", async (t) => {
  const { dsh, main } = await startHandoffs(t, {}, { with: ['files', 'worktrees'] })
  initRepository(dsh.workspace, { 'a.js': '' })
  await main.turn('Go', [write('b.js'), call('create_worktree', { name: 'trial' }), write('c.js')])
  const inside = await preview(main)
  assert.match(inside, /on branch "trial"/)
  assert.deepEqual(quotesUnder(inside, 'Files changed'), [`${dsh.workspace}/b.js\nc.js`])
  const worktree = dsh.ctx.workingDirectory.get(main.agent.session)
  rmSync(worktree, { recursive: true })
  const after = await preview(main)
  assert.match(after, /on branch "main"[^]*no longer there/)
  assert.deepEqual(quotesUnder(after, 'Files changed'), ['b.js', `${worktree}/c.js`.replace(`${dsh.workspace}/`, '')])
})

const OLD = 'Work that belongs to the old session'

test('a subagent and a job are listed with what they are for, for as long as they run', async (t) => {
  const { dsh, main, put, successorOf } = await withTests(t, ['bash', 'jobs', 'subagents'])
  const child = heldReply()
  dsh.llm.script('any', child.reply)
  const delegating = call('subagent', { description: 'Audit', prompt: 'Read every query', run_in_background: true })
  await main.turn('Go', [
    delegating,
    bash('./pytest slow', { run_in_background: true, description: 'Soak test' }),
    'Started',
  ])
  await child.asked
  await main.command('/handoff')
  const successor = await successorOf()
  const running = ['Audit — Read every query', './pytest slow — Soak test']
  for (const brief of [successor.notices()[0], await preview(successor)])
    assert.deepEqual(
      quotesUnder(brief, OLD).map((line, index) => line.slice(0, running[index].length)),
      running,
    )
  put('go')
  child.answer('Nothing found')
  await until(async () => quotesUnder(await preview(successor), OLD).length === 0, 'both to end')
})

test("a team's open tasks stay with the old session, and a reminder moves", async (t) => {
  const { main, successorOf } = await startHandoffs(t, {}, { with: ['teams', 'reminders'] })
  await main.turn('Go', [
    call('team_task_create', { subject: 'Index', description: 'Add the missing index' }),
    call('schedule_create', { prompt: 'Look at CI', title: 'CI', after_seconds: 3600 }),
  ])
  await main.command('/handoff')
  const [brief] = (await successorOf()).notices()
  assert.match(quotesUnder(brief, OLD).join(), /^\[pending.*\] Index — Add the missing index$/)
  assert.match(quotesUnder(brief, 'Reminders that move to you').join(), /^\[2026-.*\] CI — Look at CI$/)
})

test('a command that differs only in its workdir is another command', async (t) => {
  const { dsh, main, put, successorOf } = await withTests(t, ['bash'])
  for (const folder of ['api', 'web']) {
    mkdirSync(join(dsh.workspace, folder))
    put(`${folder}/pytest`, '#!/bin/sh\n[ -e fixed ]\n')
  }
  put('web/fixed')
  put('web/notes.md')
  const inBoth = (command) => ['api', join(dsh.workspace, 'web')].map((workdir) => bash(command, { workdir }))
  const viewing = bash('cat notes.md', { workdir: 'web' })
  await main.turn('Test', [...inBoth('./pytest'), ...inBoth('cp fixed copy'), viewing])
  await main.command('/handoff')
  const successor = await successorOf()
  const sections = sectionsOf(briefOf(successor))
  const places = ({ lines }) => lines.flatMap((line) => /^(?:In the folder.*|Passed\.|Failed\.)/.exec(line) ?? [])
  assert.deepEqual(places(sections.get(RUNS)), ['Failed.', 'In the folder "api":', 'Passed.', 'In the folder "web":'])
  assert.deepEqual(places(sections.get('Last failing command')), ['In the folder "api":'])
  assert.deepEqual(sections.get('Files that the agent read most').quotes, ['web/notes.md'])

  put('api/fixed')
  await successor.turn('Again', [bash('cd api && ./pytest', { workdir: '.' })])
  assert.deepEqual(verdicts(await preview(successor)), ['Passed. Files may have changed since.', 'Passed.'])
})

test('a test that a script may have skipped has no verdict', async (t) => {
  const { main } = await withTests(t, ['bash'])
  await main.turn('Test', [bash('./pytest'), bash('test -d . || ./pytest')])
  assert.deepEqual(verdicts(await preview(main)), [NO_VERDICT])
  await main.turn('Again', [bash('(exit 3) && ./pytest')])
  assert.match(verdicts(await preview(main)).join(), /^No verdict\. The script's exit code was 3,/)
})

for (const [way, end] of [
  ['the turn is stopped', ({ main }) => (main.cancel(), main.idle())],
  ['dsh crashes', ({ dsh }) => dsh.restart({ crash: true })],
]) {
  test(`a call whose approval is still unanswered when ${way} never ran`, async (t) => {
    const bench = await withTests(t, ['bash', 'permissions'])
    const { dsh, main } = bench
    dsh.ctx.on('approval/request', () => new Promise(() => {}), { prepend: true })
    main.prompt('Publish', [bash('./publish', { sandbox_permissions: 'danger-full-access', justification: 'Network' })])
    await main.waitFor('approval/asked')
    await end(bench)
    const brief = await preview(main)
    assert.deepEqual(quotesUnder(brief, 'Calls that never ran'), ['bash: ./publish'])
    assert.doesNotMatch(brief, /Last failing command|outcome is unknown|user refused/)
  })
}
