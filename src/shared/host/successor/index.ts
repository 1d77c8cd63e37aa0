/** The `Successors` port. Features only ever hold agents that this seam made, hence the casts. */
import type { Reporter } from '../../health.ts'
import type { Substitutes, SuccessorKind, Successors } from '../../ports/successors.ts'
import type { HostAgent } from '../agent/agent.ts'
import type { Feed } from '../log/feed.ts'
import { checkFormat } from '../log/messages.ts'
import { optional } from '../dsh/services.ts'
import type { DshContext } from '../dsh/shapes.ts'
import { moveReminders } from '../background/reminders.ts'
import { watchFirstRequest } from './first-request.ts'
import { chooseRoute, pickedWindow } from './model-choice.ts'
import { checkSession, hostsSessions, prepareSession, withdrawSession } from './session.ts'
import { settleDirectory } from './session-settings.ts'
import { checkSubagent, childTakesModel, prepareSubagent, runsInProcess } from './subagent.ts'

async function check(ctx: DshContext, source: HostAgent, kind: SuccessorKind): Promise<Substitutes> {
  checkFormat(source.raw.session)
  if (kind.target === 'session') await checkSession(ctx, source)
  else checkSubagent(ctx, kind)
  const takesModel = kind.target === 'session' || childTakesModel(ctx, kind)
  const choice = takesModel ? await chooseRoute(ctx, source, kind) : undefined
  return { model: choice?.substitute, directory: await settleDirectory(ctx, source) }
}

export function successorPorts(ctx: DshContext, feed: Feed, reporter: Reporter): Successors {
  return {
    hostsSessions: () => hostsSessions(ctx),
    // Only the app plugins of the `sdk`, `sdk-minimal` and `acp` profiles provide these two services.
    callerOwnsSessions: () => Boolean(optional(ctx, 'sdkAppStartup') ?? optional(ctx, 'acpAppStartup')),
    takesId: (kind) => kind.target === 'session' || runsInProcess(kind),
    outlook: (kind) => ({
      takesReminders: kind.target === 'session',
      canRecall: kind.target === 'session' || runsInProcess(kind),
    }),
    check: (source, kind) => check(ctx, source as HostAgent, kind),
    pickedWindow: (source, kind) => pickedWindow(ctx, source as HostAgent, kind),
    prepare: (source, kind, order) =>
      kind.target === 'session'
        ? prepareSession(ctx, source as HostAgent, order)
        : prepareSubagent(ctx, source as HostAgent, kind, order),
    watchFirstRequest: (brief) => watchFirstRequest(ctx, feed, reporter, brief),
    moveReminders: (fromId, toId) => moveReminders(ctx, fromId, toId),
    withdraw: (id) => withdrawSession(ctx, id),
  }
}
