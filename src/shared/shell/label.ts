/** Names a shell command by a short label, such as `npm test`, that is safe to store and to show. */
import { bashCommands } from './bash.ts'
import { powershellCommands } from './powershell.ts'
import type { SimpleCommand } from './simple-command.ts'
import * as known from './vocabulary.ts'

export type Shell = 'bash' | 'powershell'

export interface CommandLabel {
  /** A program's name, then only words of the vocabulary. It holds no argument of the command. */
  readonly label: string
  readonly purpose: known.Purpose
  /** The labelled program with all its arguments, to tell whether two scripts did the same. Never show or store it. */
  readonly identity: string
  /** Whether the script fails when the labelled program does. If not, an exit code of 0 does not mean that it passed. */
  readonly setsExitCode: boolean
  /** What the script's `sleep` commands add up to. It is Infinity when one is in a loop, or its length is not given. */
  readonly sleepMs: number
}

/** The label of a script that names no program, or none with a name that is safe to show. */
const UNNAMED = '(script)'

/** The rest of a longer script is nearly always the content of a file. */
const MAX_SCRIPT_CHARS = 20_000
const MAX_NESTED_SHELLS = 3

/**
 * Of a script's commands, the first one of the earliest kind in this list gives the label. A `brief` command is one of
 * purpose `other` that is not expected to take the script's time, so a sleep beside it is the script's point.
 */
const PRECEDENCE = ['test', 'build', 'lint', 'install', 'other', 'sleep', 'brief', 'read', 'setup'] as const

/** One command of a script, with what it is for. */
interface Candidate {
  command: SimpleCommand
  /** The program as it was written, and the known words after it. */
  name: string
  subcommand: string[]
  purpose: known.Purpose
  kind: (typeof PRECEDENCE)[number]
}

/** A shorter sleep beside another command only lets something settle. */
const MIN_LABELLED_SLEEP_MS = 1000
const SLEEP_UNIT_MS: Record<string, number> = { '': 1000, s: 1000, m: 60_000, h: 3_600_000 }

/** Short runs of letters and at most a version number, which no key or token looks like. */
const PROGRAM_NAME = /^(?=.{1,28}$)(?:[A-Z]?[a-z]{1,14}|[A-Z]{1,7})(?:[-_.][A-Za-z][a-z]{0,13}){0,3}(?:\d{1,2}|\+\+)?$/
const CMDLET_NAME = /^[A-Z][a-z]{1,10}(?:To|From|Each)?-(?:[A-Z][a-z]{1,11}){1,3}$/

const SAVES_FILE = /^(?:-[a-z]{0,5}o|--output|--remote-name|-outfile)$/i
const NO_FILE = /^(?:--spider|(?:-\w+)?-|\/dev\/null|nul|\$null)$/i

const SHELL_PROGRAMS = new Map<string, Shell>([
  ...['bash', 'sh', 'zsh'].map((name) => [name, 'bash'] as const),
  ...['pwsh', 'powershell', 'cmd'].map((name) => [name, 'powershell'] as const),
])

/** Drops the folder, a Windows extension and a version: `C:\Python\python3.12.exe` is `python`. */
function programOf(word = ''): string {
  if (/^[a-z]*$/.test(word)) return word
  const file = word.slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1)
  return file.replace(/\.(?:exe|cmd|bat)$|(?<=.)@.*$/i, '').replace(/^(python|pip)[\d.]+$/, '$1')
}

/** How many words at `at` only start another program: `sudo` is one, `uv run` two, and a program itself none. */
function wrapperLength(words: string[], at: number): number {
  const program = programOf(words[at])
  if (known.WRAPPERS.has(program)) return 1
  if (known.WRAPPER_PAIRS.has(`${program}:${words[at + 1]}`)) return 2
  if (known.BINARY_RUNNERS.has(program)) return Number(known.isWork(known.purposeOfProgram(words[at + 1] ?? '')))
  if (program !== 'python' && program !== 'py') return 0
  if (programOf(words[at + 1]) === 'manage.py') return 1
  const options = words.slice(at + 1, at + 5)
  const last = options.findIndex((word) => !/^-(?:[BEIOsu]+|[\d.]+)$/.test(word))
  return options[last] === '-m' ? last + 2 : 0
}

/**
 * Where the program is, after a wrapper's own options from `from` on, or -1. The word after an option that we do not
 * know may be its value, such as a token, so from there on only a program that we know is taken.
 */
