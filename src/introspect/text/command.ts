/** What `/time` says when it changes something or refuses. */
import { formatDuration as time } from '../../shared/duration.ts'
import { oneLine } from '../../shared/text.ts'
import { TIME_LIMIT_MS } from '../../shared/run/limits.ts'
import { type BudgetLine, inChinese } from '../../shared/wire.ts'

const quoted = (typed: string): string => oneLine(typed, 40)

export const en = {
  description: 'Show where the time of this session, its chain or the week went and why, or set a budget',
  forms:
    'Use /time, /time N for turn N, /time chain, /time today, /time week, /time budget 30m (or 90s, 1h30m, 1.5h, 30 min), /time budget 5M tokens, /time budget $20, /time budget off, or /time reports on or off. --json gives a report as JSON.',
  notUnderstood: (typed: string): string => `"${quoted(typed)}" is not a form of /time.`,
  meantBudget: (typed: string): string => `Did you mean /time budget ${quoted(typed)}? Nothing was changed.`,
  noSuchTurn: (turn: number, last: number): string =>
    `There is no turn ${turn}: this session has ${last === 0 ? 'none yet' : `turns 1 to ${last}`}.`,
  jsonForReportsOnly: '--json goes with a report, not with a setting. Nothing was changed.',
  noBudget: 'No budget is set.',
  budgetMainOnly: 'A budget works in main sessions only.',
  badBudget: (typed: string): string =>
    `"${quoted(typed)}" is not a budget: give a time in digits with its unit, from ${time(TIME_LIMIT_MS.min)} to ${time(TIME_LIMIT_MS.max)}, tokens, money, or several of these. Nothing was changed.`,
  minutesOrMillions: (count: string): string =>
    `${count}M could be minutes or millions: write ${count}m for the time, or ${count}M tokens. Nothing was changed.`,
  budgetSet: (lines: BudgetLine[]): string =>
    `Budget set: ${lines.map(({ isTime, total }) => total + (isTime ? ' of active time' : '')).join(', ')} from now. The model is told at its next step, at 80% and at 100%.`,
  budgetOff: 'The budget is off. A model that knew of it is told so at its next step.',
  reportsMainOnly: 'Only main sessions get reports.',
  reportsAreOn: 'Overrun reports: on',
  badSwitch: (typed: string): string => `"${quoted(typed)}" is neither on nor off. Nothing was changed.`,
  reportsSwitched: (isOn: boolean, changed: boolean): string =>
    `Overrun reports ${changed ? 'are now' : 'were already'} ${isOn ? 'on' : 'off'} in this session.`,
}

export const zh: typeof en = {
  description: '查看本会话、交接链或本周的时间去向与原因，或设置预算',
  forms:
    '用法：/time、/time N（第 N 轮）、/time chain（交接链）、/time today（今天）、/time week（最近 7 天）、/time budget 30m（或 90s、1h30m、1.5h、30分钟）、/time budget 5M tokens、/time budget $20、/time budget off、/time reports on 或 off。加 --json 可输出 JSON 报告。',
  notUnderstood: (typed) => `“${quoted(typed)}”不是 /time 的用法。`,
  meantBudget: (typed) => `是想输入 /time budget ${quoted(typed)} 吗？未做任何更改。`,
  noSuchTurn: (turn, last) => `没有第 ${turn} 轮：本会话${last === 0 ? '还没有任何轮次' : `有第 1 到 ${last} 轮`}。`,
  jsonForReportsOnly: '--json 只能用于报告，不能用于设置。未做任何更改。',
  noBudget: '未设置预算。',
  budgetMainOnly: '预算仅可用于主会话。',
  badBudget: (typed) =>
    `“${quoted(typed)}”不是有效的预算：请用阿拉伯数字加单位写时长（${time(TIME_LIMIT_MS.min)} 到 ${time(TIME_LIMIT_MS.max)}）、token 数或金额，也可以同时写几项。未做任何更改。`,
  minutesOrMillions: (count) =>
    `${count}M 可能是分钟，也可能是百万：时长请写 ${count}m，token 数请写 ${count}M tokens。未做任何更改。`,
  budgetSet: (lines) =>
    `预算已设置：从现在起 ${lines.map(({ isTime, total }) => inChinese(total) + (isTime ? ' 有效时间' : '')).join('、')}。模型会在下一步、用到 80% 和 100% 时各收到一次提示。`,
  budgetOff: '预算已关闭。若模型已知道这项预算，会在下一步收到关闭的提示。',
  reportsMainOnly: '只有主会话会收到报告。',
  reportsAreOn: '超时报告：已开启',
  badSwitch: (typed) => `“${quoted(typed)}”既不是 on 也不是 off。未做任何更改。`,
  reportsSwitched: (isOn, changed) => `本会话的超时报告${changed ? '现已' : '此前已'}${isOn ? '开启' : '关闭'}。`,
}
