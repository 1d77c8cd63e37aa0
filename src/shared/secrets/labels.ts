/** Secrets that are known by the name before them: `NAME=…`, `"name": "…"`, `--name …`, `name is …`. */
import { isLabelledSecret, isNearbySecret, type Labelled } from './judge.ts'
import { CHINESE_NAMES, KEYWORDS, secretName } from './names.ts'
import type { Range } from './values.ts'

/** A keyword and the rest of its name. The start of the name is read backwards from there. */
const NAME_END = new RegExp(String.raw`(?:${KEYWORDS.join('|')})[\w-]{0,40}(?![\w-])|${CHINESE_NAMES.join('|')}`, 'gi')
const NAME_START = /(?:(?:api|access|secret|private|public) )?[\w-]*$/i

const QUOTE = String.raw`\\?["'\`]`
const LINK = new RegExp(
  [
    // `name: NAME` and then `value: …`; a sign; or the string that comes next, as in `define('NAME', '…')`.
    String.raw`^(?:${QUOTE})?(?<sets>,?\s{0,30}(?:${QUOTE})?value(?:${QUOTE})?[:=] ?|:-|\]?\*{0,2}(?:: ?str(?:ing)?(?= ?=))?[ \t]*(?::=|\?=|=>|=(?!=)|＝|[:：](?!:)(?:\*\*(?= ))?)[ \t]*(?:[b@](?=["']))?|>(?=[^<\s]+</))`,
    String.raw`^(?<passes>(?:${QUOTE}\]?(?:${QUOTE})?(?:, ?|\)\.\w+\()|[( ])(?=${QUOTE}))`,
    // A verb, a table's next cell, or only a space, which Chinese does without.
    String.raw`^(?<says>(?: (?:for|to|of|on)(?: [\w@.-]{1,30}){1,3}?)?(?: (?:is|was)(?: now)?:?|:) | ?[就都还也]?(?:是|[改设换]?置?[为成]了?)[:：]? ?| ?\| ?(?=\S+ ?\|$))`,
    '^[ \\t]*',
  ].join('|'),
  'i',
)

/** A value stands in its name's line, or in the next after a colon or as `value: …`. */
const REST_OF_LINE = /^(?:[:：]\r?\n(?=\S+(?:\n|$))|["']?,?\r?\n(?= *"?value))?.*/

/** In JSON text the quotes are themselves escaped. A quote before code closed a string, as in `input("Password: ")`. */
const QUOTED = /^(\\?["'`“‘「])(?:(?!\s|[,;)]\s|\)[.),;])((?:\\.|[^\\])*?)(?:\1|[”’」]))?/
/** Printable ASCII but for quotes and `\`, up to where the next setting or a closing tag begins. */
const BARE = /(?:(?![&;,]\w{1,30}=|;[A-Z][a-z]+ \w+=|<\/|&&)[!#-&(-[\]-_a-~])*/y
const WORD = /[\w@#$%^&*!+][\w@#$%^&*!+/.-]{6,}[\w@#$%^&*!+]=*(?![\w(=])/g
/** A word after these belongs to another name, or is known to be no secret. */
const OF_ANOTHER_NAME =
  /\w["']: ?["']?$|\w=["']?$|(?:\b|_)(?:id|user|hash|sha\d*|commit|digest|fingerprint|ssh)\b|[/.]$/i

/** A value is judged by this much of it, and by this much of the text before its name. */
const JUDGED_CHARS = 200
const NEAR_CHARS = 48

/** The value that starts at `start`, without the punctuation of the sentence around it. */
function bareValue(text: string, start: number): string {
  BARE.lastIndex = start
  const [value = ''] = BARE.exec(text) ?? []
  return value.slice(0, -5) + value.slice(-5).replace(/[.,;)\]}]+$/, '')
}

/** Reads the link and the value from the text after a name. The value starts at `offset` in that text. */
function readValue(rest: string): Omit<Labelled, 'before' | 'name'> & { offset: number } {
  const { 0: between = '', groups = {} } = LINK.exec(rest) ?? {}
  const link = (['sets', 'passes', 'says'] as const).find((kind) => groups[kind] !== undefined) ?? 'space'
  const [, quote = '', quoted] = QUOTED.exec(rest.slice(between.length)) ?? []
  const offset = between.length + quote.length
  const value = quoted ?? bareValue(rest, offset)
  return { link, between, offset, isQuoted: quoted !== undefined, value, after: rest.slice(offset + value.length) }
}

export function* secretsByLabel(text: string): Generator<Range | undefined> {
  const names = new RegExp(NAME_END)
  for (let found = names.exec(text); found; found = names.exec(text)) {
    yield
    const at = names.lastIndex
    const lead = text.slice(Math.max(0, found.index - NEAR_CHARS), found.index).replaceAll(/\\[nrt]/g, '\n')
    const start = /^\w/.test(found[0]) ? (NAME_START.exec(lead)?.[0] ?? '') : ''
    const name = secretName(start + found[0])
    if (!name) continue
    const [rest = ''] = REST_OF_LINE.exec(text.slice(at, at + JUDGED_CHARS)) ?? []
    const { offset, ...labelled } = readValue(rest)
    if (isLabelledSecret({ ...labelled, name, before: lead.slice(0, lead.length - start.length) })) {
      names.lastIndex = at + offset + (labelled.isQuoted ? labelled.value : bareValue(text, at + offset)).length
      yield [at + offset, names.lastIndex]
      continue
    }
    for (const { 0: word, index } of rest.matchAll(WORD)) {
      if (index > NEAR_CHARS || OF_ANOTHER_NAME.test(rest.slice(0, index))) break
      if (isNearbySecret(name, word)) yield [at + index, at + index + word.length]
    }
  }
}
