/** Whether the value after a name such as `password` is a secret, or code or prose that only looks like one. */
import { type SecretName, secretName } from './names.ts'
import {
  isCode,
  isCompoundName,
  isIdentifier,
  isMention,
  isMixed,
  isOpaque,
  isQuantity,
  isRandom,
  isStrongPassword,
} from './values.ts'

/** How the value is joined to its name. `labels.ts` has the pattern of each. */
export type Link = 'pair' | 'argument' | 'cell' | 'nextLine' | 'literal' | 'sign' | 'words' | 'aside' | 'space' | 'none'

/** One place in a text, in the order in which its parts stand there. */
export interface Labelled {
  before: string
  name: string
  link: Link
  between: string
  quoted: boolean
  value: string
  after: string
}

/** The quote closed a string, as in `input("Password: ")`, and this is the code after it. */
const AFTER_STRING = /^(?:\s|[,;)]\s|\)[.),;]|\+\w+\+$)/
const TYPE_OR_VARIABLE = /^(?:str|string|text|varchar|bytes|unknown|hash\w*|pass|pwd)$|[A-Z_]/
/** The values of `pass` in a test report, and of a hook or a compiler's pass. */
const SHORT_NAME = /^-*(?:pass|pw)$/i

/** A line may follow its number, its file's name or the sign of a diff. */
const LINE_START = /(?:^|\n|\\n)(?:(?:[\w./-]+:| *)\d+[:\t]|\+)?[ \t-]*[\w.-]*$/

/** `NAME=value`, as a shell or an `.env` file has it. */
const isEnvironment = ({ name, link, between }: Labelled): boolean =>
  /^[A-Z\d_]+$/.test(name) && (link === 'pair' || /^["']?=$/.test(between))

/** A line of YAML or of a properties file, or one setting of a connection string. */
function isSetting({ before, between, value, after }: Labelled): boolean {
  if (between === '=' && /[;&?]$/.test(before)) return true
  const fillsLine = /^(?:\r?\n|\\n|\r?$)/.test(after) && LINE_START.test(before)
  return fillsLine && (between === '=' || between === ': ') && !TYPE_OR_VARIABLE.test(value)
}

/** The unquoted value is a variable of the program that the text is from. */
function isProgramVariable({ before, link, between, value, after }: Labelled): boolean {
  if (link !== 'sign' || !/^[A-Za-z_]\w*$/.test(value)) return false
  if (/(?:\b(?:this|self)\.|->|\b(?:const|let|var|val|final|String) )$/.test(before) || between.includes(':='))
    return true
  // A type between a parameter and its default value.
  if (between === ': ' && after.startsWith(' = ')) return true
  const inStatement = between === ' = ' || /^(?:[,;)]|\s*\})/.test(after) || before.endsWith('.')
  return inStatement && (isCompoundName(value) || /^(?:pass(?:word)?|pwd?|secret|token)\d$/.test(value))
}

/** A constant that only spells out its own name, as `BAD_PASSWORD = 'errors/bad-password'` does. */
function repeatsName({ name, value }: Labelled): boolean {
  const lettersOf = (text: string): string => text.replaceAll(/[_-]/g, '').toLowerCase()
  const words = /(?:^|\/)([A-Za-z]+[_-][A-Za-z_-]+)$/.exec(value)?.[1]
  return words !== undefined && lettersOf(name).endsWith(lettersOf(words))
}

/** It could be nothing but a secret, so a loose link or a doubtful name is enough. */
function speaksForItself({ kind }: SecretName, value: string): boolean {
  if (kind !== 'password') return isOpaque(value) || (kind !== 'key' && /^[\w-]{16,}$/.test(value) && isRandom(value))
  return isStrongPassword(value)
}

/** A name beside a value is a label in some layouts only. */
function isFirmLink({ before, name, link, between, quoted, value, after }: Labelled): boolean {
  if (link === 'argument')
    return between === '(' ? /^(?:set|with)/.test(name) : /\b(?:define|put|set\w*)\( ?\\?["']$/.test(before)
  if (link === 'cell') return /^`? *\|\s*(?:\n|$)/.test(after) && /(?:^|\n)\| *[`*]*$/.test(before) && !quoted
  if (link === 'aside' || link === 'literal') return false
  if (link === 'none' && isIdentifier(value)) return false
  if (link === 'words') return between !== ' to ' || /\b(?:set|reset|changed?) (?:\w+ ){0,3}$/i.test(before)
  if (link === 'space' || link === 'none') return /^(?:--|-\w*pass(?:word)?$|requirepass$|密[码碼]$|口令$)/i.test(name)
  return link !== 'nextLine' || /^(?:password|密码)$/i.test(name)
}

function looksLikeSecret({ kind }: SecretName, found: Labelled): boolean {
  const { name, link, quoted, value } = found
  if (kind === 'key') return isOpaque(value) || (isEnvironment(found) && value.length >= 16 && isRandom(value))
  if (SHORT_NAME.test(name) && !quoted) return value.length >= 6 && isMixed(value) && !isQuantity(value)
  // `API_KEY=…` and `password: "…"` hold a secret whatever it looks like, but for an amount.
  const isPlainlySet = isEnvironment(found) || (quoted && kind !== 'token' && link !== 'words')
  if (isPlainlySet) return kind === 'password' || !isQuantity(value)
  if (kind === 'password') return (value.length >= 6 && (quoted || /\d|\w[@#$%^&*!]\w/.test(value))) || isSetting(found)
  // Chinese mail services issue codes of 16 letters.
  if (name === '授权码' && /^[A-Za-z]{16}$/.test(value)) return true
  return /[A-Za-z]{24}/.test(value) || (value.length >= 8 && /\d/.test(value) && /^\S*[A-Za-z]\S*$/.test(value))
}

export function isLabelledSecret(found: Labelled): boolean {
  const { quoted, value } = found
  const name = value.length >= 4 ? secretName(found.name) : undefined
  if (!name || isMention(value) || repeatsName(found) || (quoted && AFTER_STRING.test(value))) return false
  // The shell's own two variables hold a directory.
  if (/^(?:OLD)?PWD$/.test(found.name) && value.startsWith('/')) return false
  // A test report puts a test's name there.
  if (found.name === 'PASS' && found.between === ': ') return false
  const mayBeCode = !quoted && !(isEnvironment(found) && name.kind === 'password')
  if (mayBeCode && (isCode(value) || isProgramVariable(found))) return false
  if (speaksForItself(name, value)) return true
  if (!isFirmLink(found)) return false
  const isOrdinary = value.length < 6 || !isMixed(value) || isQuantity(value) || isIdentifier(value)
  return !(name.doubtful && isOrdinary) && looksLikeSecret(name, found)
}
