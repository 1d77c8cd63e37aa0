/** Collects what the agent did in a session: the files that it touched, its commands and how its last turn ended. */
import { join } from 'node:path'
import type { Call, LogEntry, Outcome } from '../../shared/log-entry.ts'
import { type CommandLabel, labelCommand, type Shell } from '../../shared/shell/label.ts'
import type { CheckRun, CommandRun, Facts } from './facts.ts'
import { absolute, seenFrom } from './paths.ts'

const MAX_CHECKS = 6
const MAX_READS = 100

const VIEWERS = new Set(['cat', 'head', 'tail', 'sed', 'nl', 'Get-Content'])
const CHECKS = new Set(['test', 'build', 'lint'])

/** The usual ways to edit a file from the shell: in place, by a patch, from a here-document, by a fixer or by git. */
const SHELL_EDIT = new RegExp(
  String.raw`(?:^|[\n;&|(]|xargs|-exec) *(?:${[
    String.raw`(?:sed|perl)(?: -\w+)* (?:-[a-zA-Z]?i|--in-place)`,
    String.raw`(?:apply_)?patch\b`,
    String.raw`(?:cat(?: <<-? ?\S+)? ?>>?|tee(?: -a)? (?=\S+ <<)) ?(?!["']?/(?:tmp|dev)/)[^\s&>]`,
    String.raw`[\w./@ -]{1,100} --(?:fix|write)\b`,
    String.raw`git (?:apply(?! --(?:check|stat))|restore(?! --staged)|revert|merge|rebase|cherry-pick|reset --hard|checkout --)(?: |$)`,
  ].join('|')})`,
)
const SEARCHED_COMMAND_CHARS = 2000

export type WorkFacts = Pick<
  Facts,
  'directory' | 'files' | 'reads' | 'refused' | 'checks' | 'failure' | 'cutOffBy' | 'unknownCalls'
>

type Run = CommandRun & { outcome: Outcome }

function addLast<T>(items: Set<T>, item: T): void {
  items.delete(item)
  items.add(item)
}

/** The same program with the same arguments is the same check, unless it runs in another folder. */
function checkKey({ command, workdir = '' }: CommandRun, identity: string): string {
  const [, entered = ''] = /^\s*cd\s+(\S+)/.exec(command) ?? []
  return `${join(workdir, entered, '.')} ${identity}`
}

/** The words of a viewing command that look like paths. One that names no file is dropped when the paths are checked. */
function viewedFiles(command: string, { label, purpose, identity }: CommandLabel): string[] {
  if (purpose !== 'read' || !VIEWERS.has(label) || /\bcd\s|<</.test(command)) return []
  return identity
    .split(' ')
    .slice(1)
    .filter((word) => /^[^-].*[./]/.test(word))
}

/** Give `read` each entry of one log in order. It goes on from `earlier`, and holds paths as absolute ones. */
export class WorkCollector {
  readonly #directory: string | undefined
  readonly #files: Set<string>
  readonly #reads: Map<string, number>
  readonly #refused: Set<string>
  readonly #unknownCalls: Set<string>
  /** By what they check, so that a run replaces one that only piped its output elsewhere. */
  readonly #checks = new Map<string, CheckRun>()
  #failure: CommandRun | undefined
  #cutOffBy: string | undefined
  #turnHasRequest = false
  #shell: Shell = 'bash'

  /** `directory` is where the successor will start. */
  constructor(earlier: Facts, directory: string | undefined) {
    const inherited = (path: string): string => absolute(path, earlier.directory ?? directory)
    this.#directory = directory
    this.#files = new Set([...earlier.missingFiles, ...earlier.files].map(inherited))
    this.#reads = new Map(earlier.reads.map(({ path, count }) => [inherited(path), count]))
    this.#refused = new Set(earlier.refused)
    this.#unknownCalls = new Set(earlier.unknownCalls)
    this.#failure = earlier.failure
    for (const run of earlier.checks) {
      const key = checkKey(run, labelCommand(run.command, this.#shell).identity)
      // This log cannot tell how a job of the session before has ended.
      this.#checks.set(key, run.outcome === 'running' ? { ...run, outcome: 'unknown' } : run)
    }
  }

  read(entry: LogEntry): void {
    if (entry.kind === 'call') this.#call(entry)
    else if (entry.kind === 'job')
      this.#command(this.#runOf(entry.command, entry), labelCommand(entry.command, this.#shell), false)
    else if (entry.kind === 'message') this.#turnHasRequest ||= entry.from === 'person'
    else if (entry.kind === 'turn-end') this.#turnEnd(entry.reason)
  }

  facts(): WorkFacts {
    const directory = this.#directory
    const reads = [...this.#reads].map(([path, count]) => ({ path: seenFrom(directory, path), count }))
    return {
      directory,
      files: [...this.#files].map((path) => seenFrom(directory, path)),
      reads: reads.toSorted((a, b) => a.count - b.count).slice(-MAX_READS),
      refused: [...this.#refused],
      checks: [...this.#checks.values()].slice(-MAX_CHECKS),
      failure: this.#failure,
      cutOffBy: this.#cutOffBy,
      unknownCalls: [...this.#unknownCalls],
    }
  }

  #runOf(
    command: string,
    { output, outcome, directory, workdir }: Pick<Call, 'output' | 'outcome' | 'directory' | 'workdir'>,
  ): Run {
    const folder = workdir && absolute(workdir, directory)
    return {
      command,
      output,
      outcome,
      ...(folder && folder !== directory && { workdir: seenFrom(this.#directory, folder) }),
    }
  }

  #call(call: Call): void {
    const { name, subject, outcome, isCommand, directory, workdir, changedFiles, readFiles } = call
    const line = `${name}: ${subject}`
    if (outcome === 'refused') addLast(this.#refused, line)
    if (outcome === 'unknown') addLast(this.#unknownCalls, line)
    if (outcome === 'ok') this.#unknownCalls.delete(line)
    if (name === 'pwsh') this.#shell = 'powershell'
    const label = isCommand ? labelCommand(subject, this.#shell) : undefined
    // The edit comes first, since a script that edits and tests does so in that order.
    const editsByShell = label && outcome !== 'refused' && SHELL_EDIT.test(subject.slice(0, SEARCHED_COMMAND_CHARS))
    if (changedFiles.length > 0 || editsByShell)
      for (const [key, run] of this.#checks) this.#checks.set(key, { ...run, isOutdated: true })
    if (label) this.#command(this.#runOf(subject, call), label, true)
    const viewed = label && outcome === 'ok' ? viewedFiles(subject, label) : readFiles
    for (const path of changedFiles) addLast(this.#files, absolute(path, directory))
    const viewedFrom = workdir === undefined ? directory : absolute(workdir, directory)
    for (const path of viewed.map((file) => absolute(file, viewedFrom))) {
      const count = (this.#reads.get(path) ?? 0) + 1
      // Among files that were read equally often, the most recent then sort last.
      this.#reads.delete(path)
      this.#reads.set(path, count)
    }
  }

  /** `startsNow` is false for news of a job, which says nothing about the files that have changed since it started. */
  #command({ outcome, ...run }: Run, label: CommandLabel, startsNow: boolean): void {
    if (outcome === 'refused' || (outcome === 'stopped' && startsNow)) return
    const { purpose, identity, setsExitCode } = label
    if (CHECKS.has(purpose)) {
      const key = checkKey(run, identity)
      const isOutdated = !startsNow && (this.#checks.get(key)?.isOutdated ?? false)
      this.#checks.delete(key)
      this.#checks.set(key, {
        ...run,
        isOutdated,
        outcome: outcome === 'ok' && !setsExitCode ? 'unclear' : outcome,
      })
    } else if (outcome === 'failed' && purpose !== 'read') {
      // A search that fails has only found nothing.
      this.#failure = run
    }
    const isRerun = run.command === this.#failure?.command && run.workdir === this.#failure.workdir
    if (outcome === 'ok' && isRerun) this.#failure = undefined
  }

  #turnEnd(reason: string): void {
    this.#cutOffBy = reason === 'completed' ? undefined : reason
    // The agent has seen these calls cut off, and has since finished what the person asked next.
    if (reason === 'completed' && this.#turnHasRequest) this.#unknownCalls.clear()
    this.#turnHasRequest = false
  }
}
