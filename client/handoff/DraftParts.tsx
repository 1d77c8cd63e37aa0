/** The parts of a draft that are free text. */
import { useId } from 'react'
import { type DraftView, LIMITS } from '../../src/shared/wire.ts'
import { pick, t } from '../text/index.ts'
import { Button } from '../ui/Button.tsx'
import { Disclosure } from '../ui/Disclosure.tsx'
import { Notice } from '../ui/Notice.tsx'
import { DraftField } from './DraftField.tsx'
import type { Drafting } from './drafts.ts'

export interface PartProps {
  draft: DraftView
  drafting: Drafting
}

export function OwnWords({ part, draft, drafting }: PartProps & { part: 'goal' | 'notes' }) {
  const id = useId()
  return (
    <div className="pacer-stacked">
      <label htmlFor={id}>{t(`draft.${part}`)}</label>
      <DraftField
        id={id}
        placeholder={t(`draft.${part}Hint`)}
        aria-invalid={part === 'goal' && draft.goal.length > LIMITS.goalChars}
        value={draft[part]}
        onChange={(text) => drafting.edit(part, { [part]: text })}
      />
    </div>
  )
}

export function SummaryPart({ draft, drafting, canWrite }: PartProps & { canWrite: boolean }) {
  const id = useId()
  const { summary, editedSummary, warning, writing } = draft
  const isEdited = editedSummary !== undefined
  const edit = (text: string | null) => drafting.edit('summary', { editedSummary: text })
  return (
    <div className="pacer-stacked">
      <div className="pacer-row">
        <label className="pacer-grow" htmlFor={id}>
          {t('summary')}
        </label>
        <Button variant="outline" disabled={!canWrite} onClick={drafting.writeSummary}>
          {t(summary || warning ? 'summary.rewrite' : 'summary.write')}
        </Button>
      </div>
      {warning && <Notice tone="warn">{pick(warning)}</Notice>}
      <DraftField
        id={id}
        data-tall
        placeholder={t(writing ? 'summary.writing' : isEdited || warning ? 'summary.none' : 'summary.atStart')}
        value={editedSummary ?? summary?.text ?? ''}
        onChange={(text) => edit(text === (summary?.text ?? '') ? null : text)}
      />
      {isEdited && <p className="pacer-small">{t('summary.edited')}</p>}
      {!isEdited && summary?.outdated && <p className="pacer-small">{t('summary.outdated')}</p>}
      {isEdited && summary && (
        <Disclosure icon="info" label={t('summary.byModel')}>
          <pre>{summary.text}</pre>
          <Button variant="outline" onClick={() => edit(null)}>
            {t('summary.useModel')}
          </Button>
        </Disclosure>
      )}
    </div>
  )
}

export function WholeBrief({ draft: { brief, problem } }: { draft: DraftView }) {
  const id = useId()
  return (
    <section className="pacer-stacked pacer-whole-brief" aria-labelledby={id}>
      <h3 id={id}>{t('draft.brief')}</h3>
      {problem && <Notice tone="warn">{pick(problem)}</Notice>}
      {brief !== null && (
        <pre className="pacer-panel" data-pacer="whole-brief" tabIndex={0}>
          {brief}
        </pre>
      )}
    </section>
  )
}
