/** Names a shell command by a short label, such as `npm test`, that is safe to store and to show. */
import { bashCommands } from './bash.ts'
import { powershellCommands } from './powershell.ts'
import { MAX_COMMANDS, type SimpleCommand } from './simple-command.ts'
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
  /** Whether a failure of the script is the labelled program's. That of `npm test && git commit` can be either's. */
  readonly ownsFailure: boolean
  /** The labels of all the programs that can take the script's time, as in `npm test … git commit`. */
  readonly fullLabel: string
  /** No program of the script is expected to take long. */
  readonly isBrief: boolean
  /**
   * What the `sleep` commands add up to that run exactly once if the script succeeds. It is Infinity for a script that
   * does nothing but sleep.
   */
  readonly sleepMs: number
  /** Only brief commands come before those sleeps, so they ran even if the script failed. */
  readonly sleepsFirst: boolean
}

/** The label of a script that names no program, or none with a name that is safe to show. */
const UNNAMED = '(script)'

/** The rest of a longer script is nearly always the content of a file. */
const MAX_SCRIPT_CHARS = 20_000
/** The bash parser reads the rest of a script again for each level of substitution. */
const MAX_NESTED_SUBSTITUTIONS = 6
const MAX_NESTED_SHELLS = 3
const MAX_NAMED_PROGRAMS = 3

/**
 * Of a script's commands, the first one of the earliest kind in this list gives the label. A `probe` and a `chore` have
 * the purpose `other`, and are not expected to take the script's time.
 */
const PRECEDENCE = ['test', 'build', 'lint', 'install', 'other', 'probe', 'chore', 'read', 'sleep', 'setup'] as const

/** One command of a script, with what it is for. */
interface Candidate {
  command: SimpleCommand
  /** The program as it was written, and the known words after it. */
  name: string
  subcommand: string[]
  purpose: known.Purpose
  kind: (typeof PRECEDENCE)[number]
}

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

/** The start of a script that can be parsed without holding up dsh. */
function readablePart(script: string): string {
  const start = script.slice(0, MAX_SCRIPT_CHARS)
  let depth = 0
  for (const { 0: bracket, index } of start.matchAll(/[$<>]\(|\$[{[]|[)}\]]/g)) {
    depth = bracket.length > 1 ? depth + 1 : Math.max(0, depth - 1)
    if (depth > MAX_NESTED_SUBSTITUTIONS) return start.slice(0, index)
  }
  return start
}

