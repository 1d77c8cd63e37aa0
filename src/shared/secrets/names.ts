/** What a name such as `DB_PASSWORD_STAGING` or `maxToken` says about its value. */

/** `key` labels much else, so its value must look like a key. `token` also labels the words of a lexer. */
export type SecretKind = 'password' | 'credential' | 'token' | 'key'

export interface SecretName {
  kind: SecretKind
  /** The other words of the name suggest that it may be a setting about the secret, or the secret's own name. */
  doubtful: boolean
}

/** Every name of a secret holds one of these. */
export const KEYWORDS = [
  'pass|pwd|secret|token|key|auth|credential',
  ...['psk', 'sk', 'ak', 'pw', 'pat'].map((word) => `${word}(?<![a-z]${word})(?![a-z])`),
].join('|')
export const CHINESE_PASSWORD = '密码|密碼|口令'
export const CHINESE_CREDENTIAL = '密钥|秘钥|密鑰|令牌|授权码'

const wordEnding = (endings: string): RegExp => new RegExp(`(?:${endings})(?= |$)`)

/** Each is looked for in the name's words, in lower case. The first that is found decides. */
const KINDS: [SecretKind, RegExp][] = [
  [
    'password',
    wordEnding(
      String.raw`pass(?:word|wd|phrase|code)|pwd|\b(?:db|ssh|store|key|require)?pass|\bpw|\bpsk|${CHINESE_PASSWORD}`,
    ),
  ],
  [
    'credential',
    wordEnding(`(?:api|access|secret|private|auth|signing|encryption|master) ?keys?|secret|${CHINESE_CREDENTIAL}`),
  ],
  ['token', wordEnding('token')],
  ['key', wordEnding(String.raw`\b(?:(?:app|account)?key|auth|authorization|credentials?|sk|ak|pat)`)],
]

const oneOf = (words: string): RegExp => new RegExp(`\\b(?:${words.replaceAll(/\s+/g, '|')})\\b`)

/** Before the label, these make it a count, a switch or the name of a stored secret. */
const NOT_SECRET_BEFORE =
  oneOf(`max min num total is has use show eos bos pad unk page cache primary foreign sort partition
  idempotency first second render forgot existing pull`)
const PUBLIC = oneOf('public publishable')
/** After the label, these make it a fact about the secret. */
const NOT_SECRET_AFTER = oneOf(`files? path dir url uri endpoint names? ids? arn ref type kind field column label hint
  placeholder text title message msg error prompt header prefix env var param input regex pattern policy rules? format
  length len size min max count limit budget usage cost rate ttl timeout expiry expires expiration lifetime age at time
  date version algorithm alg encoder encoding method mode provider enabled required user username host port fingerprint`)
/** After the label, these only say which one it is. */
const WHICH_ONE =
  /^(?: (?:prod|production|dev|development|test|stage|staging|qa|uat|live|local|base|old|new|root|admin))*$/

function wordsOf(name: string): string {
  const spaced = name.replaceAll(/([a-z])([A-Z])|([A-Z])([A-Z][a-z])/g, '$1$3 $2$4')
  return spaced
    .replaceAll(/[\d_ -]+/g, ' ')
    .trim()
    .toLowerCase()
}

/** Undefined when the name is not that of a secret. */
export function secretName(name: string): SecretName | undefined {
  const words = wordsOf(name)
  for (const [kind, pattern] of KINDS) {
    const found = pattern.exec(words)
    if (!found) continue
    const [before, after] = [words.slice(0, found.index), words.slice(found.index + found[0].length)]
    const hasOtherSenses = kind === 'key' || kind === 'token' || found[0] === 'pass'
    // `CACHE_KEY` is no secret, but `CACHE_PASSWORD` and `PAGE_ACCESS_TOKEN` may well be.
    const isOtherSense = hasOtherSenses && NOT_SECRET_BEFORE.test(before.trim().split(' ').at(-1) ?? '')
    const isPublic = PUBLIC.test(before) && /key|token/.test(found[0])
    if (isOtherSense || isPublic || NOT_SECRET_AFTER.test(after)) return undefined
    return { kind, doubtful: NOT_SECRET_BEFORE.test(before) || !WHICH_ONE.test(after) }
  }
  return undefined
}
