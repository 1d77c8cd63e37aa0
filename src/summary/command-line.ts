/**
 * Reads what follows `/handoff`. A goal starts a successor, which costs money and can change files, so whatever looks
 * like a slip of an option is refused instead of taken for a goal.
 */
import { distance } from 'fastest-levenshtein'

const OPTIONS = ['preview', 'dismiss', 'cancel', 'discard', 'anyway'] as const
export type Option = (typeof OPTIONS)[number]

export type CommandLine =
  | { kind: 'run'; option: Option | undefined; goal: string }
  /** `typed` is the word that was taken for an option. */
  | { kind: 'unclear'; typed: string }

/** Keyboards turn `--` into other dashes. */
const DASH = '[-—–－]'
const LITERAL_GOAL = new RegExp(`^(?:${DASH}{2}|—)\\s+(?=\\S)`)
/** One dash and a space open a list, which is a goal. */
const LEADING_OPTION = new RegExp(`^(?!-\\s)${DASH}+(\\S*)\\s*`)
/** Chinese has no space before an option. A single hyphen within a word, as in "link-preview", opens none. */
const LATER_OPTION = new RegExp(`(?:\\s${DASH}{1,2}|--|——)(\\p{L}[\\p{L}-]*)`, 'gu')
const PUNCTUATION = /[\s\p{P}]+/u

const IN_ENGLISH = new Map([
  ['预览', 'preview'],
  ['忽略', 'dismiss'],
  ['取消', 'cancel'],
])
/** What people type when they mean an option, whether or not there is such an option. */
const OPTION_WORDS = [...OPTIONS, 'dry-run', 'dryrun', 'help']
const CHINESE_OPTION_WORDS = ['预览', '试运行', '忽略', '取消']
/** No goal starts with one of these. */
const NEVER_A_GOAL = /^(?:dismiss\b|dry[- ]?run\b|预览|试运行)/i
/** These may start a goal, as in "stop the server", but not when only the words of `FILLER` follow. */
const COMMAND_WORD =
  /^(?:(?:help|status|cancel|discard|stop|abort|undo|anyway|on|off|no)\b|[?？]|忽略|帮助|状态|取消|停止|丢弃)/i
const FILLER =
  /^(?:it|this|that|the|my|me|now|please|handoff|offer|draft|(?:它|掉|吧|了|一下|这次|这个|交接|建议|草稿)*)$/i

function optionNamed(word: string): Option | undefined {
  const name = IN_ENGLISH.get(word) ?? word.toLowerCase()
  return OPTIONS.find((option) => option === name)
}

/** Whether `word` is `known`, the start of it, or a slip of the fingers for it. "review" is no slip for "preview". */
function resembles(word: string, known: string): boolean {
  const typed = word.toLowerCase()
  const slips = known.length > 4 ? 2 : 0
  return (typed.length >= 3 && known.startsWith(typed)) || (typed[0] === known[0] && distance(typed, known) <= slips)
}

const looksLikeOption = (word: string): boolean =>
  OPTION_WORDS.some((known) => resembles(word, known)) || CHINESE_OPTION_WORDS.some((known) => word.startsWith(known))

function withOption(word: string, goal: string): CommandLine {
  const option = optionNamed(word)
  const takesGoal = option === 'preview' || option === 'anyway'
  if (!option || (goal !== '' && !takesGoal)) return { kind: 'unclear', typed: word }
  // `--anyway` starts a successor, so a slip in the rest of its line matters as much as in any other.
  const rest = option === 'anyway' ? parseCommandLine(goal) : { kind: 'run' as const, option, goal }
  return rest.kind === 'run' ? { ...rest, option: rest.option ?? option } : rest
}

/** dsh's `/goal` takes its options with no dashes, so people type ours that way too. */
function withoutDashes(input: string): CommandLine | undefined {
  const [first = ''] = input.split(PUNCTUATION)
  const rest = input.slice(first.length).replace(/^[\s.,:!。，：！]+/, '')
  const option = optionNamed(first)
  if (option === 'preview' || (option === 'dismiss' && rest === '')) return withOption(first, rest)
  const commandWord = COMMAND_WORD.exec(input)?.[0]
  const isOnlyCommand =
    commandWord &&
    input
      .slice(commandWord.length)
      .split(PUNCTUATION)
      .every((word) => FILLER.test(word))
  const isSlip = ['preview', 'dismiss'].some((known) => first.length > 5 && resembles(first, known))
  if (isOnlyCommand || isSlip || NEVER_A_GOAL.test(input)) return { kind: 'unclear', typed: first || input }
  return undefined
}

export function parseCommandLine(input: string): CommandLine {
  if (LITERAL_GOAL.test(input)) return { kind: 'run', option: undefined, goal: input.replace(LITERAL_GOAL, '') }
  const leading = LEADING_OPTION.exec(input)
  if (leading) return withOption(leading[1] ?? '', input.slice(leading[0].length))
  const undashed = withoutDashes(input)
  if (undashed) return undashed

  const later = [...input.matchAll(LATER_OPTION)].find(([, word = '']) => looksLikeOption(word))
  if (!later) return { kind: 'run', option: undefined, goal: input }
  const [whole, word = ''] = later
  const endsLine = later.index + whole.length === input.length
  return endsLine ? withOption(word, input.slice(0, later.index).trimEnd()) : { kind: 'unclear', typed: word }
}