function simpleCommands(script: string, shell: Shell, depth: number): SimpleCommand[] {
  const found: SimpleCommand[] = []
  const readable = readablePart(script)
  const commands = (shell === 'bash' ? bashCommands : powershellCommands)(readable)
  const isWhole = readable.length === script.length && commands.length <= MAX_COMMANDS
  for (const outer of commands.slice(0, MAX_COMMANDS)) {
    // What was not read may set the exit code, or close a loop around this command.
    if (!isWhole) Object.assign(outer, { setsExitCode: false, isConditional: true })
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
        isConditional: outer.isConditional || inner.isConditional,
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

/** The arguments from the first that is no option and no option's value. An unknown word after an option is its value. */
function pastOptions(args: string[]): string[] {
  const isOption = (index: number): boolean => /^[-+]/.test(args[index] ?? '')
  const isValue = (word: string, index: number): boolean =>
    index > 0 && isOption(index - 1) && (!knownPart(word) || known.NAMING_OPTIONS.has(args[index - 1] ?? ''))
  // `mvn clean install` is an install.
  const isPrelude = (word: string, index: number): boolean => word === 'clean' && !!knownPart(args[index + 1])
  const at = args.findIndex((word, index) => !isOption(index) && !isValue(word, index) && !isPrelude(word, index))
  return at < 0 ? [] : args.slice(at)
}

/** The known words that follow the program, such as `run build`. */
function subcommandOf(program: string, args: string[]): string[] {
  const [word, ...rest] = pastOptions(args)
  const first = knownPart(word)
  if (!first) return []
  const takesAnother =
    (first === 'run' && known.SCRIPT_RUNNERS.has(program)) || first === 'compose' || first === 'pip' || program === 'gh'
  const second = takesAnother ? knownPart(pastOptions(rest)[0]) : undefined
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

/** 0 when the script does not say how long it waits for this `sleep`. */
function sleepOf({ words, isConditional, inBackground }: SimpleCommand): number {
  const [, amount = 0, unit = ''] = /^(\d*\.?\d+)([smh]?)$/.exec(words.at(-1)?.slice(0, 20) ?? '') ?? []
  if (isConditional || inBackground) return 0
  return Number(amount) * (/^-m/i.test(words[1] ?? '') ? 1 : (SLEEP_UNIT_MS[unit] ?? 0))
}

/** The kind of a command whose purpose is `other`. */
function otherKind(command: SimpleCommand, program: string, subcommand: string[]): Candidate['kind'] {
  const word = subcommand.at(-1) ?? ''
  if (command.inBackground || (program === 'git' && word === 'add') || known.FILE_CHORES.has(program)) return 'chore'
  if (program === 'docker' || program === 'kubectl') return /(?:ps|logs|get|describe)$/.test(word) ? 'probe' : 'other'
  if (known.PROBES.has(program)) return 'probe'
  // `cat > file` and `sed -i` write, but take no longer than when they read.
  const usual = known.purposeOfProgram(program)
  return usual === 'read' || usual === 'setup' ? 'chore' : 'other'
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
  const kind = purpose === 'other' ? otherKind(command, program, subcommand) : purpose
  return { command, name, subcommand, purpose, kind }
}

function labelOf({ name, subcommand, purpose }: Candidate): string {
  if (purpose === 'sleep') return 'sleep'
  const isSafe = PROGRAM_NAME.test(name) || CMDLET_NAME.test(name) || known.isKnownProgram(name.toLowerCase())
  return isSafe ? [name, ...subcommand].join(' ') : UNNAMED
}

const rankOf = (kind: Candidate['kind']): number => PRECEDENCE.indexOf(kind)
const isBrief = ({ kind }: Candidate): boolean => rankOf(kind) > rankOf('other')

/** The programs that the script waits for and that can take any time. A sleep of unknown length is one. */
function fullLabelOf(all: Candidate[], main: Candidate): string {
  const canTakeLong = ({ kind, command }: Candidate): boolean =>
    !command.inBackground && (kind === 'sleep' ? sleepOf(command) === 0 : rankOf(kind) <= rankOf('probe'))
  const labels = [...new Set(all.filter((one) => one === main || canTakeLong(one)).map(labelOf))]
  return labels.slice(0, MAX_NAMED_PROGRAMS).join(' … ') + (labels.length > MAX_NAMED_PROGRAMS ? ' …' : '')
}

const NO_COMMAND = candidateOf({
  words: [],
  setsExitCode: true,
  isConditional: false,
  inBackground: false,
  writesFile: false,
})

function labelScript(script: string, shell: Shell): CommandLabel {
  const all = simpleCommands(script, shell, 0).slice(0, MAX_COMMANDS).map(candidateOf)
  const main = all.reduce(
    (first, other) => (rankOf(other.kind) < rankOf(first.kind) ? other : first),
    all[0] ?? NO_COMMAND,
  )
  const { command, purpose } = main
  const sleeps = all.filter((one) => one.kind === 'sleep')
  const onlySleeps = purpose === 'sleep' && !command.inBackground
  const canFail = (one: Candidate): boolean => one.command.setsExitCode && rankOf(one.kind) < rankOf('sleep')
  // Two runs of `python -` are the same only if the here-documents are.
  const isWholeScript = main === NO_COMMAND || (purpose === 'other' && /<<|@['"]/.test(script))
  return {
    label: labelOf(main),
    purpose,
    identity: isWholeScript ? script : command.words.join(' '),
    setsExitCode: command.setsExitCode,
    ownsFailure: command.setsExitCode && !all.some((one) => canFail(one) && labelOf(one) !== labelOf(main)),
    fullLabel: fullLabelOf(all.length > 0 ? all : [main], main),
    isBrief: isBrief(main),
    sleepMs: onlySleeps ? Infinity : sleeps.reduce((sum, one) => sum + sleepOf(one.command), 0),
    sleepsFirst: all.slice(0, all.findLastIndex((one) => one.kind === 'sleep') + 1).every(isBrief),
  }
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
