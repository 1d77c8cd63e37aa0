/** What the text after a label such as `password:` looks like. Callers bound its length. */

export type Range = readonly [start: number, end: number]

/** A variable, a placeholder, our own marker, a path, an address, or a setting such as `true`. */
const STAND_INS = [
  /^(?:\$(?:[{(]|[A-Z_]|[a-z_]+$)|[<[{(]|%\w+%?$|\*{3}|\.{3}|(?:[xX]+|[Yy]our[\w-]*|YOUR\w*)$)/,
  /^(?:(?:\.{1,2}|~|\/[a-z]+|[A-Z]:|https?:\/)\/|(?:[\w.-]+\/)+[\w-]*\.\w{1,5}$)/,
  /^(?:true|false|null|nil|none|undefined|credentials)$/i,
]
/** How a secret is encoded, or how long it is: `sha256-hashed`, `32-bytes`. */
const TERM =
  /^(?:(?:base|sha|md|aes|rsa|utf|[hre]s|oauth|argon|pbkdf)-?\d{1,4}|[bs]crypt|\d+-?(?:bit|byte|char))[a-z-]*$/i
const LABEL = /pass|pwd|secret|token|key/i
/** `API_KEY`, `args.password`, `Password is required`, or the label again. */
const NAME_OR_PHRASE = /^(?:[A-Z_]+|[A-Za-z_]+(?:[ .][A-Za-z_]+)+[.!]?|[Pp]assword|[Ss]ecret|[Tt]oken|api_?[Kk]ey)$/

/** It speaks of a secret, or stands in for one. */
export function isMention(value: string): boolean {
  if (STAND_INS.some((pattern) => pattern.test(value)) || TERM.test(value)) return true
  return /\p{Script=Han}/u.test(value) || (LABEL.test(value) && NAME_OR_PHRASE.test(value))
}

/** A call, an index, a member or a generic type. */
export const isCode = (value: string): boolean =>
  /^[A-Za-z_][\w.?:]{0,60}[([<]|^[A-Za-z_]+\d{0,2}(?:\??\.[A-Za-z_]+\d{0,2})+!?$/.test(value)

/** Too long and too mixed for a word or a name. */
export const isOpaque = (value: string): boolean =>
  /[A-Za-z\d]{20}/.test(value) && /\d[A-Za-z]/.test(value) && !/^[\da-f]{40}$/.test(value)
