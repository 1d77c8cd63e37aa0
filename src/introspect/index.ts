/** introspect: tells the model where an overrun turn's time went, and people too. */
import { formatDuration } from '../shared/duration.ts'
import { type Language, Refusal } from '../shared/language.ts'
import type { Handlers, Host, Subsystem } from '../shared/ports/host.ts'
import type { Notice, Session } from '../shared/ports/session.ts'
import type { Page } from '../shared/wire.ts'
import { ArchiveWriter } from './archive.ts'
import { budgetNotice } from './budget.ts'
import type { IntrospectConfig } from './config.ts'
import { Ledger } from './ledger.ts'
import { findCall } from './lookup.ts'
import { reportNotice } from './report.ts'
import { timeCommand } from './time-command.ts'
import { introspectTools } from './tools.ts'
import { triggerOf } from './turn.ts'
import { LedgerView } from './views.ts'

export interface Introspect extends Subsystem {
  handlers: Handlers<'overview' | 'turns' | 'reports' | 'archive' | 'call'>
}

function page<T extends { turn: number }>(
  oldestFirst: readonly T[],
  before: number | undefined,
  limit: number,
): Page<T> {
  const earlier = oldestFirst.filter(({ turn }) => turn < (before ?? Infinity))
  return { items: earlier.slice(-limit).toReversed(), more: earlier.length > limit }
}

export function startIntrospect(host: Host, config: () => IntrospectConfig, language: Language): Introspect {
  const viewOf = (session: Session): LedgerView =>
    new LedgerView(ledgerOf(session), config(), host.liveSession(session.id) === session ? Date.now() : undefined)
  const archiveOf = (session: Session): object => viewOf(session).archive(session.id, language)
  const writer = new ArchiveWriter(host, archiveOf)
  const ledgerOf = host.follow((session) => new Ledger(session.isSubagent ? undefined : () => writer.touch(session)))
  const hasTools = host.addTools(introspectTools(ledgerOf, config, language))

  function dueReport({ history }: Ledger): Notice | undefined {
    const turn = history.turns.at(-1)
    // A report names our tools. If their names are taken, their owner is sending reports of its own.
    const overrun = turn && hasTools() ? triggerOf(turn, config()) : undefined
    return turn && overrun && reportNotice(turn, overrun, language)
  }

  host.beforeStep((session, step) => {
    if (session.isSubagent) return []
    const ledger = ledgerOf(session)
    const { budget } = ledger
    const mark = budget && budgetNotice(budget, ledger.budgetUsedMs(budget, Date.now()), language)
    return [mark, step === 1 ? dueReport(ledger) : undefined].filter((notice) => notice !== undefined)
  })

  host.addCommand(timeCommand(viewOf, language))

  return {
    handlers: {
      overview: (session) => viewOf(session).overview(),
      turns(session, { before, limit }) {
        const view = viewOf(session)
        const { items, more } = page(view.ledger.history.turns, before, limit)
        return { items: items.map((turn) => view.turn(turn)), more }
      },
      reports: (session, { before, limit }) => page(ledgerOf(session).history.injections, before, limit),
      archive: archiveOf,
      call(session, { callId, time }) {
        const found = findCall(session, callId, time)
        if (!found) throw new Refusal({ en: 'The session has no such call.', zh: '会话中没有这次调用。' }, 'not-found')
        return found
      },
    },
    describe(session) {
      const { minOverrunMs, minOverrunRatio } = config()
      const [time, percent] = [formatDuration(minOverrunMs), Number((minOverrunRatio * 100).toPrecision(6))]
      const limits = {
        en: `reports an overrun of at least ${time} and ${percent}%`,
        zh: `超出预估至少 ${time} 且至少 ${percent}% 时报告`,
      }
      const dormant = {
        en: 'dormant in this session: the model switched reports off',
        zh: '本会话处于休眠：模型已关闭报告',
      }
      return ledgerOf(session).dormant ? [limits, dormant] : [limits]
    },
  }
}