function wrappedAt(words: string[], from: number): number {
  let isSure = true
  for (let at = from; at < words.length; at++) {
    const word = words[at] ?? ''
    if (known.VALUED_OPTIONS.has(word)) at++
    else if (/^(?:[\w-]+=|[\d.]+[smhd]?$)/.test(word)) continue
    else if (word.startsWith('-')) isSure &&= known.PLAIN_OPTIONS.has(word) || /^(?:-|\d+$)/.test(words[at + 1] ?? '')
    else if (isSure || known.isKnownProgram(programOf(word))) return at
  }
  return -1
}

/** The words from the program that really runs, past `sudo`, `timeout 60`, `npx`, `python -m` and the like. */
function unwrapped(words: string[]): string[] {
  let at = 0
  for (;;) {
    if (words[at] === 'command' && /^-v$/i.test(words[at + 1] ?? '')) return ['which', ...words.slice(at + 2)]
    const length = wrapperLength(words, at)
    const next = length > 0 ? wrappedAt(words, at + length) : -1
    if (next < 0) return words.slice(at)
    at = next
  }
}

/** Where a shell's `-c` is, or -1. After the name of a script file, `-c` is that script's own option. */
function scriptFlagAt(words: string[]): number {
  const isFlag = (word: string): boolean => /^(?:-[a-z]{0,3}c|-command|\/c)$/i.test(word)
  const isFile = (word: string, index: number): boolean =>
    index > 0 && !/^(?:[-+]|\/\w$)/.test(word) && !/^(?:-[a-z]*o|-ex\w*|-ep)$/i.test(words[index - 1] ?? '')
  const at = words.findIndex((word, index) => isFlag(word) || isFile(word, index))
  return isFlag(words[at] ?? '') ? at : -1
}

function simpleCommands(script: string, shell: Shell, depth: number): SimpleCommand[] {
  const found: SimpleCommand[] = []
  for (const outer of (shell === 'bash' ? bashCommands : powershellCommands)(script.slice(0, MAX_SCRIPT_CHARS))) {
    const words = (outer.words = unwrapped(outer.words))
    const innerShell = SHELL_PROGRAMS.get(programOf(words[0]).toLowerCase())
    const flag = innerShell ? scriptFlagAt(words) : -1
    if (!innerShell || flag < 0 || depth === MAX_NESTED_SHELLS) {
      found.push(outer)
      continue
    }
    for (const inner of simpleCommands(words.slice(flag + 1).join(' '), innerShell, depth + 1)) {
      found.push({
        words: inner.words,
        writesFile: outer.writesFile || inner.writesFile,
        setsExitCode: outer.setsExitCode && inner.setsExitCode,
        inLoop: outer.inLoop || inner.inLoop,
        inBackground: outer.inBackground || inner.inBackground,
      })
    }
  }
  return found
}

/** As much of a name such as `test:unit` as the vocabulary knows. */
function knownPart(word = ''): string | undefined {
  if (known.isKnownWord(word)) return word
  const parts = word.split(':')
  const unknownAt = parts.findIndex((part) => !known.isKnownWord(part))
  return parts.slice(0, unknownAt < 0 ? 3 : Math.min(unknownAt, 3)).join(':') || undefined
}

/** The verb of a Gradle task: `:app:testDebugUnitTest` is `test`. An option stays as it is. */
const gradleVerb = (arg: string): string => /^(?:[\w:][\w:-]*:|:)?([a-z]+)(?:[A-Z]\w*)?$/.exec(arg)?.[1] ?? arg

/** The known words that follow the program, such as `run build`. An unknown word counts only as an option's value. */
function subcommandOf(program: string, args: string[]): string[] {
  const isOption = (index: number): boolean => /^[-+]/.test(args[index] ?? '')
  const isValue = (word: string, index: number): boolean =>
    index > 0 && isOption(index - 1) && (!knownPart(word) || known.FOLDER_OPTIONS.has(args[index - 1] ?? ''))
  // `mvn clean install` is an install.
  const isPrelude = (word: string, index: number): boolean => word === 'clean' && !!knownPart(args[index + 1])
  const at = args.findIndex((word, index) => !isOption(index) && !isValue(word, index) && !isPrelude(word, index))
  const first = knownPart(args[at])
  if (!first) return []
  const takesAnother =
    (first === 'run' && known.SCRIPT_RUNNERS.has(program)) || first === 'compose' || first === 'pip' || program === 'gh'
  const second = takesAnother ? knownPart(args.slice(at + 1).find((word) => !word.startsWith('-'))) : undefined
  if (first === 'run' && second === 'test' && program === 'npm') return [second]
  return second ? [first, second] : [first]
}

