/** What people are told about a brief that is less than whole. */
import { because, both } from '../bilingual.ts'

export const WARNING = {
  dryRunFacts: both(
    'Dry run: these are the facts alone, and nothing was started.',
    '试运行：以下只有事实部分，没有启动任何东西。',
  ),
  factsOnly: (error: unknown) =>
    because(error, ({ en, zh }) =>
      both(`The brief has the facts alone, because ${en}.`, `交接说明只含事实部分，因为${zh}。`),
    ),
  cutOff: both('The summary was cut off at summary.maxOutputTokens.', '摘要在 summary.maxOutputTokens 处被截断。'),
}
