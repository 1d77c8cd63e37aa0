/** The subagents that are at work for a session: dsh's own, and other programs such as Codex or an ACP agent. */
import { asText } from '../../json.ts'
import type { WorkItem } from '../../ports/agent.ts'
import { textOf } from '../log/messages.ts'
import { type HostSession, sessionOf } from '../log/session.ts'
import { optional } from '../dsh/services.ts'
import type { DshAgent, DshContext } from '../dsh/shapes.ts'

/** The ids of the running children that are other programs. They have no agent here that could be asked. */
const runningElsewhere = new Set<string>()

/** From dsh 0.2.3 the root context is under this symbol, and reading `root` throws. */
const ROOT = Symbol.for('cordis.root')

const rootOf = (ctx: DshContext): DshContext => (Reflect.get(ctx, ROOT) as DshContext | undefined) ?? ctx.root

export function trackChildrenElsewhere(ctx: DshContext): void {
  ctx.on('subagent/start', ({ id, local }) => {
    if (local !== false) return
    // This listens on the root, so that an end is not missed while the bundle reloads. It removes itself.
    const stop = rootOf(ctx).on('subagent/end', (ended) => {
      if (ended.id !== id) return
      runningElsewhere.delete(id)
      stop()
    })
    runningElsewhere.add(id)
  })
}

export function childrenElsewhere(parent: DshAgent): WorkItem[] {
  if (runningElsewhere.size === 0) return []
  const session = sessionOf(parent.session)
  return session
    .ofType('subagent/catalog')
    .filter(({ seq, data }) => seq >= session.forkPoint && runningElsewhere.has(asText(data.childId)))
    .map(({ data }) => ({
      kind: 'subagent',
      id: asText(data.childId),
      title: asText(data.label),
      purpose: '',
      state: '',
    }))
}

/** A child that is idle but waits for a child of its own is still at work. */
function localChildrenAtWork(ctx: DshContext, parent: DshAgent): DshAgent[] {
  const isChild = ({ session }: DshAgent): boolean =>
    sessionOf(session).isSubagent && session.header.parentSession === parent.id
  const isAtWork = (child: DshAgent): boolean =>
    child.status === 'running' || childrenElsewhere(child).length > 0 || localChildrenAtWork(ctx, child).length > 0
  return (optional(ctx, 'agents')?.list() ?? []).filter((agent) => isChild(agent) && isAtWork(agent))
}

export function hasRunningChild(ctx: DshContext, parent: DshAgent): boolean {
  if (localChildrenAtWork(ctx, parent).length > 0 || childrenElsewhere(parent).length > 0) return true
  // From 0.2.2 dsh counts them itself, but for a whole tree. For a subagent that would include itself and its siblings.
  return !sessionOf(parent.session).isSubagent && (optional(ctx, 'subagents')?.capacityOf?.(parent).running ?? 0) > 0
}

/** The label that a subagent was started with. */
export const labelOf = (session: HostSession): string =>
  asText(session.ofType('subagent/descriptor').at(-1)?.data.label)

function describe(child: DshAgent): WorkItem {
  const session = sessionOf(child.session)
  const task = session.ofType('user/message').find(({ seq }) => seq >= session.forkPoint)
  return { kind: 'subagent', id: child.id, title: labelOf(session), purpose: textOf(task?.data.content), state: '' }
}

export const runningChildren = (ctx: DshContext, parent: DshAgent): WorkItem[] => [
  ...localChildrenAtWork(ctx, parent).map(describe),
  ...childrenElsewhere(parent),
]
