/** Keys that are known by their form, wherever they stand: secretlint's recommended rules, and the forms that those lack. */
import { type Pausable, runInSlices } from '../slices.ts'
import type { Finder, Range } from './values.ts'

const GAP = String.raw`\s{0,20}`
const pemLine = (edge: string): string => `-----${edge} [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----`

const OUR_FORMS = [
  // DeepSeek's keys, and those of the many services that copy the form.
  /(?<![A-Za-z0-9])sk-(?:[\da-f]{32}[\w-]*|(?=(?:[a-z]+\d{0,2}-){0,2}\w{24})(?=[\w-]{0,200}\d)[\w-]+)/gi,
  // Google, AWS, Alibaba Cloud, Tencent Cloud and Hugging Face.
  /\b(?:AIza[\w-]{35}|A[KS]IA[A-Z\d]{16}\b|LTAI[A-Za-z\d]{12,24}\b|AKID[A-Za-z\d]{32}\b|hf_[A-Za-z\d]{34}\b)/g,
  // A JWT.
  /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/g,
  // A private key, also one that is cut short.
  new RegExp(
    String.raw`${pemLine('BEGIN')}(?:${GAP}[\w+/=]{16,})+(?:${GAP}[\w+/=]{0,16}${GAP}${pemLine('END')})?`,
    'g',
  ),
]

/**
 * The first three report a whole address or line, where `places.ts` and `labels.ts` find the secret alone. The last
 * would let a `secretlint-disable` comment in the text hide a key.
 */
const UNUSED_RULES = /-(?:basicauth|database-connection-string|aws|filter-comments)$/

/** An escaped line break or a terminal's colour code ends in a letter, which would hide the start of a key. */
// oxlint-disable-next-line no-control-regex
const ESCAPES = /\\{1,4}[nrt]|\x1b\[[\d;]{0,20}m/g

/** The part of secretlint's rule interface that its recommended rules use on plain text. */
interface Rule {
  meta: { id: string }
  create(context: object, options: object): { file(source: { content: string; ext: string }): unknown }
}

/** secretlint's own runner is asynchronous and compares each finding with every other, so its rules are called directly. */
function finderOf(rule: Rule): Finder {
  let found: Range[] = []
  const report = ({ range }: { range: Range }): number => found.push(range)
  const handler = rule.create({ sharedOptions: {}, createTranslator: () => () => undefined, report }, {})
  return (content) => {
    found = []
    handler.file({ content, ext: '' })
    return found
  }
}

/** A pattern is compiled on its first two uses, and all of them together would hold the event loop too long. */
function* warmUp(finders: readonly Finder[]): Pausable<void> {
  for (const find of finders) {
    for (const sample of ['a', 'a', '密', '密']) yield void find(sample)
  }
}

async function load(): Promise<Finder> {
  const preset = await import('@secretlint/secretlint-rule-preset-recommend')
  const finders = (preset.rules as unknown as Rule[]).filter(({ meta }) => !UNUSED_RULES.test(meta.id)).map(finderOf)
  await runInSlices(warmUp(finders))
  return function* (raw) {
    // Every form has a long run of such characters, and most texts have none.
    if (!/[\w+/=.-]{16}/.test(raw)) return
    const text = raw.replaceAll(ESCAPES, (escape) => ' '.repeat(escape.length))
    for (const form of OUR_FORMS) for (const { 0: key, index } of text.matchAll(form)) yield [index, index + key.length]
    for (const find of finders) yield* find(text)
  }
}

let loaded: Promise<Finder> | undefined

/** secretlint is loaded on first use, since most processes never need it. */
export const loadFormFinder = (): Promise<Finder> => (loaded ??= load())
