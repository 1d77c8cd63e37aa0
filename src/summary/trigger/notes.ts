/** Says why a threshold may never be reached, or why a setting has no effect. */
import { formatCount } from '../../shared/text.ts'
import type { Bilingual } from '../../shared/wire.ts'
import type { SummaryConfig } from '../config.ts'
import { NOTE } from './note-text.ts'
import { thresholdOf } from './threshold.ts'
import type { Usage } from './usage.ts'

export function thresholdNotes(
  config: SummaryConfig,
  {
    contextWindow,
    unbilled,
    sinceBrief,
  }: Pick<Usage, 'contextWindow' | 'unbilled'> & Partial<Pick<Usage, 'sinceBrief'>>,
): { key: string; text: Bilingual }[] {
  const { metric, thresholdTokens, thresholdRatio } = config
  const notes = []
  if (thresholdRatio !== undefined && (metric === 'total' || thresholdTokens !== undefined)) {
    const text = metric === 'total' ? NOTE.ratioNeedsContext : NOTE.ratioOverridden
    notes.push({ key: 'summary.thresholdRatio', text })
  }
  if (metric === 'context' && thresholdTokens && contextWindow && thresholdTokens > contextWindow) {
    const text = NOTE.overWindow(formatCount(thresholdTokens), formatCount(contextWindow))
    notes.push({ key: 'summary.thresholdTokens', text })
  }
  if (metric === 'total' && unbilled) notes.push({ key: 'summary.metric', text: NOTE.unbilled })
  if (sinceBrief?.briefAloneReaches(thresholdOf(config, contextWindow) ?? Infinity))
    notes.push({ key: 'summary.thresholdTokens', text: NOTE.briefReaches })
  return notes
}
