/** The secrets that secretlint misses. Every search here takes time in proportion to the text. */

export type Range = readonly [start: number, end: number]

const GAP = String.raw`(?:\s|\\+[rn]){0,20}`
const pemLine = (edge: string): string => `-----${edge} [A-Z ]{0,30}PRIVATE KEY-----`

/** Known by their form alone. In each, the first group is the secret. */
const FORMS = [
  // DeepSeek's keys, and those of the many services that copy the form.
  /(?<![A-Za-z0-9])(sk-(?:[\da-f]{32}[\w-]*|(?=[\w-]{0,200}\d)(?:[a-z]+\d{0,2}-){0,2}\w{24}[\w-]*))/dgi,
  // The word is prose too, so what follows must have a digit, or be longer than a word.
  /\bBearer\s{1,10}((?=[\w.~+/-]{0,200}\d)[\w.~+/-]{8,}[\w~+/-]=*|(?=[\w.~+/-]{0,200}?[a-z]{20})[\w.~+/-]+=*)/dgi,
  /\bAuthorization\\?["']?:\s{0,10}\\?["']?(?:Basic|Bearer|Token)\s{1,10}([\w.~+/-]{6,}=*)/dgi,
  /(?<![\w-])(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})/dg,
  // A private key, also one that is cut short or stands in a JSON string.
  new RegExp(
    String.raw`(${pemLine('BEGIN')}(?:${GAP}[\w+/=]{16,})+(?:${GAP}[\w+/=]{0,16}${GAP}${pemLine('END')})?)`,
    'dg',
  ),
]

const PASSWORD = 'passw(?:or)?d|passphrase|_pass|_pwd|密码|口令'
const NAME = `${PASSWORD}|api[_ -]?key|(?:access|secret|private|auth)[_-]?key|_key|secret|token|密钥|令牌`
/** A name and what joins it to its value: `NAME=`, `"name": "`, `--name `, `name is `. */
const ASSIGNMENT = new RegExp(
  String.raw`(?:--(?<flag>${NAME}) |(?<name>${NAME})\\?["'\`]?(?<sign>[ \t]{0,20}(?::=|=>|=(?!=)|[:：]|[是为][:：]?|(?<= )is:? )[ \t]{0,20}))(?<quote>\\?["'\`“])?`,
  'gi',
)
const IS_PASSWORD = new RegExp(PASSWORD, 'i')
/** Names that also label plain words, such as a lexer's tokens and a cache's keys. */
const IS_VAGUE = /^(?:token|_key|_pass)$/i

/** Printable ASCII but for quotes and `\`, so that a sentence in Chinese can follow with no space. */
const BARE = /^(?:(?!&\w{1,30}=)[!#-&(-[\]-_a-~])*/
const QUOTED = /^[^"'`”\\\n]*/
/** A value is judged by this much of it. */
const JUDGED_CHARS = 200

/** A variable, a placeholder, our own marker, a path, an address, or a setting such as `true` or `4096`. */
const NOT_SECRET = [
  /^(?:\$(?:[{(]|[A-Z_]|[a-z_]+$)|[<[{(]|%\w+%?$|\*{3}|\.{3}|(?:[xX]+|[Yy]our[\w-]*|YOUR\w*)$)/,
  /^(?:(?:\.{1,2}|~|\/[a-z]+|[A-Z]:|https?:\/)\/|(?:[\w.-]+\/)+[\w-]*\.\w{1,5}$)/,
  /^(?:true|false|null|nil|none|undefined|\d{1,5})$/i,
]
/** A call, an index, a member or a generic type. */
const CODE = /^[A-Za-z_][\w.?:]{0,60}[([<]|^[A-Za-z_]+\d{0,2}(?:\??\.[A-Za-z_]+\d{0,2})+!?$/

function isSecret(name: string, sign: string, quoted: boolean, value: string): boolean {
  if (value.length < 4 || NOT_SECRET.some((pattern) => pattern.test(value))) return false
  const isPassword = IS_PASSWORD.test(name)
  const isVariable = sign === '=' && /^[A-Z_-]+$/.test(name)
  if (!quoted && !(isVariable && isPassword) && CODE.test(value)) return false
  // `API_KEY=...` and `password: "..."` hold a secret whatever it looks like.
  if (isVariable ? name !== '_KEY' : quoted && !IS_VAGUE.test(name)) return true
  if (isPassword) return value.length >= 6 && /\d/.test(value)
  if (/^_key$/i.test(name)) return /[A-Za-z\d]{20}/.test(value) && /\d/.test(value)
  return /[A-Za-z]{24}/.test(value) || (value.length >= 8 && /\d/.test(value) && /^\S*[A-Za-z]\S*$/.test(value))
}

/** A bare value leaves out the punctuation of the sentence around it. */
function valueOf(rest: string, quoted: boolean): string {
  const [value = ''] = (quoted ? QUOTED : BARE).exec(rest) ?? []
  return quoted ? value : value.replace(/[.,;)\]}]{1,5}$/, '')
}

function* assignedSecrets(text: string): Generator<Range> {
  let end = 0
  for (const { 0: lead, index, groups = {} } of text.matchAll(ASSIGNMENT)) {
    const start = index + lead.length
    if (start < end) continue
    const { flag = '', name = flag, sign = ' ', quote } = groups
    const quoted = quote !== undefined
    if (!isSecret(name, sign, quoted, valueOf(text.slice(start, start + JUDGED_CHARS), quoted))) continue
    end = start + valueOf(text.slice(start), quoted).length
    yield [start, end]
  }
}

export function findByPattern(text: string): Range[] {
  const forms = FORMS.flatMap((form) => [...text.matchAll(form)].map(({ indices }) => indices?.[1]))
  return [...forms.filter((range) => range !== undefined), ...assignedSecrets(text)]
}