function purposeOf(program: string, subcommand: string[], args: string[]): known.Purpose {
  const word = subcommand.at(-1)?.replace(/:.*/, '') ?? ''
  if (program === 'git') return known.READING_GIT_WORDS.has(word) ? 'read' : 'other'
  if (program === 'sed' && args.some((arg) => arg.startsWith('-i'))) return 'other'
  if (program === 'find' && args.some((arg) => /^-(?:delete|exec)/.test(arg))) return 'other'
  return (word ? known.purposeOfWord(word) : known.purposeOfProgram(program)) ?? 'other'
}

function sleepOf({ words, inLoop, inBackground }: SimpleCommand): number {
  if (inBackground) return 0
  const [, amount, unit = ''] = /^(\d*\.?\d+)([smh]?)$/.exec(words.at(-1) ?? '') ?? []
  if (inLoop || amount === undefined) return Infinity
  return Number(amount) * (/^-m/i.test(words[1] ?? '') ? 1 : (SLEEP_UNIT_MS[unit] ?? 0))
}

/** Whether a program that can also probe is fetching a file, which can take any time. */
function downloads({ words, writesFile }: SimpleCommand, program: string): boolean {
  if (!known.FETCHERS.has(program) || words.some((word) => NO_FILE.test(word))) return false
  return writesFile || program === 'wget' || words.some((word) => SAVES_FILE.test(word))
}

function isBrief(command: SimpleCommand, program: string, subcommand: string[]): boolean {
  const word = subcommand.at(-1) ?? ''
  if (command.inBackground || (program === 'git' && word === 'add') || known.FILE_CHORES.has(program)) return true
  if (program === 'docker' || program === 'kubectl') return /(?:ps|logs|get|describe)$/.test(word)
  if (downloads(command, program)) return false
  // `cat > file` and `sed -i` write, but take no longer than when they read.
  const usual = known.purposeOfProgram(program)
  return known.PROBES.has(program) || usual === 'read' || usual === 'setup'
}

function candidateOf(command: SimpleCommand): Candidate {
  const name = programOf(command.words[0])
  const program = name.toLowerCase()
  const args = command.words.slice(1)
  if (program === 'node' && args.includes('--test'))
    return { command, name: program, subcommand: ['--test'], purpose: 'test', kind: 'test' }
  const words = program === 'gradle' || program === 'gradlew' ? args.map(gradleVerb) : args
  const subcommand = known.WITH_SUBCOMMAND.has(program) ? subcommandOf(program, words) : []
  const usual = purposeOf(program, subcommand, args)
  const purpose = command.writesFile && (usual === 'read' || usual === 'setup') ? 'other' : usual
  const kind = purpose === 'other' && isBrief(command, program, subcommand) ? 'brief' : purpose
  return { command, name, subcommand, purpose, kind }
}

function labelOf({ name, subcommand, purpose }: Candidate): string {
  if (purpose === 'sleep') return 'sleep'
  const isSafe = PROGRAM_NAME.test(name) || CMDLET_NAME.test(name) || known.isKnownProgram(name.toLowerCase())
  return isSafe ? [name, ...subcommand].join(' ') : UNNAMED
}

function labelScript(script: string, shell: Shell): CommandLabel {
  const all = simpleCommands(script, shell, 0).map(candidateOf)
  if (all.length === 0) return { label: UNNAMED, purpose: 'other', identity: script, setsExitCode: true, sleepMs: 0 }
  const sleepMs = all.reduce((sum, { purpose, command }) => (purpose === 'sleep' ? sum + sleepOf(command) : sum), 0)
  const rank = ({ kind }: Candidate): number =>
    PRECEDENCE.indexOf(kind === 'sleep' && sleepMs < MIN_LABELLED_SLEEP_MS ? 'setup' : kind)
  const main = all.reduce((first, other) => (rank(other) < rank(first) ? other : first))
  const { purpose, command } = main
  // Two runs of `python -` are the same only if the here-documents are.
  const identity = purpose === 'other' && /<<|@['"]/.test(script) ? script : command.words.join(' ')
  return { label: labelOf(main), purpose, identity, setsExitCode: command.setsExitCode, sleepMs }
}

/** An agent runs the same few scripts again and again, and parsing one costs more than all else that is done for a call. */
const recent = new Map<string, { shell: Shell; label: CommandLabel }>()
const MAX_RECENT = 200
const MAX_RECENT_CHARS = 500

/**
 * Labels a script by the command in it that matters most: `cd app && CI=1 timeout 60 npm test | tail` is `npm test`.
 * A script that is not valid is labelled by as much of it as can be read.
 */
export function labelCommand(script: string, shell: Shell): CommandLabel {
  const seen = recent.get(script)
  if (seen?.shell === shell) return seen.label
  const label = labelScript(script, shell)
  if (recent.size >= MAX_RECENT) recent.clear()
  if (script.length <= MAX_RECENT_CHARS) recent.set(script, { shell, label })
  return label
}
