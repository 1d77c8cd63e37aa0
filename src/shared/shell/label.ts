/** Names a shell command by a short label, such as `npm test`, that is safe to store and to show. */
import { bashCommands } from './bash.ts'
import { powershellCommands } from './powershell.ts'
import type { SimpleCommand } from './simple-command.ts'
import * as known from './vocabulary.ts'

export type Shell = 'bash' | 'powershell'

export interface CommandLabel {
  /** A program's name, then only words of the vocabulary. It holds no argument of the command. */
  label: string
  purpose: known.Purpose
  /** The labelled program with all its arguments, to tell whether two scripts did the same. Never show or store it. */
  identity: string
  /** Whether the script fails when the labelled program does. If not, an exit code of 0 does not mean that it passed. */
  setsExitCode: boolean
  /** What the script's `sleep` commands add up to. It is Infinity when one is in a loop, or its length is not given. */
  sleepMs: number
}

/** The label of a script that names no program, or none with a name that is safe to show. */
const UNNAMED = '(script)'

/** The rest of a longer script is nearly always the content of a file. */
const MAX_SCRIPT_CHARS = 20_000
const MAX_NESTED_SHELLS = 3

/** Of a script's commands, the first one with the earliest purpose in this list gives the label. */
const PRECEDENCE: known.Purpose[] = ['test', 'build', 'lint', 'install', 'sleep', 'other', 'read', 'setup']

/** A shorter sleep beside another command only lets something settle. */
const MIN_LABELLED_SLEEP_MS = 1000
const SLEEP_UNIT_MS: Record<string, number> = { '': 1000, s: 1000, m: 60_000, h: 3_600_000 }

/** Short runs of letters and at most a version number, which no key or token looks like. */
const PROGRAM_NAME = /^(?=.{1,28}$)(?:[A-Z]?[a-z]{1,14}|[A-Z]{1,7})(?:[-_.][A-Za-z][a-z]{0,13}){0,3}(?:\d{1,2}|\+\+)?$/
const CMDLET_NAME = /^[A-Z][a-z]{1,10}(?:To|From|Each)?-(?:[A-Z][a-z]{1,11}){1,3}$/

const SHELL_PROGRAMS = new Map<string, Shell>([
  ...['bash', 'sh', 'zsh'].map((name) => [name, 'bash'] as const),
  ...['pwsh', 'powershell', 'cmd'].map((name) => [name, 'powershell'] as const),
])

/** Drops the folder, a Windows extension and a version: `C:\Python\python3.12.exe` is `python`. */
function programOf(word = ''): string {
  const file = word.slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1)
  return file.replace(/\.(?:exe|cmd|bat)$|(?<=.)@.*$/i, '').replace(/^(python|pip)[\d.]+$/, '$1')
}

/** The words from the program that really runs, past `sudo`, `timeout 60`, `npx`, `python -m` and the like. */
function unwrapped(words: string[]): string[] {
  let at = 0
  for (;;) {
    const program = programOf(words[at])
    if (program === 'command' && /^-v$/i.test(words[at + 1] ?? '')) return ['which', ...words.slice(at + 2)]
    let next = at
    if (known.WRAPPERS.has(program)) next += 1
    else if (known.WRAPPER_PAIRS.has(`${program}:${words[at + 1]}`)) next += 2
    else if ((program === 'python' || program === 'py') && words[at + 1] === '-m') next += 2
    else return words.slice(at)
    while (/^(?:-|\w+=|[\d.]+[smhd]?$)/.test(words[next] ?? ''))
      next += known.VALUED_OPTIONS.has(words[next] ?? '') ? 2 : 1
    if (next >= words.length) return words.slice(at)
    at = next
  }
}

function simpleCommands(script: string, shell: Shell, depth: number): SimpleCommand[] {
  const listed = (shell === 'bash' ? bashCommands : powershellCommands)(script.slice(0, MAX_SCRIPT_CHARS))
  return listed.flatMap((outer) => {
    const words = unwrapped(outer.words)
    const innerShell = SHELL_PROGRAMS.get(programOf(words[0]).toLowerCase())
    const flag = innerShell ? words.findIndex((word) => /^(?:-[a-z]{0,3}c|-command|\/c)$/i.test(word)) : -1
    if (!innerShell || flag < 0 || depth === MAX_NESTED_SHELLS) return { ...outer, words }
    return simpleCommands(words.slice(flag + 1).join(' '), innerShell, depth + 1).map((inner) => ({
      words: inner.words,
      writesFile: outer.writesFile || inner.writesFile,
      setsExitCode: outer.setsExitCode && inner.setsExitCode,
      inLoop: outer.inLoop || inner.inLoop,
    }))
  })
}

