/** The sections that tell the state of the work. In each, `cap` is the size of one part, in characters. */
import type { GitState, Repository } from '../../../shared/ports/workspace.ts'
import type { Outlook } from '../../../shared/ports/successors.ts'
import { fence, oneLine } from '../../../shared/text.ts'
import { todoLine } from '../../log/entry.ts'
import type { BriefText } from '../../text/brief.ts'
import type { CheckRun, CommandRun, Facts, LineList } from '../facts/facts.ts'
import { asLine, inline, lastThatFit, paragraphs, quote, quoteLines, section, stack } from './markdown.ts'

const MAX_PLAN_CHARS = 20_000
const MAX_ANSWER_CHARS = 12_000
const MAX_COMMAND_CHARS = 2000

/** The end of a passing check's output holds its totals, and the rest is of little use. */
const MAX_PASSING_OUTPUT_CHARS = 400

/** What the person refused, the todos and a model's notes get this many times the room of another part. */
export const WEIGHT = 4

function listOf(facts: Facts, list: LineList, cap: number, words: BriefText): string {
  const lines = lastThatFit(facts[list], cap)
  return quoteLines(lines, facts[list].length - lines.length + (facts.unlisted[list] ?? 0), words)
}

export function planSections({ plan, proposedPlan }: Facts, cap: number, words: BriefText): string {
  const quotePlan = (text: string): string => quote(text, Math.min(cap, MAX_PLAN_CHARS), words)
  return paragraphs([
    plan && stack(words.plan, quotePlan(plan)),
    proposedPlan && stack(words.proposedPlan(words.review[proposedPlan.review]), quotePlan(proposedPlan.text)),
  ])
}

/** When not all fit, finished items are left out first, and then those that are furthest off. */
export function todoSection({ todos, beforeRequest }: Facts, cap: number, words: BriefText): string {
  const { completed = [], in_progress: begun = [] } = Object.groupBy(todos, ({ status }) => status)
  const waiting = todos.filter(({ status }) => status !== 'completed' && status !== 'in_progress')
  const leastNeededFirst = [...completed, ...waiting.toReversed(), ...begun]
  const missing = todos.length - lastThatFit(leastNeededFirst.map(todoLine), cap * WEIGHT).length
  const kept = new Set(leastNeededFirst.slice(missing))
  const lines = todos.filter((todo) => kept.has(todo)).map((todo) => asLine(todoLine(todo), cap * WEIGHT))
  return section(stack(words.todos, beforeRequest.todos && words.olderTodos), quoteLines(lines, missing, words))
}

export const refusedSection = (facts: Facts, cap: number, words: BriefText): string =>
  section(words.refused, listOf(facts, 'refused', cap * WEIGHT, words))

export const earlierBriefSection = ({ earlierBrief }: Facts, cap: number, words: BriefText): string =>
  section(words.earlierBrief, earlierBrief && quote(earlierBrief, cap * WEIGHT, words))

function ongoingSections(facts: Facts, cap: number, words: BriefText, outlook: Outlook): string {
  const staying = (['subagents', 'jobs', 'reminders', 'teamTasks'] as const)
    .filter((list) => list !== 'reminders' || !outlook.takesReminders)
    .map((list) => section(words.owned[list], listOf(facts, list, cap, words)))
  return paragraphs([
    section(words.oldSession, stack(...staying)),
    outlook.takesReminders && section(words.movedReminders, listOf(facts, 'reminders', cap, words)),
  ])
}

function gitList(git: GitState, list: 'commits' | 'changes', cap: number, words: BriefText): string {
  const lines = lastThatFit(git[list], cap)
  const hasMore = lines.length < git[list].length || git.hasMore[list]
  const body = stack(lines.length > 0 && fence(lines.join('\n')), hasMore && words.gitHasMore)
  return section(words.gitList[list], body) || words.gitNone[list]
}

function describeRepository({ root, state }: Repository, cap: number, words: BriefText): string {
  if (!state) return words.gitUnreadable(inline(root))
  return stack(
    words.gitPlace(inline(root), state.branch && inline(state.branch), state.head && inline(state.head)),
    gitList(state, 'commits', cap, words),
    gitList(state, 'changes', cap, words),
  )
}

function fileSections(facts: Facts, cap: number, words: BriefText): string {
  const { directory, reads } = facts
  const changed = stack(
    listOf(facts, 'files', cap, words),
    section(words.missingFiles, listOf(facts, 'missingFiles', cap, words)),
  )
  const paths = reads.map(({ path }) => path)
  const start = directory && words.pathsFrom(inline(directory))
  return paragraphs([
    section(stack(words.files, start), changed),
    section(stack(words.reads, !changed && start), quoteLines(lastThatFit(paths, cap), 0, words)),
  ])
}

function quoteRun({ command, workdir, output }: CommandRun, cap: number, words: BriefText, outputCap = cap): string {
  const whole = output.trimEnd()
  const end = whole.slice(Math.max(0, whole.length - Math.min(outputCap, MAX_COMMAND_CHARS)))
  return stack(
    workdir && words.ranIn(inline(workdir)),
    quote(command, Math.min(cap, MAX_COMMAND_CHARS), words),
    end && stack(words.outputEnd(whole.length - end.length, words.recall), fence(end)),
  )
}

function describeCheck(run: CheckRun, cap: number, words: BriefText): string {
  const { outcome, exitCode, isOutdated } = run
  const verdict = outcome === 'unclear' ? words.noVerdict(exitCode) : words.outcome[outcome]
  const outputCap = outcome === 'ok' ? Math.min(cap, MAX_PASSING_OUTPUT_CHARS) : cap
  return stack(isOutdated ? words.outdated(verdict) : verdict, quoteRun(run, cap, words, outputCap))
}

export function stateSections(facts: Facts, cap: number, words: BriefText, outlook: Outlook): string {
  const { goal, cutOffBy, repositories, checks, failure, lastAnswer } = facts
  return paragraphs([
    cutOffBy && words.turnCutOff(oneLine(cutOffBy, 20)),
    section(words.unknownCalls, listOf(facts, 'unknownCalls', cap, words)),
    earlierBriefSection(facts, cap, words),
    planSections(facts, cap, words),
    todoSection(facts, cap, words),
    goal && stack(words.goal(oneLine(goal.phase, 20)), quote(goal.objective, cap * WEIGHT, words)),
    ongoingSections(facts, cap, words, outlook),
    section(words.git, paragraphs(repositories.map((repository) => describeRepository(repository, cap, words)))),
    fileSections(facts, cap, words),
    refusedSection(facts, cap, words),
    section(words.neverRun, listOf(facts, 'neverRun', cap, words)),
    section(words.checks, paragraphs(checks.map((run) => describeCheck(run, cap, words)))),
    failure && stack(words.failure, quoteRun(failure, cap, words)),
    section(
      stack(words.lastAnswer, facts.beforeRequest.lastAnswer && words.olderAnswer),
      lastAnswer && quote(lastAnswer, Math.min(cap * WEIGHT, MAX_ANSWER_CHARS), words),
    ),
  ])
}
