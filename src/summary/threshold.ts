/** What the config makes of a model's window: the threshold, the size of a brief, and the settings that have no effect. */
import { formatCount } from '../shared/text.ts'
import type { SettingNote } from '../shared/wire.ts'
import { DEFAULT_THRESHOLD_RATIO, DEFAULT_THRESHOLD_TOKENS, type SummaryConfig } from './config.ts'
import type { Usage } from './log/usage.ts'
import { TEXT } from './text/index.ts'

/** Infinity while it depends on a window that is not known yet. */
export function thresholdOf(
  { metric, thresholdTokens, thresholdRatio = DEFAULT_THRESHOLD_RATIO }: SummaryConfig,
  contextWindow = Infinity,
): number {
  return thresholdTokens ?? (metric === 'total' ? DEFAULT_THRESHOLD_TOKENS : Math.round(contextWindow * thresholdRatio))
}

/** How many tokens a brief may take. A successor that started near its threshold would hand off again at once. */
export function briefTokenLimit(config: SummaryConfig, contextWindow = Infinity): number {
  const threshold = config.metric === 'context' ? thresholdOf(config, contextWindow) : Infinity
  return Math.floor(Math.min(contextWindow / 4, threshold / 2))
}

/** Says why a threshold may never be reached, or why a setting has no effect. */
export function thresholdNotes(config: SummaryConfig, usage: Partial<Usage>): SettingNote[] {
  const { metric, thresholdTokens, thresholdRatio } = config
  const { contextWindow, unbilled, sinceBrief } = usage
  const notes: SettingNote[] = []
  const note = (key: string, pick: (texts: typeof TEXT.en.note) => string): void =>
    void notes.push({ key: `summary.${key}`, text: TEXT.both((t) => pick(t.note)) })
  if (thresholdRatio !== undefined && (metric === 'total' || thresholdTokens !== undefined))
    note('thresholdRatio', (t) => (metric === 'total' ? t.ratioNeedsContext : t.ratioOverridden))
  if (metric === 'context' && thresholdTokens && contextWindow && thresholdTokens > contextWindow)
    note('thresholdTokens', (t) => t.overWindow(formatCount(thresholdTokens), formatCount(contextWindow)))
  if (metric === 'total' && unbilled) note('metric', (t) => t.unbilled)
  if (sinceBrief?.briefAloneReaches(thresholdOf(config, contextWindow))) note('thresholdTokens', (t) => t.briefReaches)
  return notes
}
