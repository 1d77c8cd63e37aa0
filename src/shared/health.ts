import { causeOf, oneLine } from './text.ts'
import type { Bilingual } from './wire.ts'

export type Area = 'bundle' | 'introspect' | 'approval' | 'summary' | 'notify' | 'away'

const KEPT_ERRORS = 5

/** What `/pacer` tells of one area. No method throws. */
export interface Reporter {
  /** Something unexpected happened, and was contained. */
  fault(error: unknown): void
  /** A part is off, or back on when `why` is undefined. `quiet` keeps a limit that is normal for a profile off stderr. */
  limit(part: string, why: Bilingual | undefined, quiet?: 'quiet'): void
  /** One line on stderr, for a profile in which nobody can run `/pacer`. */
  say(line: string): void
}

/**
 * Wraps a listener or a timer's callback so that its throw is reported, and never reaches dsh, which exits at an
 * uncaught error. It returns nothing, as dsh demands of a listener.
 */
export function contained<Args extends unknown[]>(
  reporter: Pick<Reporter, 'fault'>,
  listener: (...args: Args) => void,
) {
  return (...args: Args): void => {
    try {
      listener(...args)
    } catch (error) {
      reporter.fault(error)
    }
  }
}

/** What `ask` gives, or undefined after a throw, which is reported. */
export function orNothing<T>(reporter: Pick<Reporter, 'fault'>, ask: () => T): T | undefined {
  try {
    return ask()
  } catch (error) {
    reporter.fault(error)
    return undefined
  }
}

interface Fault {
  area: Area
  cause: string
  at: number
  count: number
}

/** Errors outlive a reload, since dsh answers a refused edit by loading us again with the old config. */
const faults = new WeakMap<object, Fault[]>()

/** Limits and recent errors. dsh's terminal shows no logger output, so this is how a user learns why nothing happened. */
export class Health {
  readonly errors: Fault[]
  readonly #limits = new Map<string, { area: Area; why: Bilingual }>()
  readonly #said = new Set<string>()
  readonly #say: (line: string) => void

  constructor(process: object, say: (line: string) => void) {
    this.errors = faults.get(process) ?? []
    faults.set(process, this.errors)
    this.#say = say
  }

  limitsOf(area: Area): Bilingual[] {
    return [...this.#limits.values()].filter((limit) => limit.area === area).map((limit) => limit.why)
  }

  reporter(area: Area): Reporter {
    const say = (line: string): void => this.#say(`dsh-pacer: ${oneLine(line, 1000)}`)
    return {
      say,
      fault: (error) => {
        const cause = causeOf(error)
        const index = this.errors.findIndex((known) => known.area === area && known.cause === cause)
        const [earlier] = index < 0 ? [] : this.errors.splice(index, 1)
        this.errors.push({ area, cause, at: Date.now(), count: (earlier?.count ?? 0) + 1 })
        if (this.errors.length > KEPT_ERRORS) this.errors.shift()
      },
      limit: (part, why, quiet) => {
        const key = `${area}/${part}`
        if (!why) return void this.#limits.delete(key)
        this.#limits.set(key, { area, why })
        if (quiet || this.#said.has(key)) return
        this.#said.add(key)
        say(why.en)
      },
    }
  }
}
