import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { test } from 'node:test'

const source = new URL('../../src/shared/language.ts', import.meta.url)

/** A process takes its locale at start, so each case needs its own. */
function languagesUnder(env) {
  const code = `import { languageOf } from ${JSON.stringify(source)}
    process.stdout.write(['auto', 'en-US', 'zh-CN'].map(languageOf).join())`
  return execFileSync(process.execPath, ['--input-type=module', '--eval', code], { env, encoding: 'utf8' })
}

test('auto is Chinese under a Chinese process locale and English under any other, and a written locale wins', () => {
  assert.equal(languagesUnder({ LANG: 'zh_CN.UTF-8' }), 'zh,en,zh')
  assert.equal(languagesUnder({ LANG: 'en_US.UTF-8', LC_ALL: 'zh_TW.UTF-8' }), 'zh,en,zh')
  assert.equal(languagesUnder({ LANG: 'de_DE.UTF-8' }), 'en,en,zh')
  assert.equal(languagesUnder({ LANG: 'C' }), 'en,en,zh')
})
