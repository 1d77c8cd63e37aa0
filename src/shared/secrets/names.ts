/** What a name such as `DB_PASSWORD_STAGING` or `maxToken` says about its value. */

export interface SecretName {
  text: string
  /** A `key` may be much else, as may a token, so its value has to look like a secret. */
  kind: 'password' | 'credential' | 'key'
  /** It ends like a secret's name. Any other may be that of a setting about the secret. */
  isFirm: boolean
}

const asWord = (word: string): string => `${word}(?<![a-z]${word})(?![a-z])`

/** Every name of a secret holds one of these patterns. */
export const KEYWORDS = [
  ...'pass pwd secret token key auth credential'.split(' '),
  ...'psk sk ak pw pat rootpw bindpw'.split(' ').map(asWord),
]
export const CHINESE_NAMES = '密码 密碼 口令 密钥 秘钥 密鑰 令牌 授权码'.split(' ')

/** Each is looked for in the name's words, in lower case. The first that is found decides. */
const KINDS: [SecretName['kind'], RegExp][] = [
  [
    'password',
    /(?:pass(?:word|wd|phrase|code)|pwd|\b(?:db|ssh|store|key|require)?pass|\b(?:root|bind)?pw|\bpsk|masterauth|密[码碼]|口令)(?= |$)/,
  ],
  [
    'credential',
    /(?:(?:api|access|secret|private|auth|signing|encryption|master) ?keys?|secret|[密秘][钥鑰]|令牌|授权码)(?= |$)/,
  ],
  ['key', /(?:token|key|\b(?:auth(?! token)|authorization|credentials?|sk|ak|pat))(?= |$)/],
]

/** These make it a count, a switch, a key that is no secret, or the name of a stored secret. */
const OTHER_SENSE = /\b(?:max|is|has|use|show|pad|page|cache|primary|idempotency|first|second|forgot|existing|pull) $/
const FACT_ABOUT_IT = /\b(?:public|publishable|ids?|names?|user(?:name)?|fingerprint|hash\w*|ref|version|type|field)\b/
/** After the label, these only say which one it is. */
const WHICH_ONE = /^(?: (?:prod|production|dev|test|stage|staging|live|local|base|old|new|root|admin))*$/

/** Undefined when the name is not that of a secret. */
export function secretName(name: string): SecretName | undefined {
  const spaced = name.replaceAll(/([a-z])([A-Z])|([A-Z])([A-Z][a-z])/g, '$1$3 $2$4')
  const words = spaced
    .replaceAll(/[\d_ -]+/g, ' ')
    .trim()
    .toLowerCase()
  for (const [kind, pattern] of KINDS) {
    const found = pattern.exec(words)
    if (!found) continue
    const [before, after] = [words.slice(0, found.index), words.slice(found.index + found[0].length)]
    // `CACHE_KEY` is no secret, but `CACHE_PASSWORD` may well be.
    const hasOtherSense = OTHER_SENSE.test(before)
    if (FACT_ABOUT_IT.test(after) || (kind === 'key' && (hasOtherSense || before.includes('publi')))) return undefined
    return { text: name, kind, isFirm: !hasOtherSense && WHICH_ONE.test(after) }
  }
  return undefined
}
