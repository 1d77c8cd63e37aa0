/** summary: hands a session that has crossed a token threshold to a fresh agent. */
import type { Language } from '../shared/language.ts'
import type { Handlers, Host, Subsystem } from '../shared/ports/host.ts'
import type { Notice, Session } from '../shared/ports/session.ts'
import { carryOverNotice } from './brief/carry-over.ts'
import { handoffCommand } from './command.ts'
import type { SummaryConfig } from './config.ts'
import { onIdle } from './handoff/automatic.ts'
import { Desk, type Office } from './handoff/desk.ts'
import { Manual } from './handoff/manual.ts'
import { STOP } from './handoff/outcome-text.ts'
import { Passes } from './handoff/pass.ts'
import { Store } from './handoff/store.ts'
import { loadRedactor } from './secrets/redactor.ts'
import { Usage } from './trigger/usage.ts'
import { describeHandoff, handoffView } from './view.ts'

export interface Handoffs extends Subsystem {
  handlers: Handlers<'handoff' | 'handoff-draft' | 'handoff-start' | 'handoff-cancel' | 'handoff-dismiss'>
}

async function carryOver({ office, session, usage, inheritance }: Desk): Promise<Notice[]> {
  const redact = await loadRedactor(office.config().redactSecrets)
  const input = { entries: [...session.entries()], earlier: inheritance?.facts, briefId: usage.heirId }
  const notice = await carryOverNotice({ ...input, language: office.language, redact })
  return notice ? [notice] : []
}

export function startSummary(host: Host, config: () => SummaryConfig, language: Language): Handoffs {
  const desks = new WeakMap<Session, Desk>()
  const passes = new Passes()
  const store = new Store(host)
  // The context can shrink and grow again within one turn, so it is looked at after each compaction too.
  const usageOf = host.follow((session) => new Usage(session, () => deskOf(session).watchCrossing()))
  const office: Office = { host, store, language, config, usageOf }

  function deskOf(session: Session): Desk {
    const desk = desks.get(session) ?? new Desk(office, session)
    desks.set(session, desk)
    return desk
  }
  const manualFor = (session: Session): Manual => new Manual(deskOf(session), passes)

  host.onIdle((agent) => onIdle(deskOf(agent.session), agent, passes))
  host.onInput((session) => desks.get(session)?.pass?.controller.abort(STOP.input))
  host.addCommand(handoffCommand(manualFor, () => config().dryRun, language))
  if (config().carryOver)
    host.beforeStep((session) => (usageOf(session).justCompacted ? carryOver(deskOf(session)) : []))
  host.onUnload(() => passes.close().then(() => store.drain()))

  return {
    describe: (session) => describeHandoff(deskOf(session)),
    handlers: {
      handoff: (session) => handoffView(deskOf(session)),
      'handoff-draft': (session, { goal }) => manualFor(session).draft(goal),
      'handoff-start': async (session, payload) => (await manualFor(session).startFrom(payload)).link,
      'handoff-dismiss': (session) =>
        manualFor(session)
          .dismiss()
          .then(() => null),
      'handoff-cancel'(session) {
        deskOf(session).pass?.controller.abort(STOP.cancel)
        return null
      },
    },
  }
}
