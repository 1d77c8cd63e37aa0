/** `/away`, and the same for the header. */
import type { Command, Handlers } from '../shared/ports/host.ts'
import type { Session } from '../shared/ports/session.ts'
import type { AwayEndpoints, AwayView } from '../shared/wire.ts'
import type { AwayContext } from './context.ts'
import { comeBack, goAway, type Order, viewOf } from './controls.ts'
import { TEXT } from './text/index.ts'

/** A phone turns two hyphens into a dash. */
const UNTIL = /(?:^|\s)(?:--|[—–])until(?:[\s=]|$)/i

/** The command is all that follows `--until`. Quotes around the whole of it would make a shell take it for one word. */
function readOrder(input: string): Order {
  const found = UNTIL.exec(input)
  if (!found) return { limits: input, until: '' }
  const typed = input.slice(found.index + found[0].length).trim()
  const until = /^(?:"[^"]*"|'[^']*'|`[^`]*`|“[^”]*”)$/.test(typed) ? typed.slice(1, -1).trim() : typed
  if (!until) throw TEXT.refusal((t) => t.status.noCommand)
  return { limits: input.slice(0, found.index), until }
}

async function start(context: AwayContext, session: Session, order: Order): Promise<AwayView> {
  // An approval that is open already can be warned of only before the run is in force.
  const { warnings } = viewOf(context, session)
  const aboutCheck = await goAway(context, session, order)
  return { ...viewOf(context, session), warnings: aboutCheck ? [...warnings, aboutCheck] : warnings }
}

export function awayCommand(context: AwayContext): Command {
  const { language } = context
  const text = TEXT[language].status
  return {
    name: 'away',
    description: text.description,
    hint: '[8h] [50M tokens] [$10] [--until COMMAND] | off',
    async run(input, session) {
      if (/^(?:off|关闭)$/i.test(input)) return (await comeBack(context, session)) ? text.back : text.off
      const view = viewOf(context, session)
      const { lines, warnings } = input === '' && view.record ? view : await start(context, session, readOrder(input))
      return [...lines.map((line) => line[language]), ...warnings.map((one) => text.warning + one[language])].join('\n')
    },
  }
}

export const awayRoutes = (context: AwayContext): Handlers<keyof AwayEndpoints> => ({
  away: (session) => viewOf(context, session),
  async 'away-start'({ id }, { limits = '', until = '' }) {
    const agent = await context.host.loadAgent(id)
    if (agent === 'elsewhere') throw TEXT.refusal((t) => t.status.elsewhere)
    return start(context, agent.session, { limits, until })
  },
  async 'away-off'(session) {
    await comeBack(context, session)
    return viewOf(context, session)
  },
})
