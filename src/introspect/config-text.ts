/** This subsystem's lines in `/pacer`, and its notes on keys that another key leaves without effect. */
import { formatExactDuration } from '../shared/duration.ts'
import type { Language } from '../shared/language.ts'
import { exactPercent } from '../shared/shares.ts'
import type { Bilingual, Overview, SettingNote } from '../shared/wire.ts'
import { BUDGET_TEXT } from './budget-text.ts'
import type { IntrospectConfig } from './config.ts'
import { COMMAND_TEXT } from './time-command-text.ts'
import { TIME_TEXT } from './time-text.ts'

const CHECKS = {
  byEstimate: {
    en: 'time checks at 2, 4 and 8 times the estimate, or else when a finding has cost a minute',
    zh: '用时达到预估的 2、4、8 倍时做时间检查；没有预估时，在某项发现耗时超过一分钟时检查',
  },
  byFindings: { en: 'time checks when a finding has cost a minute', zh: '某项发现耗时超过一分钟时做时间检查' },
}

const NO_TOOLS = {
  en: 'introspect.tools is false, so the agent makes no estimates and gets no overrun reports.',
  zh: 'introspect.tools 为 false，智能体不做预估，也不会收到超时报告。',
}

/** Whoever writes `budget: 3600` means an hour. */
const SHORTEST_LIKELY_BUDGET_MS = 60_000

const shortBudget = (ms: number): Bilingual => ({
  en: `The budget is only ${formatExactDuration(ms)}. A number with no unit is seconds in the card and milliseconds in the patch file, so write 30m or 2h.`,
  zh: `预算只有 ${formatExactDuration(ms)}。不带单位的数字在卡片中按秒计，在补丁文件中按毫秒计，请写成 30m 或 2h。`,
})

const inBoth = (say: (language: Language) => string): Bilingual => ({ en: say('en'), zh: say('zh') })

export function statusLines(config: IntrospectConfig, { dormantBy, budget, isPaused }: Overview): Bilingual[] {
  const { tools, midTurn, minOverrunMs, minOverrunRatio } = config
  return [
    tools && inBoth((language) => COMMAND_TEXT[language].limits(minOverrunMs, exactPercent(minOverrunRatio))),
    dormantBy && inBoth((language) => COMMAND_TEXT[language].dormant[dormantBy]),
    midTurn && !dormantBy && (tools ? CHECKS.byEstimate : CHECKS.byFindings),
    budget && inBoth((language) => TIME_TEXT[language].budget(budget)),
    isPaused && inBoth((language) => BUDGET_TEXT[language].paused),
  ].flatMap((line) => line || [])
}

export const introspectNotes = ({ tools, budget = Infinity }: IntrospectConfig): SettingNote[] => [
  ...(tools ? [] : [{ key: 'introspect.tools', text: NO_TOOLS }]),
  ...(budget < SHORTEST_LIKELY_BUDGET_MS ? [{ key: 'introspect.budget', text: shortBudget(budget) }] : []),
]
