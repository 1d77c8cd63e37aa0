/** Secrets that are known by the name before them: `NAME=…`, `"name": "…"`, `--name …`, `name is …`. */
import { isLabelledSecret, type Link } from './judge.ts'
import { CHINESE_CREDENTIAL, CHINESE_PASSWORD, KEYWORDS } from './names.ts'
import type { Range } from './values.ts'

const QUOTE = String.raw`\\?["'\`]`
const SPACE = String.raw`[ \t]{0,20}`
/** What may end a name: the quote and bracket of `env["NAME"]`, Markdown's bold, a declared type, a remark in brackets. */
const NAME_END = String.raw`(?:${QUOTE})?\]?\*{0,2}(?:: ?str(?:ing)?(?= ?=)|(?: \(|（)[^()（）\n]{1,20}[)）](?=[:：]))?`

/** What may stand between a name and its value. The first that fits is taken. */
const LINKS: Record<Link, string> = {
  // `name: NAME` and then `value: …`, in Kubernetes, JSON or XML.
  pair: String.raw`(?:${QUOTE})?,?\s{1,30}(?:${QUOTE})?value(?:${QUOTE})?[:=] ?|${QUOTE},${QUOTE}value${QUOTE}:`,
  // `define('NAME', '…')` and `setPassword("…")`.
  argument: String.raw`(?:${QUOTE}, ?|\()(?=${QUOTE})`,
  // A table's next cell.
  cell: String.raw`${NAME_END} {0,20}\|(?!\|) {0,20}`,
  nextLine: String.raw`${NAME_END}[:：]\r?\n`,
  // A string that is a fallback, or that is given a prefix or a type: `|| '…'`, `= b"…"`, `= String::from("…")`.
  literal: String.raw`${NAME_END}\)? ?(?:(?:\|\||\?\?|\bor) ?|:?= ?(?:[bfruL@]|(?:String::from|new String|Secret\w{0,6}|Buffer\.from|\[\]byte)\())(?=${QUOTE})`,
  // The first is the shell's default value, `${NAME:-…}`.
  sign: String.raw`(?<=\$\{\w{1,60}):-|${NAME_END}${SPACE}(?::=|\?=|=>|=(?!=)|＝|[:：](?!:)(?:\*\*(?= ))?)${SPACE}`,
  words: String.raw`${NAME_END}(?:(?: (?:for|to|of|on)(?: [\w@.-]{1,30}){1,3}?)? (?:is|was)(?! [a-z]{3,10}ed for )(?: now)?:? | to | ?(?:[就都还也]?是|[改设换]?置?[为成])[:：]? ?)`,
  // A few words of Chinese that end in a verb; a dash or an arrow; `'s`; or whose it is, as in `for root@db: `.
  aside: String.raw` ?[\u4e00-\u9fff]{1,6}(?:[是为成了用][:：]?|[:：]) ?| (?:-|->|→) |['’]s |(?: (?:is|was) [a-z]{3,10}ed)? (?:for|of) [\w@.' -]{1,40}: `,
  space: String.raw`${NAME_END}[ \t]{1,20}`,
  // Chinese needs nothing at all between the two.
  none: '(?<=[^ -~])(?=[!-~“「])',
}
const LINK_NAMES = Object.keys(LINKS) as Link[]
const ANY_LINK = LINK_NAMES.map((link) => `(?<${link}>${LINKS[link]})`).join('|')

/** A keyword, the rest of its name, and the link. The start of the name is read backwards from the keyword. */
const LABEL = new RegExp(
  String.raw`(?<name>(?:${KEYWORDS})[\w-]{0,40}(?![\w-])|${CHINESE_PASSWORD}|${CHINESE_CREDENTIAL})(?:${ANY_LINK})`,
  'gi',
)
const NAME_START = /(?:(?:api|access|secret|private) )?[\w-]*$/i

const CLOSING_QUOTES = new Map(Object.entries({ '"': '"', "'": "'", '`': '`', '“': '”', '‘': '’', '「': '」' }))
/** Printable ASCII but for quotes and `\`, so that a sentence in Chinese can follow with no space. */
const BARE = /[!#-&(-[\]-_a-~]*/y
/** A bare value ends where the next setting or a closing tag begins. */
const NEXT_SETTING = /[&;,]\w{1,30}=|;(?:User|Initial|Data|Integrated|Persist)$|<\/|&&/
/** A value is judged by this much of it, and of the text before its name. */
const JUDGED_CHARS = 200
const BEFORE_CHARS = 60

/** The value that starts at `start`, without the punctuation of the sentence around it. */
function bareValue(text: string, start: number): string {
  BARE.lastIndex = start
  const [run = ''] = BARE.exec(text) ?? []
  const cut = run.search(NEXT_SETTING)
  const value = cut < 0 ? run : run.slice(0, cut)
  return value.slice(0, -5) + value.slice(-5).replace(/[.,;)\]}]+$/, '')
}

/** The text inside the quotes that `rest` starts with. In JSON text the quotes are themselves escaped. */
function quotedValue(rest: string): { offset: number; value: string | undefined } {
  const escape = rest.startsWith('\\') ? '\\' : ''
  const closing = CLOSING_QUOTES.get(rest.charAt(escape.length))
  if (closing === undefined) return { offset: 0, value: undefined }
  const offset = escape.length + 1
  for (let at = offset; at < rest.length && rest[at] !== '\n'; at++) {
    if (rest.startsWith(escape + closing, at)) return { offset, value: rest.slice(offset, at) }
    if (rest[at] === '\\') at++
  }
  return { offset, value: undefined }
}

export function* secretsByLabel(text: string): Generator<Range | undefined> {
  const label = new RegExp(LABEL)
  for (let found = label.exec(text); found; found = label.exec(text)) {
    const { index, groups = {} } = found
    const { name: nameEnd = '' } = groups
    const lead = text.slice(Math.max(0, index - BEFORE_CHARS), index)
    const nameStart = /^\w/.test(nameEnd) ? (NAME_START.exec(lead.replace(/\\[nrt]/g, '\n\n'))?.[0] ?? '') : ''
    const rest = text.slice(label.lastIndex, label.lastIndex + JUDGED_CHARS)
    const { offset, value: quoted } = quotedValue(rest)
    const value = quoted ?? bareValue(rest, offset)
    const isSecret = isLabelledSecret({
      before: lead.slice(0, lead.length - nameStart.length),
      name: nameStart + nameEnd,
      link: LINK_NAMES.find((link) => groups[link] !== undefined) ?? 'none',
      between: found[0].slice(nameEnd.length),
      quoted: quoted !== undefined,
      value,
      after: rest.slice(offset + value.length),
    })
    if (!isSecret) {
      yield
      continue
    }
    const start = label.lastIndex + offset
    label.lastIndex = start + (quoted ?? bareValue(text, start)).length
    yield [start, label.lastIndex]
  }
}
