import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import * as fc from 'fast-check'
import { loadRedactor } from '../../src/summary/secrets/redactor.ts'
import { alphanumeric, deepseekKey, githubToken, hex } from '../support/fake-secrets.js'

/** A redactor remembers what it has found, so each text gets a new one. */
const redact = async (text) => (await loadRedactor(true))(text)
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
  // Addresses and connection strings keep their host and database.
  ['DATABASE_URL=postgresql://app:§@db.example.com:5432/app', 'swordfish'],
  ['mongodb+srv://app:§@db.example.com/app', VALUE],
  ['git clone https://oauth2:§@git.example.com/a/b.git', VALUE],
  ['http://admin:§@localhost:8080/', 'p@ss123'],
  ['REDIS_URL=redis://:§@cache:6379/0', VALUE],
  ['postgresql+asyncpg://app:§@db/app', VALUE],
  ['SENTRY_DSN=https://§@errors.example.com/1', hex(32)],
  ['root:§@tcp(db:3306)/app', 'hunter2'],
  ['Server=db;User Id=sa;Password=§;Encrypt=true', 'swordfish'],
  ['Server=db;Uid=sa;Pwd=§;', 'hunter2'],
  ['jdbc:mysql://db/app?user=root&password=§&ssl=true', 'swordfish'],
  ['AccountName=a;AccountKey=§;EndpointSuffix=example.com', `${alphanumeric(80)}==`],
  // Command lines.
  ['curl -s \\\n  -u admin:§ localhost', 'swordfish'],
  ['curl --user "admin:§" localhost', VALUE],
  ['curl -H "Authorization: §" localhost', VALUE],
  ['curl -H "Cookie: §" localhost', `theme=dark; sid=${hex(32)}`],
  ['curl "localhost/v1?key=§"', VALUE],
  ['mysql -uroot -p§ app', 'swordfish'],
  ['sshpass -p § ssh db', 'hunter2'],
  ["docker login -u me -p '§'", VALUE],
  ['redis-cli -h cache -a §', VALUE],
  ["CREATE USER app WITH PASSWORD '§';", 'swordfish'],
  ["CREATE USER app IDENTIFIED BY '§';", 'swordfish'],
  // Files of settings, and code.
  ['datasource:\n  password: §\n  username: app', 'swordfish'],
  ['  POSTGRES_PASSWORD: §\r\n', 'swordfish'],
  ['spring.datasource.password=§', 'swordfish'],
  ['<password>§</password>', 'swordfish'],
  ['{ "pwd": "§" }', 'hunter2'],
  ['{ "auth": "§" }', btoa('admin:open sesame 1')],
  ['AWS_SECRET_ACCESS_KEY=§', alphanumeric(40)],
  ['SECRET_KEY_BASE=§', hex(64)],
  ['API_KEY_PROD=§', VALUE],
  ['API_KEY_2=§', VALUE],
  ['API_KEYS=§', `${VALUE},${VALUE}`],
  ['JWT_SECRET=§', 'my-secret-key'],
  ['DB_PASSWORD=§', '12345'],
  ['appKey: §', hex(32)],
  ['ENV API_KEY §', VALUE],
  ['os.environ["API_KEY"] = "§"', VALUE],
  ['const apiKey: string = "§"', VALUE],
  // Chat.
  ['my key is §', VALUE],
  ['我的 key：§', VALUE],
  ['API key:\n§', VALUE],
  ['**API key**: §', VALUE],
  ['**Password:** §', 'hunter2'],
  ['the password is §', 'Sw@rdfish'],
  ['账号 root 密码 §', 'hunter2'],
  ['把密码改成§吧', 'hunter2'],
  ['use §', ['AI', 'za', alphanumeric(35)].join('')],
  ['use §', ['AK', 'IA', hex(16).toUpperCase()].join('')],
  ['use §', ['hf', alphanumeric(34)].join('_')],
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
  'errors = { password: "Password is required" }, labels = { password: "Password", secret: "Secret" }',
  "{ password: '请输入密码' }，密码：“至少八位，含数字”",
  'print("Enter password: ", end=""); input("Password: ") + rest("of it")',
  "log.info('password: ' + masked + ' ok')",
  'Keep the API key: `DEEPSEEK_API_KEY`. Never log the password: `req.body.password`',
  'const RESET_PASSWORD = "RESET_PASSWORD"; API_KEY=api_key PASSWORD=args.password',
  'password: `bcrypt`; the password is sha256-hashed; the token is 32-bytes long; token: base64url',
  '密码为sha256加密，token 是 base64url 编码的',
  'Authorization: Bearer YOUR_API_KEY, Authorization: Basic credentials, Bearer oauth2-tokens',
  'interface User {\n  password: string\n}\nsave({\n  password: hashed\n})\nself.password=password',
  'postgres://app:${DB_PASSWORD}@db/app redis://:<password>@cache ssh://git@host:22/a.git',
  'http://localhost:3000/@vite/client http://localhost:3000?to=me@example.com',
  'docker run -u 1000:1000 -p 8080:80 app; mysql -u root -p app; mysql -P3306; mkdir -p build/v2',
  'curl -u "$USER:$TOKEN" localhost',
  `cache key: ${hex(40)}, key=${UUID}, key: 'Enter', PWD=/home/app2, pass: 100000, MAX_TOKENS=100000`,
  'the token AbstractAuthenticationProcessingFilter, key: getDefaultConfigurationValueForUser',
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

test('a secret that was found once is removed where it is repeated with no label, unless it is a plain word', async () => {
  const once = await loadRedactor(true)
  assert.equal(await once('Try hunter2024. DB_PASSWORD=hunter2024'), `Try ${GONE}. DB_PASSWORD=${GONE}`)
  await once('PGPASSWORD=postgres')
  assert.equal(
    await once('我用`hunter2024`连了 postgres，不是hunter20245'),
    `我用\`${GONE}\`连了 postgres，不是hunter20245`,
  )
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
  const labels = ['Bearer ', 'token=$', 'token=a1', 'password: a ', 'curl ', 'mysql ', 'Cookie: ', '://a:']
  for (const start of ['eyJ-', 'sk-', `${pem('BEGIN')}\n`, '\\', ...labels]) {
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
