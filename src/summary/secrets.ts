/** Finds secrets with secretlint's recommended rules, and with patterns for the kinds that those miss. */
import { findByPattern, type Range } from './secret-patterns.ts'

export type Redact = (text: string) => Promise<string>

export const SECRET_MARKER = '[secret removed]'

function replaceRanges(text: string, ranges: readonly Range[]): string {
  let result = ''
  let at = 0
  for (const [start, end] of ranges.toSorted((a, b) => a[0] - b[0])) {
    if (start >= at) result += text.slice(at, start) + SECRET_MARKER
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
    return replaceRanges(content, [...messages.map(({ range }) => range), ...findByPattern(content)])
  }
}
