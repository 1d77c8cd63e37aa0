/** The words of a config error. The terminal gets the English, and the card and `/pacer` their own language. */

export const en = {
  badValue: (place: string, value: string, accepts: string) => `${place} is ${value}; expected ${accepts}`,
  noSuchKey: (key: string, value: string, advice: string) => `${key} is ${value}; there is no such key. ${advice}`,
  item: (number: number, key: string) => `item ${number} of ${key}`,
  /** Each stands for a value that may hold a token. */
  notShown: { text: 'one text', list: 'a list', section: 'a section' },
  comma: 'Inside { } a comma ends a value, so write it without commas or in quotes',
  colon: 'A key needs a plain colon and a space before its value',
  nearest: (key: string) => `The nearest is ${key}`,
  wholeBundle: '; to turn the whole bundle off, write disabled: true beside id',
  invisible: ', with no space or invisible character in it',
  nested: ', written as nested sections',
}

export const zh: typeof en = {
  badValue: (place, value, accepts) => `${place} 的值是 ${value}；应为：${accepts}`,
  noSuchKey: (key, value, advice) => `${key} 的值是 ${value}；没有这个键。${advice}`,
  item: (number, key) => `${key} 第 ${number} 项`,
  notShown: { text: '一段文本', list: '一个列表', section: '一节配置' },
  comma: '在 { } 中逗号表示一个值的结束，所以请不要带逗号，或加上引号',
  colon: '键与值之间需要一个半角冒号和一个空格',
  nearest: (key) => `最接近的是 ${key}`,
  wholeBundle: '；若要关闭整个插件，请在 id 旁写上 disabled: true',
  invisible: '，其中不能有空格或不可见字符',
  nested: '，需写成逐层嵌套的形式',
}
