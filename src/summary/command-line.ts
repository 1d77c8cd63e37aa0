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
  /** The line ends in `typed`, which may ask for a preview or belong to the goal. */
  | { kind: 'ambiguous'; typed: string }

/** Keyboards turn `--` into other dashes. */
const DASH = '[-‐‑‒–—―−－]'
const LITERAL_GOAL = new RegExp(`^(?:${DASH}{2}|—)\\s+(?=\\S)`)
/** One dash and a space open a list, which is a goal. */
const LEADING_OPTION = new RegExp(`^(?!-\\s)${DASH}+(\\S*)\\s*`)
/** Chinese has no space before an option. A single hyphen within a word, as in "link-preview", opens none. */
const LATER_OPTION = new RegExp(`(?:\\s${DASH}{1,2}|--|——)(\\p{L}[\\p{L}-]*)`, 'gu')
const PUNCTUATION = /[\s\p{P}\p{Cf}`]+/u

const IN_ENGLISH = new Map([
  ['预览', 'preview'],
  ['預覽', 'preview'],
  ['忽略', 'dismiss'],
  ['取消', 'cancel'],
])
/** What people type when they mean an option, whether or not there is such an option. */
const OPTION_WORDS = [...OPTIONS, 'dry-run', 'dryrun', 'help']
const CHINESE_OPTION_WORDS = ['预览', '預覽', '试运行', '忽略', '取消']
/** No goal starts with one of these, in quotes or brackets or not. */
const NEVER_A_GOAL = /^(?:preview\b|dismiss\b|dry ?run\b|[先只请]*(?:预览|預覽|试运行))/
/** A last word that may ask for a preview. One that ends a path, a name or a quotation asks for nothing. */
const CLOSING_PREVIEW = /(?<!\w[/.-]|[\w/`'"])(?:pr[eiv]{3,5}w|dry[- ]?run)|预览|預覽|试运行/gi
/** What may follow that word, as in "preview first" or "预览一下". */
const AFTER_PREVIEW = /^(?: (?:it|only|first|mode|please)|一下|下|看看|吧)*[\s)\].。!?]*$/i
/** After these the word names a thing, as in "fix the preview", "fix the link preview" or "修复图片预览". */
const BEFORE_NAMED_PREVIEW = [
  /(?<!\b(?:as|just|only) )\b(?:an?|the|its|their|my|our) $/i,
  /\b(?:link|image|photo|video|audio|pdf|print|markdown|html|email|live|camera|thumbnail|url|hover|inline) $/i,
  /(?:的|图片|图像|照片|视频|音频|附件|打印|链接|邮件|实时|在线|支持)$/,
]
/** These may start a goal, as in "stop the server", but are none when only the words of `FILLER` stand beside them. */
const COMMAND_WORD =
  /^(?:help|usage|status|info|list|show|config|settings|stop|abort|undo|clear|reset|on|off|no|never|mind|nevermind)$/
const CHINESE_COMMAND_WORD = /预览|預覽|试运行|忽略|帮助|状态|取消|停止|丢弃|撤销|撤回|算了|不要|不用/g
const FILLER =
  /^(?:it|this|that|the|an?|my|me|now|just|only|first|please|thanks|pending|queued|handoff|offer|draft|brief|(?:它|掉|吧|了|先|只|请|一下|这次|这个|交接|建议|草稿)*)$/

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

/** Whether the words ask something of `/handoff` itself, and say nothing that a successor could work on. */
function isOnlyCommand(words: string[]): boolean {
  const isCommand = (word: string): boolean =>
    COMMAND_WORD.test(word) ||
    OPTION_WORDS.some((known) => resembles(word, known)) ||
    FILLER.test(word.replaceAll(CHINESE_COMMAND_WORD, ''))
  const meant = words.filter((word) => !FILLER.test(word))
  return meant.length > 0 && meant.every(isCommand)
}

/** dsh's `/goal` takes its options with no dashes, so people type ours that way too. */
function withoutDashes(input: string): CommandLine | undefined {
  const [first = ''] = input.split(PUNCTUATION)
  const rest = input.slice(first.length).replace(/^[\s.,:!。，：！]+/, '')
  const option = optionNamed(first)
  if (option === 'preview' || (option === 'dismiss' && rest === '')) return withOption(first, rest)

  // A Chinese input method may leave letters and punctuation in their full-width forms.
  const plain = input.normalize('NFKC').toLowerCase()
  const words = plain.split(PUNCTUATION).filter(Boolean)
  const [opening = ''] = words
  const isSlip = ['preview', 'dismiss'].some((known) => opening.length > 5 && resembles(opening, known))
  if (isSlip || plain === '?' || isOnlyCommand(words) || NEVER_A_GOAL.test(words.slice(0, 2).join(' ')))
    return { kind: 'unclear', typed: first || input }
  return undefined
}

/** "write the tests preview" can be read two ways. Asking costs a line, and a wrong handoff costs a successor. */
function withAfterthought(input: string): CommandLine | undefined {
  const end = input.slice(-80).normalize('NFKC')
  const last = [...end.matchAll(CLOSING_PREVIEW)].at(-1)
  if (!last || !AFTER_PREVIEW.test(end.slice(last.index + last[0].length))) return undefined
  const isNamed = BEFORE_NAMED_PREVIEW.some((words) => words.test(end.slice(0, last.index)))
  return isNamed ? undefined : { kind: 'ambiguous', typed: last[0] }
}

/** A goal that is just an option's name is that option with a stray space. */
function literally(goal: string): CommandLine {
  return optionNamed(goal) ? { kind: 'unclear', typed: goal } : { kind: 'run', option: undefined, goal }
}

export function parseCommandLine(input: string): CommandLine {
  if (LITERAL_GOAL.test(input)) return literally(input.replace(LITERAL_GOAL, ''))
  const leading = LEADING_OPTION.exec(input)
  if (leading) return withOption(leading[1] ?? '', input.slice(leading[0].length))
  const undashed = withoutDashes(input)
  if (undashed) return undashed

  const later = [...input.matchAll(LATER_OPTION)].find(([, word = '']) => looksLikeOption(word))
  if (!later) return withAfterthought(input) ?? { kind: 'run', option: undefined, goal: input }
  const [whole, word = ''] = later
  const endsLine = later.index + whole.length === input.length
  return endsLine ? withOption(word, input.slice(0, later.index).trimEnd()) : { kind: 'unclear', typed: word }
}
