/** What a notification says. */
import { plural } from '../../shared/text.ts'
import { TEXT as RUN_TEXT } from '../../shared/run/text/index.ts'
import { type BudgetLine, inChinese } from '../../shared/wire.ts'

export const en = {
  approval: (waited: string, tool: string) => `${tool} has waited ${waited} for your approval.`,
  plan: (waited: string) => `A plan has waited ${waited} for your review.`,
  question: (waited: string) => `A question has waited ${waited} for your answer.`,
  budget: ({ isTime, total, unpriced }: BudgetLine) =>
    unpriced !== undefined
      ? `The budget of ${RUN_TEXT.en.budget.unkept(total, unpriced)}.`
      : `The ${isTime ? 'time ' : ''}budget of ${total} is used up.`,
  failed: (code: string, message: string) =>
    `Stopped on an error${code && ` (${code})`}${message ? `: ${message}` : '.'}`,
  outputCap: 'Stopped: a reply reached the output cap.',
  finished: (took: string) => `Finished after ${took}.`,
  /** `why` is what the idle owner has decided. */
  ended: (took: string, why: string, todos: number) =>
    `Ended its turn after ${took}${
      {
        todos: `, with ${plural(todos, 'todo')} open`,
        goal: ', and its goal is not complete',
        job: ', with a background job still running',
        subagent: ', with a subagent still running',
        hold: ', and is held since its budget is used up',
        'handoff-offered': ', and a handoff waits for you',
      }[why] ?? ', without finishing'
    }.`,
  many: (runs: number) => `${runs} runs, this one first: `,
  cost: (tokens: string, money: string, isPart: boolean) =>
    ` · Used ${isPart ? 'at least ' : ''}${tokens} tokens${money && `, ${money}`}`,
  test: 'This is a test from dsh-pacer.',
  untitled: 'dsh session',
}

export const zh: typeof en = {
  approval: (waited, tool) => `${tool} 已等待你审批 ${waited}。`,
  plan: (waited) => `一份计划已等待你审阅 ${waited}。`,
  question: (waited) => `一个问题已等待你回答 ${waited}。`,
  budget: ({ isTime, total, unpriced }) =>
    unpriced !== undefined
      ? `${RUN_TEXT.zh.budget.unkept(total, unpriced)}。`
      : `${inChinese(total)} 的${isTime ? '时间' : ''}预算已用完。`,
  failed: (code, message) => `因出错而停止${code && `（${code}）`}${message ? `：${message}` : '。'}`,
  outputCap: '已停止：回复达到了输出上限。',
  finished: (took) => `已完成，用时 ${took}。`,
  ended: (took, why, todos) =>
    `工作 ${took} 后结束了本轮，${
      {
        todos: `还有 ${todos} 项待办未完成`,
        goal: '目标尚未完成',
        job: '当时仍有后台任务在运行',
        subagent: '当时仍有子智能体在运行',
        hold: '因预算用完而暂停',
        'handoff-offered': '有一次交接等待你处理',
      }[why] ?? '工作尚未完成'
    }。`,
  many: (runs) => `共 ${runs} 个运行，这是第一个：`,
  cost: (tokens, money, isPart) => ` · ${isPart ? '至少' : ''}已用 ${tokens} token${money && `，${money}`}`,
  test: '这是来自 dsh-pacer 的测试通知。',
  untitled: 'dsh 会话',
}
