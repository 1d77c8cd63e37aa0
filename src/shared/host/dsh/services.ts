/** Optional services. A top-level `inject` of one that a profile lacks would stop the whole host. */
import type { Reporter } from '../../health.ts'
import { causeOf } from '../../text.ts'
import type { DshContext, Services } from './shapes.ts'
import { TEXT } from './text.ts'

const getters = new WeakMap<DshContext, DshContext['get']>()

/** Use it in place of `ctx.get`, since cordis builds an Error with its stack each time that property is read. */
export function optional<K extends keyof Services>(ctx: DshContext, name: K): Services[K] | undefined {
  let get = getters.get(ctx)
  if (!get) getters.set(ctx, (get = ctx.get.bind(ctx)))
  return get(name)
}

export function required<K extends keyof Services>(ctx: DshContext, name: K): Services[K] {
  const service = optional(ctx, name)
  if (!service) throw new Error(`this dsh profile has no ${name} service`)
  return service
}

/**
 * Runs `use` whenever the service is there. While it is missing, or if `use` throws, `/pacer` says that `part` is
 * off and why.
 */
export function whenServed(
  ctx: DshContext,
  reporter: Reporter,
  name: keyof Services,
  part: (texts: typeof TEXT.en) => string,
  use: (ctx: DshContext & Services) => unknown,
): void {
  const key = part(TEXT.en)
  const missing = (): void =>
    reporter.limit(
      key,
      TEXT.both((t) => t.noService(part(t), name)),
      'quiet',
    )
  const refused = (error: unknown): void =>
    reporter.limit(
      key,
      TEXT.both((t) => t.refused(part(t), causeOf(error))),
    )
  missing()
  ctx.inject([name], (served) => {
    reporter.limit(key, undefined)
    // This also runs when a part that failed to start is undone, and the service is then still there.
    served.effect(() => () => optional(ctx, name) ?? missing())
    try {
      // From 0.2.2 some registrations report their errors by rejecting.
      Promise.resolve(use(served)).catch(refused)
    } catch (error) {
      refused(error)
    }
  })
}
