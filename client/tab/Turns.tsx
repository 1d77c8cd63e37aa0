import { type FormEvent, type ReactNode, useState } from 'react'
import type { ListedTurn, Overview, Page } from '../../src/shared/wire.ts'
import { t } from '../text/index.ts'
import { Disclosure } from '../ui/Disclosure.tsx'
import { timed } from '../ui/words.ts'
import { totalMs } from './buckets.ts'
import { Measure } from './CostList.tsx'
import { Pages } from './Pages.tsx'
import { Panel } from './Panel.tsx'
import { chartTopMs } from './scale.ts'
import { reasonText, TurnDetails } from './TurnDetails.tsx'

/** The browser refuses a number outside the session, and says why. */
function GoToTurn({ lastTurn, onChoose }: { lastTurn: number | undefined; onChoose: (turn: number) => void }) {
  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault()
    onChoose(Number(new FormData(event.currentTarget).get('turn')))
  }
  return (
    <form onSubmit={submit}>
      <label className="pacer-row pacer-small">
        {t('turns.goTo')}
        <input className="pacer-input" name="turn" type="number" min={1} max={lastTurn} required />
      </label>
    </form>
  )
}

/** `fullMs` is the time that fills the width of a bar. */
function Turn({ turn, fullMs, children }: { turn: ListedTurn; fullMs: number; children: ReactNode }) {
  const name = (
    <>
      <b>{t('turn', { n: turn.turn })}</b>
      {turn.reason !== 'completed' && (
        <span className="pacer-tag" data-tone={turn.reason === 'running' ? 'info' : undefined}>
          {reasonText(turn.reason)}
        </span>
      )}
      {turn.overrunMs !== null && (
        <span className="pacer-tag" data-tone="error">
          {timed('over', turn.overrunMs)}
        </span>
      )}
    </>
  )
  return (
    <li data-pacer-turn={turn.turn}>
      <Disclosure
        label={<Measure row={{ name, note: turn.prompt, buckets: turn, ms: totalMs(turn) }} fullMs={fullMs} />}
      >
        {children}
      </Disclosure>
    </li>
  )
}

interface Props {
  sessionId: string
  overview: Overview
  /** The latest closed turns. */
  page: Page<ListedTurn>
  onChoose: (turn: number) => void
}

export function Turns({ sessionId, overview: { running, bars }, page, onChoose }: Props) {
  // A turn that has just ended keeps its row, open or not, until the page has caught up with it.
  const [latest, setLatest] = useState(running)
  if (running && running !== latest) setLatest(running)
  const isAhead = latest && latest.turn > (page.items[0]?.turn ?? 0)
  const items = isAhead ? [{ ...latest, prompt: '' }, ...page.items] : page.items
  const fullMs = chartTopMs(running ? [...bars, running] : bars)
  const row = (turn: ListedTurn) => (
    <Turn key={turn.turn} turn={turn} fullMs={fullMs}>
      <TurnDetails sessionId={sessionId} turn={turn.turn} running={running} />
    </Turn>
  )
  const goTo = page.more && <GoToTurn lastTurn={items[0]?.turn} onChoose={onChoose} />
  return (
    <Panel name="turns" title={t('turns.title')} aside={goTo}>
      <Pages sessionId={sessionId} list="turns" page={{ ...page, items }} row={row} />
    </Panel>
  )
}
