/** What the person is told while they are away. */

export const en = {
  stopped: (cause: string, detail: string | undefined) => `Stopped: ${cause}${detail ? ` (${detail})` : ''}.`,
  finished: (isChecked: boolean): string =>
    isChecked ? 'Finished, and the check passes.' : 'Finished, with no work left. No check was set.',
  outage: (time: string, message: string) =>
    `The provider fails (${message}). By the next try the run will have waited ${time}. It keeps trying.`,
  noCredit: (message: string) => `The account has no credit (${message}). Top it up, and the run goes on by itself.`,
  stalled:
    'The agent does no more work while a background job runs. The run waits for that job, so it needs you if the job never ends.',
}

export const zh: typeof en = {
  stopped: (cause, detail) => `已停止：${cause}${detail ? `（${detail}）` : ''}。`,
  finished: (isChecked) => (isChecked ? '已完成，检查通过。' : '已完成，没有剩余工作。未设置检查。'),
  outage: (time, message) => `模型服务出错（${message}）。到下次重试时将已等待 ${time}，之后会继续重试。`,
  noCredit: (message) => `账户余额不足（${message}）。充值后任务会自动继续。`,
  stalled: '后台任务运行期间，智能体已不再工作。任务正在等它结束；如果它永不结束，就需要你来处理。',
}
