import { type ReactNode, useState } from 'react'
import type { TurnView } from '../../src/shared/wire.ts'
import { Dialog } from '../ui/Dialog.tsx'
import { TurnDetails } from './TurnDetails.tsx'

export interface TurnId {
  sessionId: string
  turn: number
}

export type TurnLink = (turn: TurnId) => ReactNode

/** A turn of any session opens in `dialog`, so that the person keeps their place and no session is resumed. */
export function useTurnLinks(nameOf: (turn: TurnId) => string, running?: TurnView | null) {
  const [chosen, open] = useState<TurnId>()
  const link: TurnLink = (id) => (
    <button key={`${id.sessionId} ${id.turn}`} className="pacer-link" onClick={() => open(id)}>
      {nameOf(id)}
    </button>
  )
  const dialog = chosen && (
    <Dialog title={nameOf(chosen)} size="medium" onClose={() => open(undefined)}>
      <div className="pacer-dialog-body" tabIndex={0}>
        <TurnDetails {...chosen} running={running} />
      </div>
    </Dialog>
  )
  return { open, link, dialog }
}
