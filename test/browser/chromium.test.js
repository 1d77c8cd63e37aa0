import assert from 'node:assert/strict'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { after, test } from 'node:test'
import { findChromium } from '../rig/chromium.ts'

const folder = mkdtempSync(join(tmpdir(), 'dsh-pacer-chromium-'))
after(() => rmSync(folder, { recursive: true }))

test('Chromium comes from CHROMIUM_PATH, or else from PATH', async () => {
  const [listed, chosen] = ['chromium-browser', 'my-browser'].map((name) => join(folder, name))
  for (const path of [listed, chosen]) writeFileSync(path, '')
  const PATH = [join(folder, 'empty'), folder].join(delimiter)
  assert.equal(await findChromium({ PATH }), listed)
  assert.equal(await findChromium({ PATH, CHROMIUM_PATH: chosen }), chosen)
})

test('without Chromium or a way to install it, the error says what to do', async () => {
  await assert.rejects(findChromium({ PATH: join(folder, 'empty') }), /apt-get install .*chromium.*CHROMIUM_PATH/)
  await assert.rejects(findChromium({ CHROMIUM_PATH: join(folder, 'typo') }), /typo", and there is no such file/)
})
