/**
 * The one-line summaries of our messages to the model. dsh stores no field of ours beside a message, so the browser
 * reads its kind and figures back from the summary, and shows it in the page's language. Logs hold these forms for
 * good: add a form, and never change one. A summary that is not listed is shown as it was stored.
 */
import type { Bilingual } from './common.ts'

const SUMMARIES = {
  report: {
    en: 'Time report: turn {turn} took {took}, estimated {estimate}',
    zh: '时间报告：第 {turn} 轮用时 {took}，预估 {estimate}',
  },
  approval: { en: 'Approval wait: {wait} for {tool}', zh: '审批等待：{tool}，{wait}' },
  budget: { en: 'Time budget: {total}', zh: '时间预算：{total}' },
  budgetMark: { en: 'Time budget: {percent}% of {total} reached', zh: '时间预算：已达 {total} 的 {percent}%' },
  brief: { en: 'Handoff brief from {sessionId}', zh: '来自 {sessionId} 的交接说明' },
  wrapUp: {
    en: 'Handoff: at {tokens} tokens, the agent was asked to end its turn',
    zh: '交接：已达 {tokens} 个 token，已请智能体结束本轮',
  },
  wrapUpReminder: {
    en: 'Handoff: at {tokens} tokens, the agent was reminded to end its turn',
    zh: '交接：已达 {tokens} 个 token，已再次提醒智能体结束本轮',
  },
  carried: {
    en: 'Carried over after compaction: your messages and the todo list',
    zh: '压缩后保留：你的消息与待办清单',
  },
} as const satisfies Record<string, Bilingual>

export type NoticeKind = keyof typeof SUMMARIES

type Names<Form> = Form extends `${string}{${infer Name}}${infer Rest}` ? Name | Names<Rest> : never
type Values<Kind extends NoticeKind> = Record<Names<(typeof SUMMARIES)[Kind]['en']>, string | number>

export interface Summary {
  kind: NoticeKind
  values: Record<string, string>
  text: Bilingual
}

const PLACEHOLDER = /\{(\w+)\}/g

function fill(kind: NoticeKind, values: Record<string, string | number>): Bilingual {
  const filled = (form: string): string => form.replaceAll(PLACEHOLDER, (_, name: string) => String(values[name]))
  return { en: filled(SUMMARIES[kind].en), zh: filled(SUMMARIES[kind].zh) }
}

export const writeSummary: <Kind extends NoticeKind>(kind: Kind, values: Values<Kind>) => Bilingual = fill

/** The form with the most words of its own comes first, since a shorter one may match the same summary. */
const READERS = (Object.keys(SUMMARIES) as NoticeKind[])
  .flatMap((kind) => Object.values(SUMMARIES[kind]).map((form: string) => ({ kind, form })))
  .sort((a, b) => b.form.replaceAll(PLACEHOLDER, '').length - a.form.replaceAll(PLACEHOLDER, '').length)
  .map(({ kind, form }) => {
    const source = form.replaceAll(/[$()*+.?[\\\]^|]/g, '\\$&').replaceAll(PLACEHOLDER, '(?<$1>.+?)')
    return { kind, pattern: new RegExp(`^${source}$`) }
  })

/** Reads a summary that was stored in either language. */
export function readSummary(stored: string): Summary | undefined {
  for (const { kind, pattern } of READERS) {
    const match = pattern.exec(stored)
    if (match) return { kind, values: { ...match.groups }, text: fill(kind, match.groups ?? {}) }
  }
  return undefined
}
