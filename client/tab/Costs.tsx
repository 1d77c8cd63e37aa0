import type { ReactNode } from 'react'
import type { TimeSummary } from '../../src/shared/wire.ts'
import { t } from '../text/index.ts'
import { count } from '../ui/words.ts'
import { commandRows, modelRows, notes, subagentRows, tokensNote, toolRows } from './cost-rows.ts'
import { CostList } from './CostList.tsx'

interface Props {
  summary: TimeSummary
  unreadSubagents?: number
  /** Further cards. */
  children?: ReactNode
}

/** The cards that say what the buckets are made of. */
export function Costs({ summary, unreadSubagents = 0, children }: Props) {
  const { input, output, cacheRead, cacheWrite } = summary.tokens
  const usage = notes(count('steps', summary.steps), tokensNote(input + output + cacheRead + cacheWrite))
  const card = (name: 'model' | 'commands' | 'tools' | 'subagents') => ({
    name,
    title: t(`${name}.title`),
    className: 'pacer-panel',
  })
  return (
    <>
      <div className="pacer-cards">
        <CostList {...card('model')} rows={modelRows(summary.model)} fill="model" note={usage} />
        <CostList {...card('commands')} rows={commandRows(summary.commands)} fill="tool" />
        <CostList {...card('tools')} rows={toolRows(summary.tools)} fill="tool" />
        <CostList
          {...card('subagents')}
          rows={subagentRows(summary.subagents)}
          fill="model"
          note={t('subagents.beside')}
        />
        {children}
      </div>
      {unreadSubagents > 0 && <p className="pacer-small">{t('subagents.unread', { n: unreadSubagents })}</p>}
    </>
  )
}
