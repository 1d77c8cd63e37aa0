/** The sentences of `headless-run.ts`. */
import { both } from './bilingual.ts'

export const HEADLESS = {
  stranded: (id: string) =>
    both(
      `The task is not finished: ${id} ended its turn for a handoff that did not happen.`,
      `任务尚未完成：${id} 为交接结束了本轮，但交接没有发生。`,
    ),
  cutOff: (id: string) =>
    both(`The task is not finished: ${id} was still at work.`, `任务尚未完成：${id} 当时仍在工作。`),
  failed: (id: string, cause: string) =>
    both(
      `The last agent, ${id}, did not complete its turn (${cause}).`,
      `最后一个智能体 ${id} 没有完成它的那一轮（${cause}）。`,
    ),
  resume: (id: string) =>
    both(`To go on from here, run dsh with --session-id ${id}`, `若要从这里继续，运行 dsh 时请加上 --session-id ${id}`),
}
