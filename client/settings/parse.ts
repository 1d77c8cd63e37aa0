/** Each returns the value to store, or undefined when the text is not a positive number of the right kind. */

const DECIMAL = /^(\d+\.?\d*|\.\d+)$/
/** A comma counts only between groups of three digits, so `1,5` is never read as 15. */
const TOKENS = /^(\d{1,3}(?:,\d{3})+|\d+(?:\.\d+)?) ?([kmb万亿]?)$/i
/** Every suffix with which the card itself writes a count, in either language. */
const SCALES: Record<string, number> = { k: 1e3, m: 1e6, b: 1e9, 万: 1e4, 亿: 1e8 }
const MIN_TOKENS = 1000

/** Full-width digits from a Chinese input method are digits too. */
const clean = (text: string) => text.normalize('NFKC').trim()

function scaled(text: string, factor: number): number | undefined {
  const value = Math.round(Number(text) * factor)
  return DECIMAL.test(text) && value > 0 && Number.isSafeInteger(value) ? value : undefined
}

export const parseSeconds = (text: string): number | undefined => scaled(clean(text).replace(/ ?[s秒]$/, ''), 1000)

export function parsePercent(text: string): number | undefined {
  const millionths = scaled(clean(text).replace(/ ?%$/, ''), 10_000)
  return millionths && millionths / 1_000_000
}

export function parseTokens(text: string): number | undefined {
  const [, digits = '', suffix = ''] = TOKENS.exec(clean(text).toLowerCase()) ?? []
  if (suffix === '' && digits.includes('.')) return undefined
  const tokens = scaled(digits.replaceAll(',', ''), SCALES[suffix] ?? 1)
  return tokens !== undefined && tokens >= MIN_TOKENS ? tokens : undefined
}
