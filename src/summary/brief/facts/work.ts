/** Collects what the agent did in a session: the files that it touched, its commands and how its last turn ended. */
import { dirname, join } from 'node:path'
import type { Call, Entry } from '../../log/entry.ts'
import { shellOf } from '../../../shared/log/tools.ts'
import { type CommandLabel, labelCommand, type Shell } from '../../../shared/shell/label.ts'
import { verdictOf } from './exit-code.ts'
import type { CheckRun, CommandRun, Facts } from './facts.ts'
import { absolute, seenFrom } from './paths.ts'

const MAX_CHECKS = 6
const MAX_READS = 12
const MAX_FOLDERS = 200

const VIEWERS = new Set(['cat', 'head', 'tail', 'sed', 'nl', 'Get-Content'])
const CHECKS = new Set(['test', 'build', 'lint'])

/** The folder that a script enters, or points git at. A wrong match costs one look for a repository. */
const ENTERED = /(?:^|[\s;&|(])(?:cd|pushd|git -C) +(?:"([^"]+)"|'([^']+)'|([^\s;&|)]+))/g
const SEARCHED_CHARS = 2000

type WorkFacts = Pick<
  Facts,
  | 'directory'
  | 'folders'
  | 'files'
  | 'reads'
  | 'refused'
  | 'neverRun'
  | 'unknownCalls'
  | 'checks'
  | 'failure'
  | 'cutOffBy'
>

type Run = Pick<Call, 'output' | 'outcome' | 'exitCode' | 'directory' | 'workdir'>

function addLast<T>(items: Set<T>, item: T): void {
  items.delete(item)
  items.add(item)
}

const enteredBy = (command: string): string[] =>
  [...command.slice(0, SEARCHED_CHARS).matchAll(ENTERED)].map((match) => match[1] ?? match[2] ?? match[3] ?? '')

/** The same program with the same arguments is the same check, unless it runs in another folder. */
const checkKey = ({ command, workdir = '' }: CommandRun, { identity }: CommandLabel): string =>
  `${join(workdir, ...enteredBy(command), '.')} ${identity}`

/** The words of a viewing command that look like paths. One that names no file is dropped when the paths are checked. */
function viewedFiles(command: string, { label, purpose, identity }: CommandLabel): string[] {
  if (purpose !== 'read' || !VIEWERS.has(label) || /\bcd\s|<</.test(command)) return []
  const [, ...words] = identity.split(' ')
  return words.filter((word) => /^[^-].*[./]/.test(word))
}

