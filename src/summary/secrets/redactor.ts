/** Finds secrets with secretlint's recommended rules, and with patterns for the kinds that those miss. */
import { secretsByForm } from './forms.ts'
import { secretsByLabel } from './labels.ts'
import { type Range } from './values.ts'

export type Redact = (text: string) => Promise<string>

export const SECRET_MARKER = '[secret removed]'

/** secretlint compares each finding with every other, so it reads in pieces. They overlap by more than any key's length. */
const PIECE_CHARS = 50_000
const OVERLAP_CHARS = 10_000

/** These rules report a whole address or line. Where a pattern has found the secret in it, the host and the name stay. */
const WIDE_RULE = /(?:basicauth|database-connection-string|aws)$/

/** A plain word such as `postgres` may be a password, and yet must stay everywhere else. */
const DISTINCTIVE = /^(?=.*\d)(?=.*[A-Za-z])\S{8,200}$/
const MAX_REMEMBERED = 100

function* repeatsOf(secret: string, text: string): Generator<Range> {
  for (let at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + secret.length)) {
    const end = at + secret.length
    if (!/[A-Za-z\d]/.test(text.charAt(at - 1) + text.charAt(end))) yield [at, end]
  }
}

function replaceRanges(text: string, ranges: readonly Range[]): string {
  let result = ''
  let at = 0
  for (const [start, end] of ranges.toSorted((a, b) => a[0] - b[0])) {
    if (start >= at) result += text.slice(at, start) + SECRET_MARKER
    at = Math.max(at, end)
  }
  return result + text.slice(at)
}

/**
 * A redactor remembers what it finds, because an agent repeats a password without its label.
 * secretlint is loaded here, on first use, since most processes never hand off.
 */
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

  const found = new Set<string>()
  return async (text) => {
    const exact = [...secretsByForm(text), ...secretsByLabel(text)]
    const ranges = [...exact]
    for (let at = 0; at < text.length; at += PIECE_CHARS) {
      const content = text.slice(at, at + PIECE_CHARS + OVERLAP_CHARS)
      const { messages } = await lintSource({ source: { content, filePath: 'text', contentType: 'text' }, options })
      const starts = exact.map(([start]) => start - at).filter((start) => start >= 0 && start < content.length)
      for (const { ruleId, range } of messages) {
        const narrowed = WIDE_RULE.test(ruleId) && starts.some((start) => start >= range[0] && start < range[1])
        if (!narrowed) ranges.push([at + range[0], at + range[1]])
      }
    }
    for (const secret of ranges.map((range) => text.slice(...range))) {
      if (found.size < MAX_REMEMBERED && DISTINCTIVE.test(secret)) found.add(secret)
    }
    return replaceRanges(text, [...ranges, ...[...found].flatMap((secret) => [...repeatsOf(secret, text)])])
  }
}
