/** The words of a config error. The terminal gets the English, and the card and `/pacer` their own language. */
import type { Bilingual } from '../wire.ts'

const range = (min: number, max?: number): Bilingual =>
  max === undefined
    ? { en: `${min} or more`, zh: `不小于 ${min}` }
    : { en: `from ${min} to ${max}`, zh: `从 ${min} 到 ${max}` }

/** Each completes "expected ...". */
export const ACCEPTS = {
  flag: { en: 'true or false', zh: 'true 或 false' },
  integer(min: number, max?: number): Bilingual {
    const { en, zh } = range(min, max)
    return { en: `a whole number, ${en}`, zh: `整数，${zh}` }
  },
  amount: (min: number): Bilingual => ({
    en: `a whole number, ${min} or more, such as 48000, 48k or 100M`,
    zh: `整数，不小于 ${min}，例如 48000、48k 或 50万`,
  }),
  milliseconds(min: number, max?: number): Bilingual {
    const { en, zh } = range(min, max)
    return {
      en: `whole milliseconds, ${en}, or a duration such as 45s or 2m`,
      zh: `整数毫秒，${zh}，或 45s、2分钟 这样的时长`,
    }
  },
  factor: (min: number): Bilingual => ({ en: `a number, ${min} or more`, zh: `数字，不小于 ${min}` }),
  share: {
    en: 'a share above 0 and up to 1, such as 0.5 or 50%',
    zh: '大于 0 且不超过 1 的比例，例如 0.5 或 50%',
  },
  text: (maxChars: number): Bilingual => ({
    en: `text of at most ${maxChars} characters, in quotes if it is a number or starts with { or [`,
    zh: `不超过 ${maxChars} 个字符的文本；若是数字或以 { 或 [ 开头，请加引号`,
  }),
  choice: (values: readonly string[]): Bilingual => ({
    en: `one of ${values.join(', ')}`,
    zh: `${values.join('、')} 之一`,
  }),
  list: (item: Bilingual): Bilingual => ({ en: `a list, each item ${item.en}`, zh: `列表，每一项是 ${item.zh}` }),
  commandLine: {
    en: 'a list of a program and its arguments, such as [notify-send, dsh]. No shell runs it: for a shell line write [sh, -c, "…"]',
    zh: '由程序及其参数组成的列表，例如 [notify-send, dsh]。它不经过 shell；若要运行一行 shell 命令，请写成 [sh, -c, "…"]',
  },
  argument: {
    en: 'text; put it in quotes if it holds ": " or is in { } or [ ]',
    zh: '文本；若含有“: ”，或写在 { } 或 [ ] 之中，请加引号',
  },
  section: (keys: string[]): Bilingual => ({
    en: `a section with keys from: ${keys.join(', ')}`,
    zh: `一节配置，可用的键有 ${keys.join('、')}`,
  }),
  atLeast: (key: string, value: number): Bilingual => ({
    en: `at least ${key}, which is ${value}`,
    zh: `不小于 ${key}（${value}）`,
  }),
  alongWith: (key: string): Bilingual => ({ en: `${key} with it, or neither`, zh: `与 ${key} 同时写，或都不写` }),
}

export const ERROR = {
  detail: (place: Bilingual, value: Bilingual, problem: Bilingual): Bilingual => ({
    en: `${place.en} is ${value.en}; ${problem.en}`,
    zh: `${place.zh} 的值是 ${value.zh}；${problem.zh}`,
  }),
  item: (number: number, key: string): Bilingual => ({ en: `item ${number} of ${key}`, zh: `${key} 第 ${number} 项` }),
  expected: ({ en, zh }: Bilingual): Bilingual => ({ en: `expected ${en}`, zh: `应为：${zh}` }),
  noSuchKey: ({ en, zh }: Bilingual): Bilingual => ({ en: `there is no such key. ${en}`, zh: `没有这个键。${zh}` }),
}

/** Each stands in a message for the value of a private field. */
export const NOT_SHOWN = {
  text: { en: 'one text', zh: '一段文本' },
  list: { en: 'a list', zh: '一个列表' },
  section: { en: 'a section', zh: '一节配置' },
}

/** What the writer of an unknown key is told. */
export const ADVICE = {
  comma: {
    en: 'Inside { } a comma ends a value, so write the number without commas or in quotes',
    zh: '在 { } 中逗号表示一个值的结束，所以数字请不要带逗号，或加上引号',
  },
  colon: { en: 'A key needs a plain colon and a space before its value', zh: '键与值之间需要一个半角冒号和一个空格' },
  nearest: (key: string, hint: Bilingual = { en: '', zh: '' }): Bilingual => ({
    en: `The nearest is ${key}${hint.en}`,
    zh: `最接近的是 ${key}${hint.zh}`,
  }),
  wholeBundle: {
    en: '; to turn the whole bundle off, write disabled: true beside id',
    zh: '；若要关闭整个插件，请在 id 旁写上 disabled: true',
  },
  invisible: { en: ', with no space or invisible character in it', zh: '，其中不能有空格或不可见字符' },
  nested: { en: ', written as nested sections', zh: '，需写成逐层嵌套的形式' },
}
