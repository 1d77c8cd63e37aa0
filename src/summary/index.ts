/** summary: hands a session that has crossed a token threshold to a fresh agent. */
import type { Language } from '../shared/language.ts'
import type { Handlers, Host, Notice, Session, Subsystem } from '../shared/ports.ts'
import { onIdle } from './automatic.ts'
import { carryOverNotice } from './carry-over.ts'
import type { SummaryConfig } from './config.ts'
import { Desk, type Office } from './desk.ts'
import { handoffCommand } from './handoff-command.ts'
import { Manual } from './manual.ts'
import { STOP } from './outcome-text.ts'
import { Passes } from './pass.ts'
import { loadRedactor } from './secrets.ts'
import { Store } from './store.ts'
import { Usage } from './usage.ts'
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
