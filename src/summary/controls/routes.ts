/** The answers to the browser's requests. `shared/wire/handoff.ts` says what each takes and gives. */
import type { Handlers } from '../../shared/ports/host.ts'
import type { Session } from '../../shared/ports/session.ts'
import type { HandoffEndpoints } from '../../shared/wire.ts'
import { type HandoffContext, Source } from '../source.ts'
import { discardDraft, draftView, saveDraft, writeSummaryInBackground } from './drafts.ts'
import { cancel, dismiss, requestHandoff } from './requests.ts'
import { handoffView, revisionOf } from './view.ts'

const noAnswer = (): null => null

export function handoffRoutes(context: HandoffContext): Handlers<keyof HandoffEndpoints> {
  const sourceOf = (session: Session): Source => new Source(context, session).reread()
  return {
    handoff: (session) => handoffView(sourceOf(session)),
    'handoff-revision': (session) => revisionOf(context, session.id),
    'handoff-read-draft': (session) => draftView(sourceOf(session)),
    'handoff-save-draft': (session, edit) => saveDraft(sourceOf(session), edit).then(noAnswer),
    'handoff-write-summary': (session) => writeSummaryInBackground(sourceOf(session)).then(noAnswer),
    'handoff-discard-draft': (session) => discardDraft(sourceOf(session)).then(noAnswer),
    'handoff-send-draft': async (session, { knownSuccessors = 0, leavePlanMode = false }) =>
      (await requestHandoff(sourceOf(session), { knownSuccessors, leavePlanMode }))?.link ?? null,
    'handoff-cancel': (session) => cancel(sourceOf(session)).then(noAnswer),
    'handoff-dismiss': (session) => dismiss(sourceOf(session)).then(noAnswer),
  }
}
