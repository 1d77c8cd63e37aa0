/**
 * Writes and reads the summaries of our messages. dsh stores no field of ours beside a message, so its kind and figures
 * are read back from the summary, and the browser shows it in the page's language.
 */
import { inChinese } from './budget.ts'
import type { Bilingual } from './common.ts'
import { en, zh } from './text.ts'

export type NoticeKind = keyof typeof en

type Values = Record<string, string | number>
type ValuesOf<Kind extends NoticeKind> = Parameters<(typeof en)[Kind]> extends [infer Named] ? Named : Values

export interface NoticeSummary {
  kind: NoticeKind
  values: Record<string, string>
  text: Bilingual
}

function fill(kind: NoticeKind, values: unknown): Bilingual {
  return { en: en[kind](values as never), zh: zh[kind](values as never) }
}

export const writeSummary: <Kind extends NoticeKind>(kind: Kind, values: ValuesOf<Kind> & Values) => Bilingual = fill

/** Filled with these values, a form shows where each one stands, as in `Budget: {total}`. */
const PLACEHOLDERS = new Proxy({}, { get: (_, name) => `{${String(name)}}` })
const PLACEHOLDER = /\{(\w+)\}/g

/** The form with the most words of its own comes first, since a shorter one may match the same summary. */
const READERS = (Object.keys(en) as NoticeKind[])
  .flatMap((kind) => Object.values(fill(kind, PLACEHOLDERS)).map((form: string) => ({ kind, form })))
  .sort((a, b) => b.form.replaceAll(PLACEHOLDER, '').length - a.form.replaceAll(PLACEHOLDER, '').length)
  .map(({ kind, form }) => {
    const source = form.replaceAll(/[$()*+.?[\\\]^|]/g, '\\$&').replaceAll(PLACEHOLDER, '(?<$1>.+?)')
    return { kind, pattern: new RegExp(`^${source}$`) }
  })

/** Reads a summary that was stored in either language. Undefined for one that has none of our forms. */
export function readSummary(stored: string): NoticeSummary | undefined {
  for (const { kind, pattern } of READERS) {
    const match = pattern.exec(stored)
    if (!match) continue
    const text = fill(kind, match.groups)
    return { kind, values: { ...match.groups }, text: { ...text, zh: inChinese(text.zh) } }
  }
  return undefined
}
