/** Finds secrets with secretlint's recommended rules, and with patterns for the kinds that those miss. */

export type Redact = (text: string) => Promise<string>
type Range = readonly [start: number, end: number]

const MARKER = '[secret removed]'

const NAME = String.raw`(?:api[_ -]?key|(?:access|secret|private|auth)[_-]?key|secret|token|passw(?:or)?d|passphrase|密码|密钥)`
/** Printable ASCII but for quotes and `\`, so that a sentence in Chinese can follow with no space. */
const BARE = String.raw`[!#-&(-[\]-_a-~]`
/** A reference to a secret, a placeholder or our own marker is not a secret. */
const NOT_REFERENCE = String.raw`(?![$<[{%*]|process\.env|os\.environ|\.\.\.)`

/** In each, the first group is the secret. */
const PATTERNS = [
  // DeepSeek's keys, and those of the many services that copy the form.
  /(?<![A-Za-z0-9])(sk-(?:[\da-f]{32}[\w-]*|(?=[\w-]{0,200}\d)(?:[a-z]+-){0,2}\w{24}[\w-]*))/dgi,
  /\bBearer\s{1,10}((?=[\w.~+/-]{0,200}\d)[\w.~+/-]{8,}=*|[\w.~+/-]{20,}=*)/dgi,
  /\bAuthorization\\?["']?:\s{0,10}\\?["']?(?:Basic|Bearer|Token)\s{1,10}([\w.~+/-]{6,}=*)/dgi,
  /\b(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})/dg,
  // A private key, also one that is cut short or stands in a JSON string.
  /(-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----(?:(?:\s|\\+[rn]){0,20}[\w+/=]{16,})+(?:(?:\s|\\+[rn]){0,20}[\w+/=]{0,16}(?:\s|\\+[rn]){0,20}-----END [A-Z ]{0,30}PRIVATE KEY-----)?)/dg,
  // A variable such as API_KEY holds a secret whatever its value looks like.
  new RegExp(String.raw`${NAME.toUpperCase()} ?= ?${NOT_REFERENCE}(${BARE}{4,})`, 'dg'),
  new RegExp(String.raw`${NAME}\\?["']? ?[:=：] ?\\?["']${NOT_REFERENCE}([^"'\\\n]{6,200})\\?["']`, 'dgi'),
  // Prose and code use these names too, so elsewhere a bare value must have a digit and no call in it.
  new RegExp(
    String.raw`${NAME} ?[:=：是] ?${NOT_REFERENCE}(?=${BARE}{0,200}\d)(?!${BARE}{0,200}\()(${BARE}{8,})`,
    'dgi',
  ),
]

function replaceRanges(text: string, ranges: readonly Range[]): string {
  let result = ''
  let at = 0
  for (const [start, end] of ranges.toSorted((a, b) => a[0] - b[0])) {
    if (start >= at) result += text.slice(at, start) + MARKER
    at = Math.max(at, end)
  }
  return result + text.slice(at)
}

/** secretlint is loaded here, on first use, since most processes never hand off. */
export async function loadRedactor(enabled: boolean): Promise<Redact> {
  if (!enabled) return async (text) => text
  const [{ lintSource }, preset, { secretLintProfiler }] = await Promise.all([
    import('@secretlint/core'),
    import('@secretlint/secretlint-rule-preset-recommend'),
    import('@secretlint/profiler'),
  ])
  // The profiler keeps a performance mark for every rule of every run, for ever.
  secretLintProfiler.setEnabled(false)
  // Without this rule a `secretlint-disable` comment in the text has no power.
  const scanners = preset.rules.filter(({ meta }) => meta.id !== '@secretlint/secretlint-rule-filter-comments')
  const options = { noPhysicFilePath: true, config: { rules: scanners.map((rule) => ({ id: rule.meta.id, rule })) } }

  return async (content) => {
    const { messages } = await lintSource({ source: { content, filePath: 'text', contentType: 'text' }, options })
    const matches = PATTERNS.flatMap((pattern) => [...content.matchAll(pattern)])
    const ranges = [...messages.map(({ range }) => range), ...matches.map(({ indices }) => indices?.[1])]
    return replaceRanges(
      content,
      ranges.filter((range) => range !== undefined),
    )
  }
}
