/** The answers to the browser's requests. `shared/wire/handoff.ts` says what each takes and gives. */
import type { Handlers } from '../../shared/ports/host.ts'
import type { HandoffEndpoints } from '../../shared/wire.ts'
import type { HandoffContext } from '../handoff/context.ts'
import { discardDraft, draftView, saveDraft, writeSummaryInBackground } from './drafts.ts'
import { cancel, dismiss, requestHandoff } from './requests.ts'
import { handoffView, revisionOf } from './view.ts'

const noAnswer = (): null => null

export function handoffRoutes(context: HandoffContext): Handlers<keyof HandoffEndpoints> {
  return {
    handoff: (session) => handoffView(context, session),
    'handoff-revision': (session) => revisionOf(context, session.id),
    'handoff-read-draft': (session) => draftView(context, session),
    'handoff-save-draft': (session, edit) => saveDraft(context, session, edit).then(noAnswer),
    'handoff-write-summary': (session) => writeSummaryInBackground(context, session).then(noAnswer),
    'handoff-discard-draft': (session) => discardDraft(context, session).then(noAnswer),
    async 'handoff-send-draft'(session, { knownSuccessors, leavePlanMode }) {
      const confirmed = { knownSuccessors: knownSuccessors ?? 0, leavePlanMode: leavePlanMode ?? false }
      return (await requestHandoff(context, session, { confirmed }))?.link ?? null
    },
    'handoff-cancel': (session) => cancel(context, session).then(noAnswer),
    'handoff-dismiss': (session) => dismiss(context, session).then(noAnswer),
  }
}
