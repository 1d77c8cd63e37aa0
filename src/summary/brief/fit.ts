/** Makes facts fit their limits. */
import { keepEnd, keepEnds, oneLine } from '../../shared/text.ts'
import { type CommandRun, type Facts, mapLineLists } from './facts.ts'
import { briefLimits, fitQuotes, MAX_REQUEST_CHARS, MIN_CUT_CHARS, selectQuotes } from './fit-conversation.ts'

const MAX_GOAL_CHARS = 80_000
const MAX_PLAN_CHARS = 20_000
const MAX_ANSWER_CHARS = 12_000
const MAX_COMMAND_CHARS = 2000
const MAX_LINE_CHARS = 1000
const MAX_LIST_LINES = 2000

/** The end of a passing check's output holds its totals, and the rest is of little use. */
const MAX_PASSING_OUTPUT_CHARS = 400

/** Leaves out what cannot fit however it is shortened, and cuts no text. So it can run before secrets are removed. */
export function dropSurplus(facts: Facts): Facts {
  const unlisted = mapLineLists(
    (list) => (facts.unlisted[list] ?? 0) + Math.max(0, facts[list].length - MAX_LIST_LINES),
  )
  return {
    ...facts,
    ...selectQuotes(facts, briefLimits(MAX_REQUEST_CHARS)),
    ...mapLineLists((list) => facts[list].slice(-MAX_LIST_LINES)),
    unlisted: Object.fromEntries(Object.entries(unlisted).filter(([, count]) => count > 0)),
  }
}

export const asLine = (text: string): string => oneLine(keepEnds(text, MAX_LINE_CHARS), Infinity)

/** `cap` lowers every limit that is above it. Run this after redaction: half a secret is no longer recognised. */
export function fitFacts(whole: Facts, cap = MAX_REQUEST_CHARS): Facts {
  const facts = dropSurplus(whole)
  const { goal, plan, proposedPlan, failure, openQuestion, earlierBrief } = facts
  const longest = Math.max(cap, MIN_CUT_CHARS)
  const cut = (text: string, limit: number): string => keepEnds(text, Math.min(limit, longest))
  const fitRun = <Run extends CommandRun>(run: Run, outputLimit = MAX_COMMAND_CHARS): Run => ({
    ...run,
    command: cut(run.command, MAX_COMMAND_CHARS),
    output: keepEnd(run.output, Math.min(outputLimit, longest)),
  })
  return {
    ...facts,
    ...fitQuotes(facts, briefLimits(cap)),
    // Two lines can become the same when their secrets are removed.
    ...mapLineLists((list) => [...new Set(facts[list].map(asLine))]),
    goal: goal && { ...goal, objective: cut(goal.objective, MAX_GOAL_CHARS) },
    plan: plan && cut(plan, MAX_PLAN_CHARS),
    proposedPlan: proposedPlan && { ...proposedPlan, text: cut(proposedPlan.text, MAX_PLAN_CHARS) },
    checks: facts.checks.map((run) => fitRun(run, run.outcome === 'ok' ? MAX_PASSING_OUTPUT_CHARS : undefined)),
    failure: failure && fitRun(failure),
    openQuestion: openQuestion && cut(openQuestion, MAX_ANSWER_CHARS),
    lastAnswer: cut(facts.lastAnswer, MAX_ANSWER_CHARS),
    earlierBrief: earlierBrief && keepEnds(earlierBrief, longest),
  }
}
