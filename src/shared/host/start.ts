/** Keeps agents waiting while the bundle starts, which after an edit of the patch is in the middle of their turns. */
import type { DshContext } from './dsh/shapes.ts'

/**
 * Until `started` resolves, no step begins and no turn completes. Such a step would pass no limit, and such a turn would
 * lead to no handoff. dsh lists a step's tools before any hook of that step, so a call's result waits too.
 * Nothing of ours listens between an unload and this call, so a step can still begin in that moment.
 */
export function holdAgentsUntil(ctx: DshContext, started: Promise<void>): void {
  const outermost = { prepend: true }
  const stops = [
    ctx.on('agent/pre-step', (_step, next) => started.then(next), outermost),
    ctx.on('tools/post-execute', (_execution, _result, next) => started.then(next), outermost),
    ctx.on('agent/turn-stopping', () => started),
  ]
  void started.then(() => stops.forEach((stop) => stop()))
}
