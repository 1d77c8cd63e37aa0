/** The facts of a brief, each of which the person can reword, remove and restore. */
import { useId, useState } from 'react'
import type { FactItem } from '../../src/shared/wire.ts'
import { t } from '../text/index.ts'
import { Button } from '../ui/Button.tsx'
import { Disclosure } from '../ui/Disclosure.tsx'
import { DraftField } from './DraftField.tsx'
import type { PartProps } from './DraftParts.tsx'
import type { Drafting } from './drafts.ts'

const KINDS_BY_GROUP = {
  plan: ['plan', 'proposed-plan', 'todo', 'dsh-goal'],
  files: ['file', 'read-file', 'git'],
  commands: ['command', 'output', 'refused', 'unknown-call'],
  running: ['job', 'subagent', 'reminder', 'team-task'],
  agent: ['last-answer', 'replied-to'],
}
type Group = 'person' | keyof typeof KINDS_BY_GROUP | 'other'
const NAMED_GROUPS = Object.keys(KINDS_BY_GROUP) as (keyof typeof KINDS_BY_GROUP)[]
const GROUPS: Group[] = ['person', ...NAMED_GROUPS, 'other']

const groupOf = ({ kind, byPerson }: FactItem): Group =>
  byPerson ? 'person' : (NAMED_GROUPS.find((group) => KINDS_BY_GROUP[group].includes(kind)) ?? 'other')

interface FactProps {
  item: FactItem
  /** The person's wording. It is null if they removed the fact, and undefined if they have not changed it. */
  changed: string | null | undefined
  drafting: Drafting
}

function Fact({ item: { id, kind, text }, changed, drafting }: FactProps) {
  const textId = useId()
  const [isEditing, setIsEditing] = useState(false)
  const isRemoved = changed === null || changed?.trim() === ''
  // The fact that this wording was for is gone, so there is nothing to restore.
  const isNote = kind === 'stray-wording'
  const change = (to: string | null) =>
    drafting.edit(id, (isNote ? to === null : to === text) ? { restoredFacts: [id] } : { facts: [{ id, text: to }] })
  const action = (name: 'reword' | 'done' | 'remove' | 'restore', onClick: () => void) => (
    <Button aria-describedby={textId} onClick={onClick}>
      {t(`fact.${name}`)}
    </Button>
  )
  function removeOrRestore() {
    setIsEditing(false)
    change(changed === undefined || isNote ? null : text)
  }

  return (
    <li className="pacer-row pacer-fact">
      {isEditing ? (
        <DraftField id={textId} aria-label={t('fact.wording')} autoFocus value={changed ?? text} onChange={change} />
      ) : (
        <p id={textId} className="pacer-clamped">
          {isRemoved ? <del>{text}</del> : (changed ?? text)}
        </p>
      )}
      <div>
        {changed !== undefined && (
          <span className="pacer-tag">
            {t(isRemoved ? 'fact.removed' : isNote ? 'fact.keptAsNote' : 'fact.reworded')}
          </span>
        )}
        {(isEditing || !isRemoved) && action(isEditing ? 'done' : 'reword', () => setIsEditing(!isEditing))}
        {action(changed === undefined || isNote ? 'remove' : 'restore', removeOrRestore)}
      </div>
    </li>
  )
}

export function DraftFacts({ draft: { items, facts, summary }, drafting }: PartProps) {
  const changes = new Map(facts.map(({ id, text }) => [id, text]))
  if (items.length === 0) return null
  return (
    <div className="pacer-stacked">
      <h3>{t('facts')}</h3>
      <p className="pacer-small">{t(summary && changes.size > 0 ? 'facts.stillInSummary' : 'facts.hint')}</p>
      {GROUPS.map((group) => {
        const members = items.filter((item) => groupOf(item) === group)
        if (members.length === 0) return null
        const n = members.filter(({ id }) => changes.has(id)).length
        const label = [t(`facts.${group}`), members.length, ...(n > 0 ? [t('facts.changed', { n })] : [])].join(' · ')
        return (
          <Disclosure key={group} label={label}>
            <ul className="pacer-list">
              {members.map((item) => (
                <Fact key={item.id} item={item} changed={changes.get(item.id)} drafting={drafting} />
              ))}
            </ul>
          </Disclosure>
        )
      })}
    </div>
  )
}
