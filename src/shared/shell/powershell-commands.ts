/** Rewrites the PowerShell and Windows commands that sleep or start another program, in the form that bash would have. */
import type { SimpleCommand } from './simple-command.ts'

/** The value of a parameter, given as `-Name value` or `-Name:value`. */
function valueOf(args: string[], name: RegExp): string | undefined {
  const at = args.findIndex((arg) => name.test(arg.replace(/:.*/s, '')))
  return /:(.+)/s.exec(args[at] ?? '')?.[1] ?? (at < 0 ? undefined : args[at + 1])
}

const positional = (arg = '-'): string | undefined => (arg.startsWith('-') ? undefined : arg)

function sleepWords(args: string[]): string[] {
  const ms = valueOf(args, /^-m/i)
  const amount = ms ?? valueOf(args, /^(?:-s|\/t)/i) ?? positional(args[0]) ?? ''
  return ['sleep', ...(ms ? ['-m'] : []), amount.replace(/^\((.*)\)$/, '$1')]
}

/** Only a process that is waited for is looked into. Without `-Wait`, the first argument is often a document. */
function startedProcess(command: SimpleCommand, args: string[]): SimpleCommand {
  if (!args.some((arg) => /^-wait$/i.test(arg))) return { ...command, inBackground: true, setsExitCode: false }
  const program = valueOf(args, /^-f/i) ?? positional(args[0])
  const list = valueOf(args, /^-arg/i) ?? (positional(args[0]) && positional(args[1])) ?? ''
  return { ...command, setsExitCode: false, ...(program && { words: [program, ...list.split(/[\s,]+/)] }) }
}

/** A script that is dot-sourced sets up the shell, as one after bash's `source` does. */
export function plainCommand(command: SimpleCommand, isDotSourced: boolean): SimpleCommand {
  const [name = '', ...args] = command.words
  if (isDotSourced && /\.ps1$|^\$profile$/i.test(name)) return { ...command, words: ['.', ...command.words] }
  const isWindowsTimeout = /^timeout(?:\.exe)?$/i.test(name) && args.every((arg) => /^(?:\/\w+|-?\d+)$/.test(arg))
  if (isWindowsTimeout || /^(?:start-)?sleep$/i.test(name)) return { ...command, words: sleepWords(args) }
  if (/^start(?:-process)?$/i.test(name)) return startedProcess(command, args)
  const script = /^(?:invoke-expression|iex)$/i.test(name) ? positional(args[0]) : undefined
  return script && /^\w/.test(script) ? { ...command, words: ['pwsh', '-c', script] } : command
}
