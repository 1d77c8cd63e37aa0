/** Secrets that are known by the name before them: `NAME=…`, `"name": "…"`, `--name …`, `name is …`. */
import { isCode, isMention, isOpaque, type Range } from './values.ts'

const PASSWORD = 'passw(?:or)?d|passphrase|_pass|pwd|密码|口令'
const CREDENTIAL = 'api[_ -]?keys?|(?:access|secret|private|auth)[_-]?key|secret|token|密钥|秘钥|令牌'
/** These label much else, so only a value that looks like a key counts. */
const WEAK = 'key|auth|authorization|_pat'
const NAME = `${PASSWORD}|${CREDENTIAL}|${WEAK}`

/** What may end a name: `_PROD`, the quote and bracket of `env["NAME"]`, Markdown's bold, a declared type. */
const NAME_END = String.raw`(?:_(?:prod|dev|test|live|base|\d{1,2}))?\\?["'\`]?\]?\*{0,2}(?:: ?str(?:ing)?(?= ?=))?`
const SIGN = String.raw`[ \t]{0,20}(?::=|=>|=(?!=)|[:：](?:\*\*(?= ))?|(?:是|[改设换]?置?[为成])[:：]?|(?<= )is:? )[ \t]{0,20}`
const LABEL = new RegExp(
  String.raw`(?:--(?<flag>${PASSWORD}|${CREDENTIAL}) |(?<name>${NAME})${NAME_END}(?:[:：]\r?\n|(?!${SIGN}) |(?<sign>${SIGN})))(?<quote>\\?["'\`“])?`,
  'gi',
)
const IS_PASSWORD = new RegExp(PASSWORD, 'i')
const IS_WEAK = new RegExp(`^(?:${WEAK})$`, 'i')
/** Names that also label plain words, such as a lexer's tokens. */
const IS_VAGUE = /^(?:token|_pass)$/i

/** Printable ASCII but for quotes and `\`, so that a sentence in Chinese can follow with no space. It ends at the next setting. */
const BARE = /^(?:(?![&;]\w{1,30}(?: \w{1,30})?=)[!#-&(-[\]-_a-~])*/
const QUOTED = /^[^"'`”\\\n]*/
/** The quote closed a string, as in `input("Password: ")`, and this is the code after it. */
const AFTER_STRING = /^(?:\s|[,;)]\s|\)[.),;]|\+\w+\+$)/
const TYPE_OR_VARIABLE = /^(?:str|string|text|varchar|bytes|unknown|required|optional|hash\w*|pass|pwd)$|[A-Z_]/
/** A value is judged by this much of it, and of the line before its name. */
const JUDGED_CHARS = 200
const BEFORE_CHARS = 60

interface Labelled {
  before: string
  name: string
  /** Undefined when only a space or a line break follows the name. */
  sign: string | undefined
  quoted: boolean
  value: string
  after: string
}

/** A line of YAML or of a properties file, or one setting of a connection string. */
function isSetting({ before, sign, value, after }: Labelled): boolean {
  if (sign === '=' && /[;&?]$/.test(before)) return true
  const fillsLine = /^\r?(?:\n|$)/.test(after) && /(?:^|\n)[ \t-]*[\w.-]*$/.test(before)
  return fillsLine && (sign === '=' || sign === ': ') && !TYPE_OR_VARIABLE.test(value)
}

function isSecret(found: Labelled): boolean {
  const { name, sign, quoted, value } = found
  if (value.length < 4 || isMention(value) || (quoted && AFTER_STRING.test(value))) return false
  const isPassword = IS_PASSWORD.test(name)
  const isVariable = sign === '=' && /^[A-Z_-]+$/.test(name)
  if (!quoted && !(isVariable && isPassword) && isCode(value)) return false
  // Chinese puts no more than a space between a name and its value.
  if (IS_WEAK.test(name) || (sign === undefined && name !== '密码')) return isOpaque(value)
  // `API_KEY=...` and `password: "..."` hold a secret whatever it looks like, but for a count such as `MAX_TOKEN=4096`.
  if (isVariable || (quoted && !IS_VAGUE.test(name))) return isPassword || !/^\d+$/.test(value) || value.length > 7
  if (isPassword) return (value.length >= 6 && /\d|\w[@#$%^&*!]\w/.test(value)) || isSetting(found)
  return /[A-Za-z]{24}/.test(value) || (value.length >= 8 && /\d/.test(value) && /^\S*[A-Za-z]\S*$/.test(value))
}

/** A bare value leaves out the punctuation of the sentence around it. */
function valueOf(rest: string, quoted: boolean): string {
  const [value = ''] = (quoted ? QUOTED : BARE).exec(rest) ?? []
  return quoted ? value : value.replace(/[.,;)\]}]{1,5}$/, '')
}

export function* secretsByLabel(text: string): Generator<Range> {
  let end = 0
  for (const { 0: label, index, groups = {} } of text.matchAll(LABEL)) {
    const start = index + label.length
    if (start < end) continue
    const { flag, name = flag ?? '', sign = flag && ' ', quote } = groups
    const quoted = quote !== undefined
    const rest = text.slice(start, start + JUDGED_CHARS)
    const value = valueOf(rest, quoted)
    const before = text.slice(Math.max(0, index - BEFORE_CHARS), index)
    if (!isSecret({ before, name, sign, quoted, value, after: rest.slice(value.length) })) continue
    end = start + valueOf(text.slice(start), quoted).length
    yield [start, end]
  }
}
