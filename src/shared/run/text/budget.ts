/** What the model and the person are told about a budget. */
import { type BudgetLine, inChinese } from '../../wire.ts'

const isUsedUp = ({ share }: BudgetLine): boolean => share >= 1

const unkeptEn = (total: string, model: string): string =>
  `${total} cannot be kept, since ${model} has no price in that currency, and counts as used up`
const unkeptZh = (total: string, model: string): string =>
  `${model} 没有该币种的价格，${total} 的额度无法计量，按已用完处理`

function stateEn({ isTime, share, used, total, rest, unpriced }: BudgetLine): string {
  if (unpriced !== undefined) return `The user's limit of ${unkeptEn(total, unpriced)}.`
  const limit = `the ${total}${isTime ? ' of active time' : ''} that the user set`
  if (share >= 1) return `${used} used, which is ${share > 1 ? `${rest} over` : 'all of'} ${limit}.`
  return `${used} used and ${rest} left of ${limit}${isTime ? '; waiting for the user does not count' : ''}.`
}

function stateZh({ isTime, share, used, total, rest, unpriced }: BudgetLine): string {
  if (unpriced !== undefined) return `${unkeptZh(total, unpriced)}。`
  const head = `用户设定的 ${total} ${isTime ? '有效时间' : '额度'}已用 ${used}`
  if (share >= 1) return `${head}，${share > 1 ? `超出 ${rest}` : '已全部用完'}。`
  return `${head}，剩余 ${rest}${isTime ? '；等待用户的时间不计入' : ''}。`
}

export const en = {
  /** Logs are read by this, so it must not change. */
  timePrefix: 'Time budget: ',
  prefix: 'Budget: ',
  state: (lines: BudgetLine[]): string =>
    lines.map(stateEn).join(' ') +
    (lines.some(isUsedUp)
      ? ' Wrap up: finish what is in hand, start nothing new, and tell the user what is done and what is left.'
      : ''),
  raised: ' This is a new budget, so the earlier request to wrap up no longer holds.',
  lifted:
    'Budget: the user has lifted it. Earlier notices about it, and any request in them to wrap up, no longer hold.',
  held: 'The budget is used up, so goal rounds and automatic handoffs are on hold, and only your messages start a turn. To go on, set a new one, as with /time budget 30m, or use /time budget off.',
  heldHeadless: (lines: BudgetLine[]): string =>
    `The budget is used up (${lines.map(({ used, total, unpriced }) => (unpriced === undefined ? `${used} of ${total}` : unkeptEn(total, unpriced))).join(', ')}), so the goal gets no more rounds.`,
  unpriced: (model: string): string =>
    `A budget in money cannot be kept, since ${model} has no price. Give its prices in introspect.prices, or set a budget in tokens.`,
  otherCurrency: (asked: string, used: string): string =>
    `A budget in ${asked} cannot be kept, since the prices are in ${used}. Set it in ${used}, or give prices in ${asked} in introspect.prices.`,
  unkept: unkeptEn,
}

export const zh: typeof en = {
  timePrefix: '时间预算：',
  prefix: '预算：',
  state: (lines) =>
    inChinese(lines.map(stateZh).join('')) +
    (lines.some(isUsedUp) ? '请收尾：做完手头的事，不再开始新的工作，并告诉用户哪些已完成、哪些还没做。' : ''),
  raised: '这是新的预算，之前要求收尾的提示不再适用。',
  lifted: '预算：用户已将其取消。之前关于预算的提示，包括其中要求收尾的内容，都不再适用。',
  held: '预算已用完，目标的后续轮次与自动交接已暂停，只有你的消息会开始新的一轮。若要继续，请设置新的预算（如 /time budget 30m），或用 /time budget off 关闭预算。',
  heldHeadless: (lines) =>
    `预算已用完（${lines.map(({ used, total, unpriced }) => (unpriced === undefined ? inChinese(`已用 ${used}，共 ${total}`) : unkeptZh(total, unpriced))).join('；')}），目标不再开始新的轮次。`,
  unpriced: (model) =>
    `${model} 没有价格，无法按金额设置预算。请在 introspect.prices 中填写它的价格，或改用 token 预算。`,
  otherCurrency: (asked, used) =>
    `价格以 ${used} 计，无法使用 ${asked} 预算。请改用 ${used}，或在 introspect.prices 中填写 ${asked} 价格。`,
  unkept: unkeptZh,
}