/** As much of a name such as `test:unit` as the vocabulary knows. */
function knownPart(word = ''): string | undefined {
  if (known.isKnownWord(word)) return word
  const parts = word.split(':')
  const unknownAt = parts.findIndex((part) => !known.isKnownWord(part))
  return parts.slice(0, unknownAt < 0 ? 3 : Math.min(unknownAt, 3)).join(':') || undefined
}

/** The known words that follow the program, such as `run build`. An unknown word counts only as an option's value. */
function subcommandOf(program: string, args: string[]): string[] {
  const isOption = (index: number): boolean => /^[-+]/.test(args[index] ?? '')
  const isValue = (word: string, index: number): boolean =>
    isOption(index - 1) && (!knownPart(word) || known.FOLDER_OPTIONS.has(args[index - 1] ?? ''))
  const at = args.findIndex((word, index) => !isOption(index) && !isValue(word, index))
  const first = knownPart(args[at])
  if (!first) return []
  const takesAnother = (first === 'run' && known.SCRIPT_RUNNERS.has(program)) || first === 'compose' || program === 'gh'
  const second = takesAnother ? knownPart(args.slice(at + 1).find((word) => !word.startsWith('-'))) : undefined
  if (first === 'run' && second === 'test' && program === 'npm') return [second]
  return second ? [first, second] : [first]
}

function purposeOf(program: string, subcommand: string[], args: string[]): known.Purpose {
  const word = subcommand.at(-1)?.split(':')[0] ?? ''
  if (program === 'git') return known.READING_GIT_WORDS.has(word) ? 'read' : 'other'
  const edits = args.some((arg) => (program === 'sed' ? /^-i/ : /^-(?:delete|exec)/).test(arg))
  if ((program === 'sed' || program === 'find') && edits) return 'other'
  return known.purposeOfWord(word) ?? (word ? undefined : known.purposeOfProgram(program)) ?? 'other'
}

function sleepOf({ words, inLoop }: SimpleCommand): number {
  const [, amount, unit = ''] = /^(\d*\.?\d+)([smh]?)$/.exec(words.at(-1) ?? '') ?? []
  if (inLoop || amount === undefined) return Infinity
  return Number(amount) * (/^-m/i.test(words[1] ?? '') ? 1 : (SLEEP_UNIT_MS[unit] ?? 0))
}

function labelOne(command: SimpleCommand): CommandLabel {
  const [first, ...args] = command.words
  const name = programOf(first)
  const program = name.toLowerCase()
  const found = { identity: command.words.join(' '), setsExitCode: command.setsExitCode, sleepMs: 0 }
  if (program === 'node' && args.includes('--test')) return { ...found, label: 'node --test', purpose: 'test' }
  const subcommand = known.WITH_SUBCOMMAND.has(program) ? subcommandOf(program, args) : []
  const usual = purposeOf(program, subcommand, args)
  const purpose = command.writesFile && (usual === 'read' || usual === 'setup') ? 'other' : usual
  if (purpose === 'sleep') return { ...found, label: 'sleep', purpose, sleepMs: sleepOf(command) }
  const isSafe = PROGRAM_NAME.test(name) || CMDLET_NAME.test(name)
  return { ...found, label: isSafe ? [name, ...subcommand].join(' ') : UNNAMED, purpose }
}

function labelScript(script: string, shell: Shell): CommandLabel {
  const all = simpleCommands(script, shell, 0).map(labelOne)
  const sleepMs = all.reduce((sum, one) => sum + one.sleepMs, 0)
  const rank = ({ purpose }: CommandLabel): number =>
    PRECEDENCE.indexOf(purpose === 'sleep' && sleepMs < MIN_LABELLED_SLEEP_MS ? 'setup' : purpose)
  const [main] = all.toSorted((a, b) => rank(a) - rank(b))
  return main
    ? { ...main, sleepMs }
    : { label: UNNAMED, purpose: 'other', identity: script, setsExitCode: true, sleepMs }
}

/** An agent runs the same few scripts again and again, and parsing one costs more than all else that is done for a call. */
const recent = new Map<string, { shell: Shell; label: CommandLabel }>()
const MAX_RECENT = 200
const MAX_RECENT_CHARS = 500

/**
 * Labels a script by the command in it that matters most: `cd app && CI=1 timeout 60 npm test | tail` is `npm test`.
 * A script that is not valid is labelled by as much of it as can be read. The result must not be changed.
 */
export function labelCommand(script: string, shell: Shell): CommandLabel {
  const seen = recent.get(script)
  if (seen?.shell === shell) return seen.label
  const label = labelScript(script, shell)
  if (recent.size >= MAX_RECENT) recent.clear()
  if (script.length <= MAX_RECENT_CHARS) recent.set(script, { shell, label })
  return label
}
