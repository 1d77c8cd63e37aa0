/** The projection. dsh sends its whole view to every browser on each change, so it is tiny and changes rarely. */
import type { PacerEvent } from '../shared/log/events.ts'
import { waitBegunBy } from '../shared/log/open-waits.ts'
import { readNotice } from '../shared/run/budget/notices.ts'
import type { Pulse, Wait } from '../shared/wire.ts'
import { readSummary } from '../shared/wire/notices.ts'

const MAX_OPEN = 16

/** Each is a reason why the run may be waiting for the person. */
interface Signs {
  /** The last turn has not ended, or did not complete. */
  isCutShort: boolean
  hasOpenTodos: boolean
  wasAskedToEnd: boolean
  hasOpenGoal: boolean
  isAway: boolean
  /** The last reply can take a run over its limit with no notice. */
  hasBudget: boolean
}

/** dsh caches this on disk, so it is plain JSON. */
export interface PulseState {
  view: Pulse
  open: { id: string; wait: Wait }[]
  /** The command of ours that is running. */
  commandId: string | null
  /** When the last turn began or ended. Null if the person stopped it. */
  turnAt: number | null
  signs: Partial<Signs>
}

export const NO_PULSE: PulseState = {
  view: { revision: 0, running: false, wait: null, unfinishedAt: null, isLimited: false },
  open: [],
  commandId: null,
  turnAt: null,
  signs: {},
}

/** The view stays the same object unless it changes, since dsh pushes each new one. */
function withSigns(state: PulseState, changed: Partial<Signs>, turnAt = state.turnAt): PulseState {
  const signs = { ...state.signs, ...changed }
  const unfinishedAt = Object.values(signs).includes(true) ? turnAt : null
  const isLimited = signs.isAway === true || signs.hasBudget === true
  const isSame = unfinishedAt === state.view.unfinishedAt && isLimited === state.view.isLimited
  return { ...state, signs, turnAt, view: isSame ? state.view : { ...state.view, unfinishedAt, isLimited } }
}

function afterNotice(state: PulseState, summary: string): PulseState {
  const [kind, budget] = [readSummary(summary)?.kind, readNotice(summary)]
  if (kind === 'wrapUp') return withSigns(state, { wasAskedToEnd: true })
  if (kind === 'away' || kind === 'awayOver') return withSigns(state, { isAway: kind === 'away' })
  return budget ? withSigns(state, { hasBudget: budget !== 'lifted' }) : state
}

function withOpen(state: PulseState, open: PulseState['open']): PulseState {
  return { ...state, open, view: { ...state.view, wait: open[0]?.wait ?? null } }
}

function revised(state: PulseState, running: boolean, commandId: string | null): PulseState {
  return { ...state, commandId, view: { ...state.view, running, revision: state.view.revision + 1 } }
}

export function stepPulse(state: PulseState, event: PacerEvent): PulseState {
  switch (event.kind) {
    case 'call':
    case 'asked': {
      const begun = waitBegunBy(event)
      return begun && state.open.length < MAX_OPEN ? withOpen(state, [...state.open, begun]) : state
    }
    case 'result':
    case 'decided': {
      if (!state.open.some(({ id }) => id === event.id)) return state
      return withOpen(
        state,
        state.open.filter(({ id }) => id !== event.id),
      )
    }
    case 'turn-start': {
      const next = withSigns(state, { isCutShort: true, hasOpenTodos: false, wasAskedToEnd: false }, event.time)
      return revised(withOpen(next, []), true, state.commandId)
    }
    case 'turn-end': {
      const { reason, atShutdown, cancelledBy = 'user', time } = event
      const isByPerson = !atShutdown && (reason === 'forked' || (reason === 'aborted' && cancelledBy === 'user'))
      const next = withSigns(state, { isCutShort: reason !== 'completed' }, isByPerson ? null : time)
      return revised(withOpen(next, []), false, state.commandId)
    }
    case 'todos':
      return withSigns(state, event.open > 0 ? { hasOpenTodos: true } : { hasOpenTodos: false, wasAskedToEnd: false })
    case 'goal':
      return withSigns(state, { hasOpenGoal: event.goal?.phase === 'active' || event.goal?.phase === 'blocked' })
    case 'notice':
      return afterNotice(state, event.summary)
    case 'command':
      return ['time', 'handoff', 'away'].includes(event.name) ? revised(state, state.view.running, event.id) : state
    case 'command-done':
      return event.id === state.commandId ? revised(state, state.view.running, null) : state
    default:
      return state
  }
}
