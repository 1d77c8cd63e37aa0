/** Lists the simple commands of a bash script. */
import { createRequire } from 'node:module'
import type * as Unbash from 'unbash'
import { MAX_COMMANDS, type SimpleCommand } from './simple-command.ts'

/** The parser is loaded on first use, because importing it would add about 30 ms to dsh's boot. */
let unbash: typeof Unbash | undefined

/** Nodes that hold no command of the script's own: a function's body runs only when called, and the rest are data. */
const SKIPPED = new Set(['Function', 'Word', 'Redirect', 'HereDoc', 'HereString', 'TestCommand', 'ArithmeticCommand'])
const LOOPS_AND_BRANCHES = new Set(['While', 'For', 'ArithmeticFor', 'If', 'Case'])

type Place = Pick<SimpleCommand, 'setsExitCode' | 'isConditional' | 'inBackground'>

const writesFile = (redirect: Unbash.Redirection): boolean =>
  redirect.type === 'Redirect' && /^&?>[>|]?$/.test(redirect.operator) && redirect.target?.value !== '/dev/null'

const KEYWORD = 'if|then|else|elif|fi|for|in|while|until|do|done|case|esac|select|function|time|coproc|set'
const PLAIN_COMMAND = String.raw`(?!(?:${KEYWORD})\b)[\w./-]+(?: [\w./:@%+,=-]+)*(?: 2>&1)?`
/** Bare words, joined by `&&` and `|`. Most scripts are no more than that, and to split one is far quicker than to parse it. */
const PLAIN_SCRIPT = new RegExp(String.raw`^(?!.*pipefail)${PLAIN_COMMAND}(?: (?:&&|\|) ${PLAIN_COMMAND})*$`)

export function bashCommands(script: string): SimpleCommand[] {
  if (!PLAIN_SCRIPT.test(script)) return parsedCommands(script)
  const found: SimpleCommand[] = []
  let words: string[] = []
  for (const word of `${script} &&`.split(' ')) {
    if (word === '&&' || word === '|') {
      found.push({ words, writesFile: false, setsExitCode: word === '&&', isConditional: false, inBackground: false })
      words = []
    } else if (word !== '2>&1') words.push(word)
  }
  return found
}

function parsedCommands(script: string): SimpleCommand[] {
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
    const { setsExitCode, isConditional, inBackground } = place
    found.push({ words, writesFile: redirects.some(writesFile), setsExitCode, isConditional, inBackground })
  }

  function visit(node: Unbash.SyntaxNode, outer: Place): void {
    if (found.length > MAX_COMMANDS) return
    const place = 'background' in node && node.background ? { ...outer, inBackground: true } : outer
    const visitAll = (nodes: readonly Unbash.SyntaxNode[], keepsExitCode: (index: number) => boolean): void =>
      nodes.forEach((child, index) => {
        const isConditional = place.isConditional || (node.type === 'AndOr' && node.operators[index - 1] === '||')
        visit(child, { ...place, isConditional, setsExitCode: place.setsExitCode && keepsExitCode(index) })
      })
    if (node.type === 'Command') addCommand(node, place)
    else if (node.type === 'Script' || node.type === 'CompoundList')
      visitAll(node.commands, (index) => index === node.commands.length - 1 && !node.commands[index]?.background)
    else if (node.type === 'Pipeline')
      visitAll(node.commands, (index) => pipefail || index === node.commands.length - 1)
    else if (node.type === 'AndOr') {
      const lastOr = node.operators.lastIndexOf('||')
      visitAll(node.commands, (index) => index > lastOr)
    } else if (!SKIPPED.has(node.type)) {
      const inner = LOOPS_AND_BRANCHES.has(node.type) ? { ...place, setsExitCode: false, isConditional: true } : place
      forEachChild(node, (child) => visit(child, inner))
    }
  }

  visit(parse(script), { setsExitCode: true, isConditional: false, inBackground: false })
  return found
}
