/** Says why a threshold may never be reached, or why a setting has no effect. */
import { formatCount } from '../../shared/text.ts'
import type { Bilingual } from '../../shared/wire.ts'
import { DEFAULT_THRESHOLD_RATIO, type SummaryConfig } from '../config.ts'
import { NOTE } from './note-text.ts'
import type { Usage } from './usage.ts'

/** A `thresholdRatio` that equals its default cannot be told from one that nobody wrote, and gets no note. */
export function thresholdNotes(
  { metric, thresholdTokens, thresholdRatio }: SummaryConfig,
  { contextWindow, unbilled }: Pick<Usage, 'contextWindow' | 'unbilled'>,
): { key: string; text: Bilingual }[] {
  const notes = []
  if (thresholdRatio !== DEFAULT_THRESHOLD_RATIO && (metric === 'total' || thresholdTokens !== undefined)) {
    const text = metric === 'total' ? NOTE.ratioNeedsContext : NOTE.ratioOverridden
    notes.push({ key: 'summary.thresholdRatio', text })
  }
  if (metric === 'context' && thresholdTokens && contextWindow && thresholdTokens > contextWindow) {
    const text = NOTE.overWindow(formatCount(thresholdTokens), formatCount(contextWindow))
    notes.push({ key: 'summary.thresholdTokens', text })
  }
  if (metric === 'total' && unbilled) notes.push({ key: 'summary.metric', text: NOTE.unbilled })
  return notes
}
