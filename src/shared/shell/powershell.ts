/**
 * Lists the simple commands of a PowerShell script. The maintained PowerShell parsers for Node need a native addon or
 * WebAssembly, and a label needs only the first words of each statement, so this splits tokens and builds no tree.
 */
import type { SimpleCommand } from './simple-command.ts'

/** PowerShell has no `<<`, so what follows one is the text of a here-document that was meant for bash. */
const TOKEN = new RegExp(
  [
    /(?<skipped><#[^]*?(?:#>|$)|#.*|`\r?\n|<<[^]*|[\d*]?>>?(?:&\d|[ \t]*[^\s;|)}]+))/,
    /(?<separator>&&|\|\||[;|\n{}()])/,
    /@'[^]*?(?:\n'@|$)|@"[^]*?(?:\n"@|$)/,
    /(?:['‘’][^'‘’]*['‘’]?|["“”](?:[^"“”`]|`[^])*["“”]?|`.|(?:\$|\w@)\{[^{}]*\}|[^\s;|{}()'"`<])+/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
)

const LOOP = /^(?:while|do|for|foreach)$/i
const KEYWORD = /^(?:if|elseif|else|try|catch|finally|switch|function|param|until|return|throw|break|continue)$/i
/** A statement that starts with one of these is an expression, such as a string, a variable or a hash table's entry. */
const EXPRESSION = /^(?:[$@'"‘’“”[\-\d,!+]|\.\w|\w+=)/

const unquoted = (word: string): string => word.replace(/^(['"])(.*)\1$/s, '$2')

/** The words of the command that a statement runs, or none if it runs no command. */
function commandWords(statement: string[]): string[] {
  const [target = '', ...rest] = statement
  const isAssignment = target.startsWith('$') && rest[0] === '='
  const tokens = isAssignment ? rest.slice(1) : [target.replace(/^\$[\w:]+=/, ''), ...rest].filter(Boolean)
  const [first = '', second] = tokens
  if (first === '&' || first === '.') return tokens.slice(1).map(unquoted)
  return EXPRESSION.test(first) || KEYWORD.test(first) || LOOP.test(first) || second === '=' ? [] : tokens.map(unquoted)
}

export function powershellCommands(script: string): SimpleCommand[] {
  const found: Omit<SimpleCommand, 'setsExitCode' | 'inBackground'>[] = []
  /** For each open brace, whether it lies in a loop. */
  const blocks: boolean[] = []
  let tokens: string[] = []
  let writesFile = false
  let loopFollows = false
  let startsStatement = false
  let lastStatementAt = 0
  /** The words after a closing bracket are further arguments, as in `Get-Content (Get-Location) notes`. */
  let followsBracket = false
  for (const { 0: token, groups } of `${script}\n`.matchAll(TOKEN)) {
    writesFile ||= /^[\d*]?>>?\s*(?!\$null)[^\s&>]/.test(token)
    if (groups?.skipped) continue
    if (!groups?.separator) {
      tokens.push(token)
      continue
    }
    loopFollows ||= LOOP.test(tokens[0] ?? '')
    const words = followsBracket ? [] : commandWords(tokens)
    followsBracket = token === ')' || token === '}'
    if (tokens.length > 0 && startsStatement) lastStatementAt = found.length
    if (words.length > 0) found.push({ words, writesFile, inLoop: blocks.at(-1) ?? false })
    if (tokens.length > 0) startsStatement = false
    startsStatement ||= token === ';' || token === '\n' || token === '||'
    tokens = []
    writesFile = false
    if (token === '}') blocks.pop()
    if (token === '{') {
      blocks.push(loopFollows || (blocks.at(-1) ?? false))
      loopFollows = false
    }
  }
  // Unlike bash, PowerShell fails a pipeline when any part of it fails.
  return found.map(({ words, inLoop, writesFile: writes }, index) => ({
    words,
    inLoop,
    inBackground: false,
    writesFile: writes,
    setsExitCode: index >= lastStatementAt,
  }))
}
