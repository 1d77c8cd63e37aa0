// The patches that docs/notify.md offers, run against stand-in programs and a server on loopback.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { delimiter, join } from 'node:path'
import { text as readText } from 'node:stream/consumers'
import { test } from 'node:test'
import { parse } from 'yaml'
import { startServices } from '../support/services.js'

const page = readFileSync(new URL('../../docs/notify.md', import.meta.url), 'utf8')
const [linux, mac, phone, webhook] = [...page.matchAll(/```yaml\n([^`]+)```/g)].map(([, patch]) => patch)
const TITLE = '@-fix "it" $(id) 发布'
const TEXT = 'This is a test from dsh-pacer.'

test('each documented command delivers the title and the text as they are', async (t) => {
  const requests = []
  const server = createServer(async (request, response) => {
    requests.push([request.url, await readText(request)])
    response.end()
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  t.after(() => server.close())

  const dsh = await startServices(t, { with: ['bash', 'web'] })
  const { workspace } = await dsh.api('workspace', 'create', { path: dsh.workspace })
  await dsh.api('sessions', 'create', { sessionId: 'main', workspaceId: workspace.workspaceId })
  const main = await dsh.session()
  await dsh.api('sessions', 'rename', { sessionId: 'main', title: TITLE })

  for (const name of ['notify-send', 'osascript'])
    writeFileSync(join(dsh.root, name), '#!/bin/sh\nprintf "%s\\n" "$@" > "$0.args"\n', { mode: 0o755 })
  const argsOf = (name) =>
    readFileSync(join(dsh.root, `${name}.args`), 'utf8')
      .trimEnd()
      .split('\n')
  t.mock.property(process, 'env', {
    ...process.env,
    PATH: dsh.root + delimiter + process.env.PATH,
    no_proxy: '127.0.0.1',
  })

  for (const patch of [linux, mac, phone, webhook]) {
    await dsh.load(parse(patch.replaceAll(/https:\/\/[^/]+/g, `http://127.0.0.1:${server.address().port}`))[0].config)
    assert.match((await main.command('/pacer notify')).text, /^Sent a test/)
  }
  assert.deepEqual(argsOf('notify-send'), ['--', TITLE, TEXT])
  assert.deepEqual(argsOf('osascript').slice(-4), ['end run', '--', TEXT, TITLE])
  assert.deepEqual(requests, [
    ['/YOUR-TOPIC', `${TITLE}: ${TEXT}`],
    ['/hook', `${JSON.stringify({ event: 'test', sessionId: 'main', title: TITLE, text: TEXT })}\n`],
  ])
})
