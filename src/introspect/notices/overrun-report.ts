/** A turn as JSON: the report that the model reads, and the archive's record, which has the same structure. */
import { formatDuration } from '../../shared/duration.ts'
import type { JsonObject } from '../../shared/json.ts'
import type { Language } from '../../shared/language.ts'
import type { Notice } from '../../shared/ports/session.ts'
import { shares } from '../../shared/shares.ts'
import type { Finding } from '../../shared/wire.ts'
import { writeSummary } from '../../shared/wire/notices.ts'
import { TOP_FINDINGS } from '../findings/findings.ts'
import { REPORT_TYPE } from '../ledger/ledger.ts'
import { ActiveTime, activeMs, type Overrun, totalMs, type Turn } from '../ledger/turn.ts'
import { TEXT } from '../text/index.ts'

/** Findings after the first are left out of a report that would reach this size. */
const MAX_REPORT_CHARS = 1300

const NO_REFLECTION = new ActiveTime()

const ratios = (parts: readonly number[]): number[] => shares(parts, 10_000).map((units) => units / 10_000)

function toolPart(desc: string, ratio: number | undefined, time: ActiveTime): JsonObject {
  const rows = time.rankedTools()
  const rowRatios = ratios(rows.map(({ ms }) => ms))
  const details = rows.map(({ name, calls, ms }, index) => ({ name, calls, ms, ratio: rowRatios[index] }))
  return { desc, ratio, total_ms: time.toolMs, details }
}

function breakdown({ work, reflection = NO_REFLECTION, humanMs, waits }: Turn, language: Language): JsonObject {
  const desc = TEXT[language].report
  const [tool, model, introspect, human] = ratios([work.toolMs, work.modelMs, reflection.totalMs, humanMs])
  const [innerTool, innerModel] = ratios([reflection.toolMs, reflection.modelMs])
  return {
    tool: toolPart(desc.tool, tool, work),
    model: {
      desc: desc.model,
      ratio: model,
      total_ms: work.modelMs,
      ...(work.backoffMs > 0 && { retry_ms: work.backoffMs }),
      ...(work.model.compactionMs > 0 && { compaction_ms: work.model.compactionMs }),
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
    desc: TEXT[language].report.record,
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
  const text = JSON.stringify({
    ...start,
    ...describeTurn(turn, overrun, language),
    desc: TEXT[language].report.report,
  })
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
