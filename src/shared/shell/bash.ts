/** Lists the simple commands of a bash script. */
import { createRequire } from 'node:module'
import type * as Unbash from 'unbash'
import type { SimpleCommand } from './simple-command.ts'

/** The parser is loaded on first use, because importing it would add about 30 ms to dsh's boot. */
let unbash: typeof Unbash | undefined

/** Nodes that hold no command of the script's own: a function's body runs only when called, and the rest are data. */
const SKIPPED = new Set(['Function', 'Word', 'Redirect', 'HereDoc', 'HereString', 'TestCommand', 'ArithmeticCommand'])
const LOOPS = new Set(['While', 'For', 'ArithmeticFor'])

type Place = Pick<SimpleCommand, 'setsExitCode' | 'inLoop' | 'inBackground'>

const writesFile = (redirect: Unbash.Redirection): boolean =>
  redirect.type === 'Redirect' && /^&?>[>|]?$/.test(redirect.operator) && redirect.target?.value !== '/dev/null'

export function bashCommands(script: string): SimpleCommand[] {
  unbash ??= createRequire(import.meta.url)('unbash') as typeof Unbash
  const { parse, forEachChild } = unbash
  const found: SimpleCommand[] = []
  const variables = new Map<string, string>()
  const pipefail = /\bset\s+-\w*o\s+pipefail\b/.test(script)

  function addCommand({ name, prefix, args, redirects }: Unbash.Command, place: Place): void {
    for (const part of prefix) {
      if (part.type !== 'Assignment' || part.value.type !== 'Word') continue
      variables.set(part.name, part.value.value)
      // In `out=$(npm test)` the substitution is the command, and gives the exit code.
      for (const inner of part.value.parts ?? [])
        if (inner.type === 'CommandExpansion' && inner.script && !name) visit(inner.script, place)
    }
    if (!name) return
    const words = variables.get(/^\$\{?(\w+)\}?$/.exec(name.value)?.[1] ?? '')?.split(' ') ?? [name.value]
    for (const arg of args) words.push(arg.type === 'Word' ? arg.value : arg.text)
    const { setsExitCode, inLoop, inBackground } = place
    found.push({ words, writesFile: redirects.some(writesFile), setsExitCode, inLoop, inBackground })
  }

  function visit(node: Unbash.SyntaxNode, outer: Place): void {
    const place = 'background' in node && node.background ? { ...outer, inBackground: true } : outer
    const visitAll = (nodes: readonly Unbash.SyntaxNode[], keepsExitCode: (index: number) => boolean): void =>
      nodes.forEach((child, index) => visit(child, keepsExitCode(index) ? place : { ...place, setsExitCode: false }))
    if (node.type === 'Command') addCommand(node, place)
    else if (node.type === 'Script' || node.type === 'CompoundList')
      visitAll(node.commands, (index) => index === node.commands.length - 1 && !node.commands[index]?.background)
    else if (node.type === 'Pipeline')
      visitAll(node.commands, (index) => pipefail || index === node.commands.length - 1)
    else if (node.type === 'AndOr') visitAll(node.commands, (index) => !node.operators.includes('||', index))
    else if (!SKIPPED.has(node.type)) {
      const loops = LOOPS.has(node.type)
      const setsExitCode = place.setsExitCode && !loops && node.type !== 'If'
      forEachChild(node, (child) => visit(child, { ...place, setsExitCode, inLoop: place.inLoop || loops }))
    }
  }

  visit(parse(script), { setsExitCode: true, inLoop: false, inBackground: false })
  return found
}