/** Give `read` each entry of one log in order. It goes on from `earlier`, and holds paths as absolute ones. */
export class WorkCollector {
  readonly #directory: string | undefined
  readonly #folders: Set<string>
  readonly #files: Set<string>
  readonly #reads: Map<string, number>
  readonly #refused: Set<string>
  readonly #neverRun: Set<string>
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
    this.#folders = new Set(earlier.folders)
    this.#files = new Set([...earlier.missingFiles, ...earlier.files].map(inherited))
    this.#reads = new Map(earlier.reads.map(({ path, count }) => [inherited(path), count]))
    this.#refused = new Set(earlier.refused)
    this.#neverRun = new Set(earlier.neverRun)
    this.#unknownCalls = new Set(earlier.unknownCalls)
    this.#failure = earlier.failure
    for (const run of earlier.checks) {
      // This log cannot tell how a job of the session before has ended.
      const outcome = run.outcome === 'running' ? 'unknown' : run.outcome
      this.#checks.set(checkKey(run, labelCommand(run.command, this.#shell)), { ...run, outcome })
    }
  }

  read(entry: Entry): void {
    if (entry.kind === 'call') this.#call(entry)
    else if (entry.kind === 'job') this.#command(entry.command, entry, labelCommand(entry.command, this.#shell), false)
    else if (entry.kind === 'message')
      this.#turnHasRequest ||= entry.from === 'person' && !entry.queued && !entry.midTurn
    else if (entry.kind === 'turn-end') this.#turnEnd(entry.reason)
  }

  facts(): WorkFacts {
    const directory = this.#directory
    const reads = [...this.#reads].toSorted((a, b) => a[1] - b[1]).slice(-MAX_READS)
    return {
      directory,
      folders: [...this.#folders].slice(-MAX_FOLDERS),
      files: [...this.#files].map((path) => seenFrom(directory, path)),
      reads: reads.map(([path, count]) => ({ path: seenFrom(directory, path), count })),
      refused: [...this.#refused],
      neverRun: [...this.#neverRun],
      unknownCalls: [...this.#unknownCalls],
      checks: [...this.#checks.values()],
      failure: this.#failure,
      cutOffBy: this.#cutOffBy,
    }
  }

  #call(call: Call): void {
    const { name, subject, outcome, directory, changedFiles } = call
    const line = `${name}: ${subject}`
    this.#neverRun.delete(line)
    if (outcome === 'refused') return addLast(this.#refused, line)
    if (call.neverRan) return addLast(this.#neverRun, line)
    if (outcome === 'unknown') addLast(this.#unknownCalls, line)
    if (outcome === 'ok') this.#unknownCalls.delete(line)
    if (changedFiles.length > 0) this.#outdateChecks()
    for (const path of changedFiles.map((file) => absolute(file, directory))) {
      addLast(this.#files, path)
      addLast(this.#folders, dirname(path))
    }
    if (call.isCommand) this.#script(call)
    else this.#countReads(call.readFiles, directory)
  }

  #script(call: Call): void {
    const { subject, directory, workdir } = call
    this.#shell = shellOf(call.name) ?? this.#shell
    const label = labelCommand(subject, this.#shell)
    // The edit comes first, since a script that edits and tests does so in that order.
    if (label.purpose !== 'read' && label.purpose !== 'sleep' && label.purpose !== 'test') this.#outdateChecks()
    this.#command(subject, call, label, true)
    const start = workdir === undefined ? directory : absolute(workdir, directory)
    if (start !== undefined)
      for (const folder of ['.', ...enteredBy(subject)]) addLast(this.#folders, absolute(folder, start))
    if (call.outcome === 'ok') this.#countReads(viewedFiles(subject, label), start)
  }

  #outdateChecks(): void {
    for (const run of this.#checks.values()) run.isOutdated = true
  }

  #countReads(files: readonly string[], directory: string | undefined): void {
    for (const path of files.map((file) => absolute(file, directory))) {
      const count = (this.#reads.get(path) ?? 0) + 1
      // Among files that were read equally often, the most recent then sort last.
      this.#reads.delete(path)
      this.#reads.set(path, count)
    }
  }

  /** `startsNow` is false for news of a job, which says nothing about the files that have changed since it started. */
  #command(command: string, call: Run, label: CommandLabel, startsNow: boolean): void {
    const { outcome, output, exitCode, directory } = call
    if (outcome === 'refused') return
    const folder = call.workdir && absolute(call.workdir, directory)
    const workdir = folder && folder !== directory ? seenFrom(this.#directory, folder) : undefined
    const run = { command, workdir, exitCode, output }
    if (CHECKS.has(label.purpose)) {
      const key = checkKey(run, label)
      const isOutdated = !startsNow && (this.#checks.get(key)?.isOutdated ?? true)
      this.#checks.delete(key)
      this.#checks.set(key, { ...run, isOutdated, outcome: verdictOf(outcome, command, exitCode) })
      for (const oldest of [...this.#checks.keys()].slice(0, -MAX_CHECKS)) this.#checks.delete(oldest)
    } else if (outcome === 'failed' && label.purpose !== 'read') {
      // A search that fails has only found nothing.
      this.#failure = run
    }
    const isRerun = command === this.#failure?.command && workdir === this.#failure.workdir
    if (outcome === 'ok' && isRerun) this.#failure = undefined
  }

  #turnEnd(reason: string): void {
    this.#cutOffBy = reason === 'completed' ? undefined : reason
    // The agent has seen these calls cut off, and has since finished what the person asked next.
    if (reason === 'completed' && this.#turnHasRequest) this.#unknownCalls.clear()
    this.#turnHasRequest = false
  }
}
