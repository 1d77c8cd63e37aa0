/** The six tools. They only check and answer: the ledger changes when dsh logs that a call succeeded. */
import { asCount, asObject, asText, type JsonObject } from '../shared/json.ts'
import type { Language } from '../shared/language.ts'
import type { Tool } from '../shared/ports/host.ts'
import type { Session } from '../shared/ports/session.ts'
import { runInSlices } from '../shared/slices.ts'
import { TOOL_PREFIX, TOOL_VERBS, type ToolVerb } from '../shared/wire.ts'
import { findingsForModel, TOP_FINDINGS } from './findings/findings.ts'
import { explain } from './findings/turn-analysis.ts'
import { noBuckets } from './ledger/figures.ts'
import { snakeCase } from './reports/json.ts'
import type { IntrospectConfig } from './config.ts'
import { activeMs, bucketsOf, isEstimate, MAX_ESTIMATE_MS, overrunOf, totalMs, type Turn } from './ledger/turn.ts'
import type { SessionView } from './sessions/session-view.ts'
import { TEXT } from './text/index.ts'

interface Behaviour extends Pick<Tool, 'output' | 'render'> {
  parameters?: JsonObject
  run(args: JsonObject, view: SessionView): JsonObject | Promise<JsonObject>
}

const [INTEGER, BOOLEAN, STRING] = [{ type: 'integer' }, { type: 'boolean' }, { type: 'string' }]

function object(required: JsonObject, optional: JsonObject = {}): JsonObject {
  const names = Object.keys(required)
  return { type: 'object', properties: { ...required, ...optional }, ...(names.length > 0 && { required: names }) }
}

const stateName = (dormant: boolean): string => (dormant ? 'dormant' : 'active')

function turnFigures(turn: Turn): JsonObject {
  const overrun = overrunOf(turn)
  return {
    turn: turn.turn,
    estimate_ms: overrun?.estimateMs ?? null,
    actual_ms: activeMs(turn),
    overrun_ms: overrun?.overrunMs ?? null,
    overrun_ratio: overrun?.ratio ?? null,
    time_consume_total_ms: totalMs(turn),
  }
}

async function runningTurn(turn: Turn, language: Language): Promise<JsonObject> {
  const findings = findingsForModel(await runInSlices(explain(turn, ''))).slice(0, TOP_FINDINGS)
  return {
    ...turnFigures(turn),
    totals: snakeCase(bucketsOf(turn)),
    findings: findings.map(({ text }) => text[language]),
  }
}

async function status({ ledger, now }: SessionView, language: Language): Promise<JsonObject> {
  const [current, last] = [ledger.peek(now), ledger.history.turns.at(-1)]
  return {
    state: stateName(ledger.dormant),
    dormant: ledger.dormant,
    introspection_open: ledger.running?.clock.windowOpen ?? false,
    running_turn: current ? await runningTurn(current, language) : null,
    last_turn: last ? turnFigures(last) : null,
    totals: snakeCase(last ? bucketsOf(last) : noBuckets()),
  }
}

function behaviours(config: () => IntrospectConfig, language: Language): Record<ToolVerb, Behaviour> {
  const text = TEXT[language].tools
  const switchTo = (dormant: boolean): Behaviour => ({
    parameters: object({ reason: STRING }),
    output: object({ state: STRING, changed: BOOLEAN }),
    run({ reason }, { ledger }) {
      if (asText(reason).trim() === '') throw new Error(text.blankReason)
      return { state: stateName(dormant), changed: ledger.dormant !== dormant }
    },
    render: ({ changed }) => text.state(dormant, changed === true),
  })
  return {
    estimate: {
      parameters: object({ estimateMs: INTEGER }),
      output: object(
        { recorded: BOOLEAN, estimate_ms: INTEGER },
        { calibration: object({ turns: INTEGER, median_ratio: { type: 'number' } }) },
      ),
      run({ estimateMs }, { ledger }) {
        if (!isEstimate(estimateMs)) throw new Error(text.badEstimate(MAX_ESTIMATE_MS))
        const known = ledger.history.calibration(config().maxTurnHistory)
        const calibration = known && { calibration: { turns: known.turns, median_ratio: known.medianRatio } }
        return { recorded: true, estimate_ms: estimateMs, ...calibration }
      },
      render(value) {
        const recorded = text.recorded(asCount(value.estimate_ms))
        const { turns, median_ratio: ratio } = asObject(value.calibration)
        return turns
          ? `${recorded} ${text.calibration({ turns: asCount(turns), medianRatio: asCount(ratio) })}`
          : recorded
      },
    },
    start: {
      output: object({ started: BOOLEAN }),
      run(_args, { ledger: { dormant, injection, running } }) {
        if (dormant) throw new Error(text.dormant)
        if (!injection) throw new Error(text.noReport)
        if (running?.clock.windowOpen) throw new Error(text.alreadyOpen)
        return { started: true }
      },
      render: () => text.started,
    },
    stop: {
      output: object({ stopped: BOOLEAN }),
      run(_args, { ledger }) {
        if (!ledger.running?.clock.windowOpen) throw new Error(text.notOpen)
        return { stopped: true }
      },
      render: () => text.stopped,
    },
    shut: switchTo(true),
    waken: switchTo(false),
    status: {
      output: object({
        state: STRING,
        dormant: BOOLEAN,
        introspection_open: BOOLEAN,
        running_turn: {},
        last_turn: {},
        totals: { type: 'object' },
      }),
      run: (_args, view) => status(view, language),
      render: (value) => JSON.stringify(value),
    },
  }
}

export function introspectTools(
  viewOf: (session: Session) => SessionView,
  config: () => IntrospectConfig,
  language: Language,
): Tool[] {
  const text = TEXT[language].tools
  const byVerb = behaviours(config, language)
  return TOOL_VERBS.map((verb) => {
    const { parameters = object({}), output, run, render } = byVerb[verb]
    return {
      name: TOOL_PREFIX + verb,
      description: text.describe[verb],
      parameters,
      output,
      render,
      run(args, session) {
        if (!session || session.isSubagent) throw new Error(text.mainOnly)
        return run(args, viewOf(session))
      },
    }
  })
}
