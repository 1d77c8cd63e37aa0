/** What a value looks like: a secret, or something that only stands where one could. Callers bound its length. */

export type Range = readonly [start: number, end: number]

/** Finds secrets in a text of bounded length. It gives undefined after work that found none, so that it can be paused there. */
export type Finder = (text: string) => Iterable<Range | undefined>

const anyOf =
  (...patterns: RegExp[]) =>
  (value: string): boolean =>
    patterns.some((pattern) => pattern.test(value))

/** `$NAME`, `${name}`, `$(command)`, `$env:NAME`, `%NAME%`, `#{name}` and the `%s` of a format string. */
const isVariable = anyOf(
  /^\$(?:[{(]|env:|\w+->|(?:[A-Z_][A-Z\d_]*|[a-z_][A-Za-z_]*\d?|(?:[A-Z][a-z]+)+|\d)(?:$|[/:[\s"']))/,
  /^(?:%\w+%|%\(\w+\)s|(?:%[a-z]\W?)+|[#%]\{.*|@[a-z_]+|:[a-z_]+)$/,
)

/** `<key>`, `{{ key }}`, `****`, `sk-xxxx`, `your_key_here`, and our own marker. */
const isPlaceholder = anyOf(
  /^(?:<[\w .|-]*(?:>|$)|\[[A-Za-z _.-]*(?:\]|$)|\([A-Za-z _.-]*(?:\)|$)|\{[{%\s]|\{[A-Za-z_.]*(?:![rs])?(?:\}|$)|[[{(]["'[{(])/,
  /\*{3}|\.{3}|…|•{3}|(?:^|[_-])x{4,}$|^x+$/i,
  /^(?:your(?:[_ -][\w -]*|[a-z]*)|[a-z_-]+[_-]here|(?:change|replace)[_-]?(?:me|this)|redacted|placeholder|todo)$/i,
  /^(?:true|false|null|nil|none|undefined|credentials|empty|unset|enabled|disabled|required|optional|hidden)$/i,
)

/** Base64 may start with a slash too, but has long runs of mixed letters and digits. */
const isPath = (value: string): boolean =>
  /^(?:(?:\.{1,2}|~|[A-Za-z]:|[a-z]{2,10}:\/)\/|[A-Za-z]:\\|(?:[\w.-]+\/)+[\w-]*\.[a-z]\w{0,4}$)/.test(value) ||
  /^\/(?:Users|home|root|tmp|var|run|private|etc|opt|usr|mnt)\//.test(value) ||
  /^[\w.-]+\.(?:pem|key|json|ya?ml|txt|env|p12|jks|[jt]sx?|py|go|html|vue|md)(?::\d+)*$/.test(value) ||
  (/^\/[\w.@ /-]+$/.test(value) && !value.split('/').some((part) => part.length >= 12 && isRandom(part)))

/** How a secret is encoded, how long it is, what type it has or what a form demands of it; or a package's version. */
const isTerm = anyOf(
  /^(?:hmac-?)?(?:(?:base|sha|md|aes|rsa|utf|sm|ed|[hre]s|oauth|argon|pbkdf|u?int|uuid_?v?)-?\d{1,5}|[bs]crypt)[a-z-]*$/i,
  /^\d+(?:-\d+)?-?(?:bit|byte|char|digit)[a-z-]*$|^\d{1,2}[-~]\d{1,3}$|^\d{4}-\d\d-\d\d(?:T[\d:.Z+-]*)?$/i,
  /^[a-z_]+(?::[\w,.]+)?(?:\|[a-z_]+(?::[^|]+)?)+$|^(?:min|max|size|between):\d[\d,]*$/,
  /^scram-sha-\d+$|^[a-z\d]{2,10}-(?:protected|based|encoded|encrypted|only)$|^(?:string|text|boolean|number)$/i,
  /^[v^~]?\d{1,3}\.\d{1,3}\.\d{1,3}(?:-(?:alpha|beta|rc)[.\d]*)?$/,
  /^(?:var)?char\(\d|^\/?\^.*(?:\$\/?[a-z]?$|\(\?=)/i,
)

const LABEL_WORD = /pass|pwd|secret|token|key/i
/** `API_KEY`, `args.password`, `Password is required`, a selector, an `autocomplete` value, or the label again. */
const isNameOrPhrase = anyOf(
  /^(?:[A-Z_]+|[A-Za-z_]+(?:[ .][A-Za-z_]+)+[.!?:]? ?|[#.][a-z_-]+|\w+\[[\w="'-]+\]|(?:[Pp]assword|[Ss]ecret|[Tt]oken):? ?)$/,
  /^(?:api_?key|(?:new|old|current|confirm|reset|forgot|access|refresh)[_-]?(?:password|token))$/i,
  /^[\w.]*(?:Private|Public)Key$|^\D*\b(?:pass(?:word)?|token|key)\b\D* \D*$/,
)
const isSentence = (value: string): boolean =>
  /^\D+ \D+\?$/.test(value) ||
  (/^\S+(?: \S+){2}/.test(value) &&
    /\b(?:must|should|please|enter|invalid|required|cannot|at least|too short)\b/i.test(value))

/** Password fields take no input method, so text in these scripts is a label or a remark. */
const EAST_ASIAN = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]/u

/** It speaks of a secret, or stands in for one. */
export function isMention(value: string): boolean {
  if (isVariable(value) || isPlaceholder(value) || isPath(value) || isTerm(value) || isSentence(value)) return true
  return EAST_ASIAN.test(value) || (LABEL_WORD.test(value) && isNameOrPhrase(value))
}

/** A call, an index, a member or a generic type. */
export const isCode = anyOf(
  /^[!&*]?[A-Za-z_](?:[A-Za-z_.?:]|->|\d{1,3}(?:(?![A-Za-z\d])|(?=[A-Z][a-z]{3}))){0,60}(?:[([](?:$|[A-Za-z_$&*{[(]|[\d:-]{0,6}(?:[)\],]|$))|<[A-Za-z])/,
  /^[!&*]?[A-Za-z_]+\d{0,2}(?:(?:\??\.|->|::)[A-Za-z_]+\d{0,2})+!?$/,
  /^[a-z_]\w*(?:\.\w+)+\(/,
)

/** A name of several words, such as `newPassword2` or `hashed_pw`. */
export const isCompoundName = (value: string): boolean => /^_?[a-z]+(?:[A-Z][a-z]+|_[a-z]+)+_?\d{0,2}$/.test(value)

/** Words in lower case, such as `app_v2_session` or `csrftoken2`: what programs call a cookie, a column or an entry. */
export const isIdentifier = (value: string): boolean =>
  /^[a-z]+(?:[_.:-](?:[a-z]+|v\d))+\d?$|^[a-z]+(?:token|key)\d?$/.test(value)

/** An amount, such as `4096`, `128k`, `1e6` or `30min`. */
export const isQuantity = (value: string): boolean =>
  /^(?:\d{1,7}|\d{1,3}(?:[,_]\d{3})+|\d{1,6}(?:\.\d+)?(?:[kmgb]i?b?|ms|[shd]|min|days?|e\d+))$/i.test(value)

/** Letters of both cases and digits follow each other as they do in no word or name. */
export function isRandom(value: string): boolean {
  const inWords = value.match(/[A-Z][a-z]{3,}/g)?.join('').length ?? 0
  if (inWords > value.length * 0.7) return false
  const changes = value.match(/\d(?=[A-Za-z])|[a-z](?=[A-Z](?![a-z]{2}))|[A-Z]{2}(?=[a-z])/g)?.length ?? 0
  return changes >= Math.max(2, value.length / 16)
}

/** Too long and too mixed for a word or a name, and not a commit's hash. */
export const isOpaque = (value: string): boolean =>
  /[A-Za-z\d]{20}/.test(value) && isRandom(value) && !/^[\da-f]{40}$/.test(value)

/** Letters with digits, or with a sign that no name holds, as a password policy demands. */
export const isMixed = (value: string): boolean => /[A-Za-z]/.test(value) && /\d|[@#$%^&*!+]/.test(value)

const EMAIL = /^[\w.+-]+@[a-z][a-z\d-]*(?:\.[a-z]{2,})+$/

/** It is made up as people make up passwords, and as they write nothing else. */
export function isStrongPassword(value: string): boolean {
  const isStrong = /\d/.test(value) && (/^[A-Z][a-z]+\d{3,}$|[@#$%^&*!]/.test(value) || isRandom(value))
  return value.length >= 8 && !/\s/.test(value) && isMixed(value) && isStrong && !EMAIL.test(value)
}
