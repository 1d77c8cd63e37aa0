/** Says why a threshold may never be reached, or why a setting has no effect. */
import { formatCount } from '../../shared/text.ts'
import type { Bilingual } from '../../shared/wire.ts'
import { DEFAULT_THRESHOLD_RATIO, type SummaryConfig } from '../config.ts'
import { NOTE } from './note-text.ts'
import type { Usage } from './usage.ts'

/** A `thresholdRatio` that equals its default cannot be told from one that nobody wrote, and gets no note. */
export function configNotes(config: SummaryConfig, contextWindow: number | undefined): Bilingual[] {
  const { metric, thresholdTokens, thresholdRatio } = config
  const hasRatio = thresholdRatio !== DEFAULT_THRESHOLD_RATIO
  if (metric === 'total') return hasRatio ? [NOTE.ratioNeedsContext] : []
  if (thresholdTokens === undefined) return []
  const notes = hasRatio ? [NOTE.ratioOverridden] : []
  if (contextWindow !== undefined && thresholdTokens > contextWindow)
    notes.push(NOTE.overWindow(formatCount(thresholdTokens), formatCount(contextWindow)))
  return notes
}

export function sessionNotes(config: SummaryConfig, usage: Usage): Bilingual[] {
  const notes = configNotes(config, usage.contextWindow)
  return config.metric === 'total' && usage.unbilled ? [...notes, NOTE.unbilled] : notes
}
