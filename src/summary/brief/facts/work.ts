/** Collects what the agent did in a session: the files that it touched, its commands and how its last turn ended. */
import { dirname, join } from 'node:path'
import type { CallEntry, Entry, Outcome } from '../../log/entry.ts'
import { shellOf, workdirOf } from '../../../shared/log/tools.ts'
import { type CommandLabel, labelCommand, type Shell } from '../../../shared/shell/label.ts'
import type { Pausable } from '../../../shared/slices.ts'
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

/** The folder in which a call ran. */
function startOf({ name, args, directory }: CallEntry): string | undefined {
  const told = workdirOf(name, args)
  return told === undefined ? directory : absolute(told, directory)
}

/** The absolute paths of the files that a call read, with a file tool or with the shell. */
export function filesReadBy(call: CallEntry, label?: CommandLabel): string[] {
  const shell = shellOf(call.name)
  const files = shell ? viewedFiles(call.subject, label ?? labelCommand(call.subject, shell)) : call.readFiles
  return files.map((file) => absolute(file, startOf(call)))
}

/** Goes on from `earlier`. `directory` is where the successor will start; until the end, paths are absolute ones. */
export function* collectWork(
  entries: readonly Entry[],
  earlier: Facts,
  directory: string | undefined,
): Pausable<Partial<Facts>> {
  const inherited = (path: string): string => absolute(path, earlier.directory ?? directory)
  const folders = new Set(earlier.folders)
  const files = new Set([...earlier.missingFiles, ...earlier.files].map(inherited))
  const reads = new Map(earlier.reads.map(({ path, count }) => [inherited(path), count]))
  const refused = new Set(earlier.refused)
  const neverRun = new Set(earlier.neverRun)
  const unknownCalls = new Set(earlier.unknownCalls)
  /** By what they check, so that a run replaces one that only piped its output elsewhere. */
  const checks = new Map<string, CheckRun>()
  for (const run of earlier.checks) {
    // This log cannot tell how a job of the session before has ended.
    const outcome = run.outcome === 'running' ? 'unknown' : run.outcome
    checks.set(checkKey(run, labelCommand(run.command, 'bash')), { ...run, outcome })
  }
  let { failure } = earlier
  /** A job fails when it ends, which may be long after its call. */
  const failures = new Map<CallEntry, CommandRun>()
  let cutOffBy: string | undefined
  let turnHasRequest = false

  function outdateChecks(): void {
    for (const run of checks.values()) run.isOutdated = true
  }

  function countReads(paths: readonly string[]): void {
    for (const path of paths) {
      const count = (reads.get(path) ?? 0) + 1
      // Among files that were read equally often, the most recent then sort last.
      reads.delete(path)
      reads.set(path, count)
    }
  }

  function readScript(call: CallEntry, outcome: Exclude<Outcome, 'refused'>, shell: Shell): void {
    const { subject: command, output, exitCode } = call
    const label = labelCommand(command, shell)
    const start = startOf(call)
    const workdir = start && start !== call.directory ? seenFrom(directory, start) : undefined
    const run = { command, workdir, exitCode, output }
    // The edit comes first, since a script that edits and tests does so in that order.
    if (label.purpose !== 'read' && label.purpose !== 'sleep' && label.purpose !== 'test') outdateChecks()
    if (CHECKS.has(label.purpose)) {
      const key = checkKey(run, label)
      checks.delete(key)
      checks.set(key, { ...run, isOutdated: false, outcome: verdictOf(outcome, command, exitCode) })
      for (const oldest of [...checks.keys()].slice(0, -MAX_CHECKS)) checks.delete(oldest)
    } else if (outcome === 'failed' && label.purpose !== 'read') {
      // A search that fails has only found nothing.
      failure = run
      if (call.jobOutputs) failures.set(call, run)
    }
    if (start !== undefined)
      for (const folder of ['.', ...enteredBy(command)]) addLast(folders, absolute(folder, start))
    if (outcome !== 'ok') return
    if (command === failure?.command && workdir === failure.workdir) failure = undefined
    countReads(filesReadBy(call, label))
  }

  function readCall(call: CallEntry): void {
    const { name, subject, outcome, changedFiles } = call
    const line = `${name}: ${subject}`
    neverRun.delete(line)
    if (outcome === 'refused') return addLast(refused, line)
    if (call.neverRan) return addLast(neverRun, line)
    if (outcome === 'unknown') addLast(unknownCalls, line)
    if (outcome === 'ok') unknownCalls.delete(line)
    if (changedFiles.length > 0) outdateChecks()
    for (const path of changedFiles.map((file) => absolute(file, call.directory))) {
      addLast(files, path)
      addLast(folders, dirname(path))
    }
    const shell = shellOf(name)
    if (shell) readScript(call, outcome, shell)
    else countReads(filesReadBy(call))
  }

  for (const entry of entries) {
    if (entry.kind === 'call') yield readCall(entry)
    else if (entry.kind === 'job-end') failure = failures.get(entry.call) ?? failure
    else if (entry.kind === 'person') turnHasRequest ||= !entry.queued && !entry.midTurn
    else if (entry.kind === 'turn-end') {
      cutOffBy = entry.reason === 'completed' ? undefined : entry.reason
      // The agent has seen these calls cut off, and has since finished what the person asked next.
      if (!cutOffBy && turnHasRequest) unknownCalls.clear()
      turnHasRequest = false
    }
  }
  const mostRead = [...reads].toSorted((a, b) => a[1] - b[1]).slice(-MAX_READS)
  return {
    directory,
    folders: [...folders].slice(-MAX_FOLDERS),
    files: [...files].map((path) => seenFrom(directory, path)),
    reads: mostRead.map(([path, count]) => ({ path: seenFrom(directory, path), count })),
    refused: [...refused],
    neverRun: [...neverRun],
    unknownCalls: [...unknownCalls],
    checks: [...checks.values()],
    failure,
    cutOffBy,
  }
}
