import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import * as fc from 'fast-check'
import { loadRedactor } from '../../src/summary/secrets.ts'
import { alphanumeric, deepseekKey, githubToken, hex } from '../support/fake-secrets.js'

const redact = await loadRedactor(true)
const GONE = '[secret removed]'
const VALUE = alphanumeric(24)
const UUID = '550e8400-e29b-41d4-a716-446655440000'
const pem = (edge) => `-----${edge} RSA PRIVATE ${'KEY'}-----`
const PEM_BODY = ['a', 'b', 'c'].map((seed) => `MII${alphanumeric(61, seed)}`)

/** `§` marks where the secret stands. */
const SECRETS = [
  ['my key is §, keep it safe', deepseekKey()],
  ['密钥是§请保管好', deepseekKey()],
  ['{"key":"§"}', deepseekKey().toUpperCase()],
  ['use §', ['sk', 'proj', alphanumeric(48)].join('-')],
  ['use §', ['sk', 'or', 'v1', hex(64)].join('-')],
  ['push with § please', githubToken()],
  ['curl -H "Authorization: Bearer §" localhost', VALUE],
  ['send bearer §.', hex(40)],
  ['Bearer §', 'abcdefghijklmnopqrstuvwxyz'],
  ['Authorization: Basic §', btoa('admin:open sesame')],
  ['cookie §;', [btoa('{"alg":"HS256"}'), btoa('{"sub":"12345"}'), alphanumeric(43)].join('.').replaceAll('=', '')],
  ['API_KEY=§', 'swordfish'],
  ['export MY_SERVICE_API_KEY="§"', 'swordfish'],
  ['API_KEY = §', VALUE],
  ['DB_PASSWORD=§\nDB_PORT=5432', 'p@ss(w0rd)!'],
  ['DB_PASS=§', 'hunter.two'],
  ["PASSWORD='§'", '$up3r secret'],
  ['STRIPE_KEY=§', VALUE],
  ['SESSION_SECRET=§', `/${alphanumeric(19)}/${alphanumeric(19, 'more')}`],
  ['API_KEY=§', UUID],
  ['API_KEY=§', alphanumeric(50).repeat(40)],
  ['{ "apiKey": "§", "model": "chat" }', 'swordfish'],
  [String.raw`{"content":"{\"client_secret\": \"§\"}"}`, VALUE],
  ['token:    §', hex(40)],
  ['apiKey := `§`', VALUE],
  ["'password' => '§'", 'correct horse'],
  ['/v1/items?token=$T&api_key=§&page=2', VALUE],
  ['login --password § --verbose', 'hunter2'],
  ['the password is §.', 'hunter2'],
  ['数据库密码是§，别写进代码', '135790'],
  ['密码：“§”', 'open sesame'],
  ['key:\n§\nthanks', [pem('BEGIN'), ...PEM_BODY, pem('END')].join('\n')],
  ['{"private":"§"}', [pem('BEGIN'), ...PEM_BODY, pem('END')].join(String.raw`\n`)],
  ['§', [pem('BEGIN'), ...PEM_BODY].join('\n')],
]

const HARMLESS = [
  `revert ${hex(40)} and ${hex(7)}; the image is sha256:${hex(64)}`,
  `session-${UUID}, request ${UUID}`,
  'Use Bearer authentication/authorization, or a bearer token-based-authentication-scheme.',
  'Authorization: Bearer $TOKEN, or Authorization: Bearer <your token>',
  'task-0123456789abcdef0123456789abcdef and sk-learn-compatible-estimators-v2',
  'const API_KEY = process.env.API_KEY',
  'API_KEY = os.environ["API_KEY"]',
  'const TOKEN = getToken2(user)',
  'SECRET=config.oauth2.secret',
  'password = bcrypt.hash(input, 12)',
  'if (TOKEN === expected1234) return',
  'password: string; token: Uint8Array<ArrayBuffer>; secret?: Buffer',
  "{ token: 'identifier', cache_key: 'user_profile_v2' }",
  'CACHE_KEY=user_profile MAX_TOKEN=4096 USE_SECRET=true max_tokens=100000',
  'API_KEY=$API_KEY API_KEY=${KEY} API_KEY=<key> API_KEY=your_key_here API_KEY=xxxx API_KEY=****',
  'API_KEY=\nPORT_NUMBER=8080',
  'PRIVATE_KEY=./keys/dev1.pem PRIVATE_KEY=/etc/ssl/key1 secret: src/v2/secrets.ts',
  'Unexpected token: ILLEGAL at src/auth/token.ts:120:14',
  'The token is expired, the password is wrong, and the secret is: keep it simple.',
  '密码是必填项，密钥：见文档。',
  `The file starts with ${pem('BEGIN')} and so on`,
]

describe('a secret is replaced, and the text around it stays', () => {
  for (const [index, [frame, secret]] of SECRETS.entries()) {
    test(`${index + 1}: ${JSON.stringify(frame)}`, async () => {
      const cleaned = await redact(frame.replace('§', () => secret))
      assert.equal(cleaned, frame.replace('§', GONE))
      assert.equal(await redact(cleaned), cleaned, 'the next handoff must leave it as it is')
    })
  }
})

describe('code, prose, hashes, ids and paths stay', () => {
  for (const text of HARMLESS) test(JSON.stringify(text), async () => assert.equal(await redact(text), text))
})

test('a password in an address is removed', async () => {
  for (const scheme of ['https', 'postgres', 'mongodb']) {
    const cleaned = await redact(`connect to ${scheme}://admin:${VALUE}@db.example.com/app now`)
    assert.match(cleaned, /^connect to .*\[secret removed\].* now$/)
    assert.ok(!cleaned.includes(VALUE))
  }
})

test('a secretlint-disable comment in the text hides nothing', async () => {
  for (const comment of ['// secretlint-disable\n', '<!-- secretlint-disable-next-line -->\n']) {
    assert.equal(await redact(comment + githubToken()), comment + GONE)
  }
})

test('a key is found wherever it stands in any text', async () => {
  const around = fc.string({ unit: 'grapheme', maxLength: 40 })
  const key = fc.constantFrom(deepseekKey(), githubToken())
  const property = fc.asyncProperty(around, key, around, async (before, secret, after) => {
    const cleaned = await redact(`${before} ${secret} ${after}`)
    assert.ok(!cleaned.includes(secret.slice(4, 20)) && cleaned.isWellFormed())
  })
  await fc.assert(property, { seed: 3, numRuns: 200 })
})

// A search that restarts at every repeat would need many minutes for each of these.
test('a long paste that repeats the start of a secret is searched to its end', async () => {
  for (const start of ['eyJ-', 'sk-', 'Bearer ', 'token=$', 'token=a1', `${pem('BEGIN')}\n`, '\\']) {
    const cleaned = await redact(`${start.repeat(1_000_000 / start.length)}\n. ${deepseekKey()}`)
    assert.ok(cleaned.endsWith(`. ${GONE}`), start)
  }
})

test('every key of a long log is found, wherever the log is split for searching', async () => {
  const log = (key) => Array.from({ length: 5000 }, (_, line) => `${line} ${key}`).join('\n')
  assert.ok((await redact(log(githubToken()))) === log(GONE))
})

test('with redaction off, the text is left alone', async () => {
  assert.equal(await (await loadRedactor(false))(deepseekKey()), deepseekKey())
})
