/** What a key takes. Each text completes "expected ...". */

/** With no upper limit, `max` is at least `Number.MAX_SAFE_INTEGER`. */
interface Range {
  min?: number
  max?: number
}

const isOpen = (max: number): boolean => max >= Number.MAX_SAFE_INTEGER
const inEnglish = ({ min, max = Infinity }: Range): string => (isOpen(max) ? `${min} or more` : `from ${min} to ${max}`)
const inChinese = ({ min, max = Infinity }: Range): string => (isOpen(max) ? `不小于 ${min}` : `从 ${min} 到 ${max}`)

export const en = {
  switch: 'true or false',
  integer: (range: Range) => `a whole number, ${inEnglish(range)}`,
  amount: (range: Range) => `a whole number, ${inEnglish(range)}, such as 48000, 48k or 100M`,
  duration: (range: Range) => `whole milliseconds, ${inEnglish(range)}, or a duration such as 45s or 2m`,
  number: (range: Range) => `a number, ${inEnglish(range)}`,
  share: 'a share above 0 and up to 1, such as 0.5 or 50%',
  text: ({ max }: Range) => `text of at most ${max} characters, in quotes if it is a number or starts with { or [`,
  choice: (values: readonly string[]) => `one of ${values.join(', ')}`,
  list: (item: string) => `a list, each item ${item}`,
  command:
    'a list of a program and its arguments, such as [notify-send, dsh]. No shell runs it: for a shell line write [sh, -c, "…"]',
  argument: 'text; put it in quotes if it holds ": " or is in { } or [ ]',
  section: (keys: string[]) => `a section with keys from: ${keys.join(', ')}`,
  table: (keys: string[]) => `a section of names, each with keys from: ${keys.join(', ')}`,
  price: 'the price of a million tokens, such as 0.6, $0.60, ¥4 or 3 CHF',
  budget:
    'a time from 1s to 30d, tokens or money, such as 2h, 5M tokens or 2h $20. A bare 5M is refused: write 5m for minutes, or 5M tokens',
  sameCurrency: (currency: string) => `a price in ${currency}, like the others`,
  moneyIn: (currency: string) => `money in ${currency}, the currency of the prices, which introspect.prices can change`,
  inputAndOutput: 'a price for input and one for output',
  switchOrSection: 'true or false, or a section with its keys under it',
  atLeast: (key: string, value: number) => `at least ${key}, which is ${value}`,
  alongWith: (key: string) => `${key} with it, or neither`,
}

export const zh: typeof en = {
  switch: 'true 或 false',
  integer: (range) => `整数，${inChinese(range)}`,
  amount: (range) => `整数，${inChinese(range)}，例如 48000、48k 或 50万`,
  duration: (range) => `整数毫秒，${inChinese(range)}，或 45s、2分钟 这样的时长`,
  number: (range) => `数字，${inChinese(range)}`,
  share: '大于 0 且不超过 1 的比例，例如 0.5 或 50%',
  text: ({ max }) => `不超过 ${max} 个字符的文本；若是数字或以 { 或 [ 开头，请加引号`,
  choice: (values) => `${values.join('、')} 之一`,
  list: (item) => `列表，每一项是 ${item}`,
  command:
    '由程序及其参数组成的列表，例如 [notify-send, dsh]。它不经过 shell；若要运行一行 shell 命令，请写成 [sh, -c, "…"]',
  argument: '文本；若含有“: ”，或写在 { } 或 [ ] 之中，请加引号',
  section: (keys) => `一节配置，可用的键有 ${keys.join('、')}`,
  table: (keys) => `一节配置，每个名称之下可用的键有 ${keys.join('、')}`,
  price: '每百万 token 的价格，例如 0.6、$0.60、¥4 或 4元',
  budget:
    '时长（1s 到 30d）、token 数或金额，例如 2h、5M tokens 或 2h $20。不接受单独的 5M：分钟请写 5m，token 数请写 5M tokens',
  sameCurrency: (currency) => `以 ${currency} 计的价格，与其他价格一致`,
  moneyIn: (currency) => `以 ${currency} 计的金额，与价格的币种一致；币种可通过 introspect.prices 更改`,
  inputAndOutput: '同时给出 input 和 output 的价格',
  switchOrSection: 'true 或 false，或者一节配置，各键写在它之下',
  atLeast: (key, value) => `不小于 ${key}（${value}）`,
  alongWith: (key) => `与 ${key} 同时写，或都不写`,
}
