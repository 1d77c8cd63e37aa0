/**
 * dsh's auto review has a model judge each call before it runs, in a `tools/pre-execute` listener, and logs nothing
 * about it. Only a listener outside that one can time the review, or let a call go without it.
 */
import { contained, orNothing, type Reporter } from '../health.ts'
import type { Host, ReviewWatcher } from '../ports/host.ts'
import { sessionOf } from './log/session.ts'
import { optional } from './dsh/services.ts'
import type { DshAgent, DshContext, Execution, StepDecision } from './dsh/shapes.ts'

export function autoReviewPorts(ctx: DshContext, reporter: Reporter): Pick<Host, 'watchReviews'> {
  const presetOf = ({ session }: DshAgent): string | undefined => optional(ctx, 'permissionPresets')?.current(session)
  const isReviewed = (agent: DshAgent | undefined): agent is DshAgent =>
    agent !== undefined && orNothing(reporter, () => presetOf(agent)) === 'auto'

  function watchReviews({ needsNoReview, started, ended }: ReviewWatcher): void {
    async function gate({ agent, name }: Execution, next: () => Promise<unknown>): Promise<unknown> {
      if (!isReviewed(agent)) return next()
      if (needsNoReview(name)) return { kind: 'allow' }
      const session = sessionOf(agent.session)
      contained(reporter, started)(session)
      try {
        return await next()
      } finally {
        contained(reporter, ended)(session)
      }
    }

    // The reviewer prepends its listener too, and may be loaded after us, so ours goes to the front again at each step.
    let removeGate: (() => unknown) | undefined
    const moveGateFirst = contained(reporter, () => {
      removeGate?.()
      removeGate = ctx.on('tools/pre-execute', gate, { prepend: true })
    })
    const beforeStep = ({ agent }: { agent: DshAgent }, next: () => Promise<StepDecision>): Promise<StepDecision> => {
      if (isReviewed(agent)) moveGateFirst()
      return next()
    }

    // Asking dsh for a session's preset costs 2% of a step, so nothing listens unless a reviewer is loaded.
    let stopListening: (() => unknown) | undefined
    const followReviewer = contained(reporter, () => {
      stopListening?.()
      const isOffered = optional(ctx, 'permissionPresets')?.names?.includes('auto')
      stopListening = isOffered ? ctx.on('agent/pre-step', beforeStep) : undefined
    })
    ctx.on('permission-presets/catalog-changed', followReviewer)
    followReviewer()
  }

  return { watchReviews }
}
