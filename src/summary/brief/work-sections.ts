/** The sections of a brief that tell the state of the work: the repository, files, commands and what still runs. */
import type { Outlook } from '../../shared/ports/successors.ts'
import { oneLine } from '../../shared/text.ts'
import type { BriefText } from './brief-text.ts'
import type { CommandRun, Facts, GitState, LineList } from './facts.ts'
import { asLine } from './fit.ts'
import { inline, lastThatFit, paragraphs, quote, quoteList, section, stack } from './markdown.ts'

const MAX_READS_SHOWN = 12

/** A refusal is a rule of the person's, so it gets this many times the room of another list. */
const REFUSED_WEIGHT = 4

const listOf = (facts: Facts, list: LineList, cap: number, words: BriefText): string =>
  quoteList(facts[list], cap, words, facts.unlisted[list])

/** `stopped` means that the person cancelled the last turn, and has asked for nothing since. */
export function cutOffSections(facts: Facts, cap: number, words: BriefText, stopped: boolean): string {
  const { cutOffBy } = facts
  return paragraphs([
    stopped ? words.stopped : cutOffBy && words.turnCutOff(oneLine(cutOffBy, 20)),
    section(words.unknownCalls, listOf(facts, 'unknownCalls', cap, words)),
  ])
}

export function ongoingSections(facts: Facts, cap: number, words: BriefText, outlook: Outlook): string {
  const staying = (['subagents', 'jobs', 'reminders', 'teamTasks'] as const)
    .filter((list) => list !== 'reminders' || !outlook.takesReminders)
    .map((list) => section(words.owned[list], listOf(facts, list, cap, words)))
  return paragraphs([
    section(words.oldSession, stack(...staying)),
    outlook.takesReminders && section(words.movedReminders, listOf(facts, 'reminders', cap, words)),
    !outlook.canDelegate && words.cannotDelegate,
  ])
}

function gitList(git: GitState, list: 'commits' | 'changes', cap: number, words: BriefText): string {
  // The space that starts a line of `git status` says that the change is not staged.
  const { text, unlisted } = lastThatFit(list === 'changes' ? git.changes : git.commits.map(asLine), cap)
  const hasMore = unlisted > 0 || git.hasMore[list]
  return section(words.gitList[list], stack(text, hasMore && words.gitHasMore)) || words.gitNone[list]
}

export function gitSection({ git }: Facts, cap: number, words: BriefText): string {
  if (typeof git !== 'object') return section(words.git, git && words.gitUnreadable)
  return stack(
    words.git,
    words.gitPlace(inline(git.root), git.branch && inline(git.branch), git.head && inline(git.head)),
    gitList(git, 'commits', cap, words),
    gitList(git, 'changes', cap, words),
  )
}

export function fileSections(facts: Facts, cap: number, words: BriefText): string {
  const { directory, git, reads } = facts
  const hasGit = typeof git === 'object'
  const changed = stack(
    listOf(facts, 'files', cap, words),
    section(words.missingFiles, listOf(facts, 'missingFiles', cap, words)),
  )
  const paths = reads.slice(-MAX_READS_SHOWN).map(({ path }) => asLine(path))
  const start = directory && words.pathsFrom(inline(directory))
  return paragraphs([
    // Beside git's lists, "None" would read as if nothing had changed.
    (changed || !hasGit) &&
      stack(hasGit ? words.filesBesideGit : words.files, changed && start, changed || words.noFiles),
    section(stack(words.reads, !changed && start), lastThatFit(paths, cap).text),
    section(words.refused, listOf(facts, 'refused', cap * REFUSED_WEIGHT, words)),
  ])
}

const quoteRun = ({ command, workdir, output }: CommandRun, words: BriefText): string =>
  stack(
    workdir && words.ranIn(inline(workdir)),
    quote(command, words),
    output && stack(words.outputEnd, quote(output.trimEnd(), words)),
  )

export function commandSections({ checks, failure }: Facts, words: BriefText): string {
  const runs = checks.map((run) => stack(words.check(words.outcome[run.outcome], run.isOutdated), quoteRun(run, words)))
  return paragraphs([
    section(words.checks, paragraphs(runs)),
    failure && stack(words.failure, quoteRun(failure, words)),
  ])
}
