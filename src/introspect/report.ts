/** A turn as JSON: the report that the model reads, and the archive's record, which has the same structure. */
import { formatDuration } from '../shared/duration.ts'
import type { JsonObject } from '../shared/json.ts'
import type { Language } from '../shared/language.ts'
import type { Notice } from '../shared/ports/session.ts'
import { shares } from '../shared/shares.ts'
import type { Finding } from '../shared/wire.ts'
import { writeSummary } from '../shared/wire/notices.ts'
import { TOP_FINDINGS } from './analysis/findings.ts'
import { REPORT_TYPE } from './ledger.ts'
import { activeMs, type Overrun, totalMs, type Turn } from './turn.ts'
import { WorkTime } from './work-time.ts'

const DESC = {
  en: {
    report:
      'Your previous turn overran your estimate. Reflecting is optional: to do so, call time_introspect_start, then time_introspect_stop.',
    record: "Where this turn's time went.",
    tool: 'Waiting on tools',
    model: 'Thinking and writing',
    introspect: 'Reflection',
    innerTool: 'Its tools',
    innerModel: 'Its thinking',
    human: 'Waiting for the user; not in the overrun',
  },
  zh: {
    report:
      '上一轮超出了你的预估。是否反思由你决定：如要反思，先调用 time_introspect_start，结束时调用 time_introspect_stop。',
    record: '这一轮的时间去向。',
    tool: '等待工具',
    model: '思考与输出',
    introspect: '反思',
    innerTool: '反思中的工具',
    innerModel: '反思中的思考',
    human: '等待用户；不计入超时',
  },
}

/** Findings after the first are left out of a report that would reach this size. */
const MAX_REPORT_CHARS = 1300

const NO_REFLECTION = new WorkTime()

const ratios = (parts: readonly number[]): number[] => shares(parts, 10_000).map((units) => units / 10_000)

function toolPart(desc: string, ratio: number | undefined, time: WorkTime): JsonObject {
  const rows = time.rankedTools()
  const rowRatios = ratios(rows.map(({ ms }) => ms))
  const details = rows.map(({ name, calls, ms }, index) => ({ name, calls, ms, ratio: rowRatios[index] }))
  return { desc, ratio, total_ms: time.toolMs, details }
}

function breakdown({ work, reflection = NO_REFLECTION, humanMs, waits }: Turn, language: Language): JsonObject {
  const desc = DESC[language]
  const [tool, model, introspect, human] = ratios([work.toolMs, work.modelMs, reflection.totalMs, humanMs])
  const [innerTool, innerModel] = ratios([reflection.toolMs, reflection.modelMs])
  return {
    tool: toolPart(desc.tool, tool, work),
    model: {
      desc: desc.model,
      ratio: model,
      total_ms: work.modelMs,
      ...(work.retryMs > 0 && { retry_ms: work.retryMs }),
      ...(work.compactionMs > 0 && { compaction_ms: work.compactionMs }),
    },
    introspect: {
      desc: desc.introspect,
      ratio: introspect,
      total_ms: reflection.totalMs,
      details: {
        tool: toolPart(desc.innerTool, innerTool, reflection),
        model: { desc: desc.innerModel, ratio: innerModel, total_ms: reflection.modelMs },
      },
    },
    ...(humanMs > 0 && { human: { desc: desc.human, ratio: human, total_ms: humanMs, waits } }),
  }
}

/** The three overrun figures are null for a turn that did not trigger. */
export function describeTurn(turn: Turn, overrun: Overrun | undefined, language: Language): JsonObject {
  return {
    type: REPORT_TYPE,
    desc: DESC[language].record,
    turn: turn.turn,
    ...(turn.wakenReason !== undefined && { waken: { reason: turn.wakenReason } }),
    estimate_ms: overrun?.estimateMs ?? null,
    overrun_ms: overrun?.overrunMs ?? null,
    overrun_ratio: overrun?.ratio ?? null,
    time_consume_total_ms: totalMs(turn),
    time_consume_details: breakdown(turn, language),
  }
}

function reportText(turn: Turn, overrun: Overrun, language: Language, sentences: string[]): string {
  const start = { type: REPORT_TYPE, desc: '', ...(sentences.length > 0 && { findings: sentences }) }
  const text = JSON.stringify({ ...start, ...describeTurn(turn, overrun, language), desc: DESC[language].report })
  return text.length < MAX_REPORT_CHARS || sentences.length <= 1
    ? text
    : reportText(turn, overrun, language, sentences.slice(0, -1))
}

export function reportNotice(
  turn: Turn,
  overrun: Overrun,
  language: Language,
  findings: readonly Finding[] = [],
): Notice {
  const [took, estimate] = [formatDuration(activeMs(turn)), formatDuration(overrun.estimateMs)]
  const summary = writeSummary('report', { turn: turn.turn, took, estimate })[language]
  const sentences = findings.slice(0, TOP_FINDINGS).map(({ text }) => text[language])
  return { summary, text: reportText(turn, overrun, language, sentences) }
}
