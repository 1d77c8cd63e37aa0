/**
 * Reads what follows `/handoff`. A goal starts a successor, which costs money and can change files, so a goal that could
 * be a slip of an option starts nothing until the person confirms it.
 */
const OPTIONS = ['preview', 'dismiss', 'cancel', 'discard', 'anyway'] as const
type Option = (typeof OPTIONS)[number]

export type CommandLine =
  | { kind: 'run'; option: Option | undefined; goal: string }
  /** `typed` is no option of ours, or is one that takes no goal and was given one. */
  | { kind: 'bad-option'; typed: string }
  /** The goal holds the name of an option, or is a single Latin word. */
  | { kind: 'unsure'; goal: string }

const NAMES = new Map<string, Option>([
  ...OPTIONS.map((option) => [option, option] as const),
  ['预览', 'preview'],
  ['預覽', 'preview'],
  ['忽略', 'dismiss'],
  ['取消', 'cancel'],
])

/** Keyboards turn `--` into other dashes. */
const DASH = '[-‐‑‒–—―−－]'
const LITERAL_GOAL = new RegExp(`^(?:${DASH}{2}|—)\\s+(?=\\S)`)
/** One dash and a space open a list, which is a goal. */
const LEADING_OPTION = new RegExp(`^(?!-\\s)${DASH}+(\\S*)\\s*`)
/** Chinese has no space before an option. */
const CLOSING_OPTION = new RegExp(`(?:\\s${DASH}{1,2}|--|——)(\\p{L}+)$`, 'u')
const LATER_OPTION = /(?:(?<![\w-])--|\s[–—](?=[a-z]))(\p{L}[\p{L}-]*)/giu
/** dsh's `/goal` takes its options with no dashes, so these two are read that way too. */
const PLAIN_OPTION = /^(?:(preview|预览|預覽)(?:[\s:：]+|$)|(dismiss|忽略)[.。]?$)/i

const ANY_NAME = new RegExp([...NAMES.keys()].map((name) => `(?<![a-z])${name}(?![a-z])`).join('|'), 'i')
const NOT_ONE_LATIN_WORD = /\s|(?!\p{Script=Latin})\p{L}/u

const optionNamed = (word: string): Option | undefined => NAMES.get(word.toLowerCase())

function withOption(word: string, rest: string): CommandLine {
  const option = optionNamed(word)
  if (option === 'preview') return { kind: 'run', option, goal: rest.replace(LITERAL_GOAL, '') }
  if (!option || (rest !== '' && option !== 'anyway')) return { kind: 'bad-option', typed: word }
  // `--anyway` starts a successor, so the rest of its line is read as carefully as any other.
  const line = parseCommandLine(rest)
  return line.kind === 'run' ? { ...line, option: line.option ?? option } : line
}

function asGoal(goal: string): CommandLine {
  for (const [, typed = ''] of goal.matchAll(LATER_OPTION))
    if (!optionNamed(typed)) return { kind: 'bad-option', typed }
  // A Chinese input method may leave letters in their full-width forms.
  const isUnsure = goal !== '' && (!NOT_ONE_LATIN_WORD.test(goal) || ANY_NAME.test(goal.normalize('NFKC')))
  return isUnsure ? { kind: 'unsure', goal } : { kind: 'run', option: undefined, goal }
}

/** `input` has no space at either end. */
export function parseCommandLine(input: string): CommandLine {
  if (LITERAL_GOAL.test(input)) {
    const goal = input.replace(LITERAL_GOAL, '')
    // This is an option with a stray space.
    return optionNamed(goal) ? { kind: 'bad-option', typed: input } : { kind: 'run', option: undefined, goal }
  }
  const leading = LEADING_OPTION.exec(input) ?? PLAIN_OPTION.exec(input)
  if (leading) return withOption(leading[1] ?? leading[2] ?? '', input.slice(leading[0].length))
  const closing = CLOSING_OPTION.exec(input)
  if (closing?.[1] && optionNamed(closing[1])) return withOption(closing[1], input.slice(0, closing.index).trimEnd())
  return asGoal(input)
}
