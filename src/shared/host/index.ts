/** The seam: builds the features' ports from whatever this dsh offers. It probes capabilities, never version numbers. */
import { uptime } from 'node:os'
import type { Context } from '@deepseek-ai/cordis'
import type { Area, Health, Reporter } from '../health.ts'
import type { Language } from '../language.ts'
import type { Host } from '../ports/host.ts'
import { afterCallPorts } from './after-call.ts'
import { agentPorts } from './agent/agent.ts'
import { autoReviewPorts } from './auto-review.ts'
import { addToolFor } from './agent-tool.ts'
import { browserPorts } from './browser.ts'
import { catalogPorts } from './catalog.ts'
import { addCommand } from './commands.ts'
import { profileFiles } from './files.ts'
import { headlessPorts } from './headless.ts'
import { modelPorts } from './llm.ts'
import { Feed } from './log/feed.ts'
import { findSession, liveSession, readOnce } from './log/session.ts'
import { programPorts } from './programs.ts'
import { readRelease } from './release.ts'
import { sessionListPorts } from './session-list.ts'
import { type LiveConfig, type LiveSettings, liveSettings } from './settings.ts'
import type { DshContext } from './dsh/shapes.ts'
import { watchForSilentChanges } from './silent-changes.ts'
import { holdAgentsUntil } from './start.ts'
import { Steps } from './steps.ts'
import { successorPorts } from './successor/index.ts'
import { TEXT } from './dsh/text.ts'
import { addTools } from './tools.ts'
import { unattendedPorts } from './unattended.ts'
import { trackChildrenElsewhere } from './background/children.ts'

export { markLive } from './settings.ts'

/** The same object across live reloads. */
export function processOf(ctx: Context | DshContext): object {
  return (ctx as DshContext).fiber.parent?.fiber ?? globalThis
}

/** The parts whose errors are told as the bundle's, each with what the person loses if it cannot start. */
const BUNDLE_PARTS = { run: 'bundle', report: '/pacer report', front: '/pacer' }

/** What is mounted by itself. */
export type Part = Exclude<Area, 'bundle'> | keyof typeof BUNDLE_PARTS

const isOfBundle = (part: Part): part is keyof typeof BUNDLE_PARTS => part in BUNDLE_PARTS

export class Seam {
  readonly #ctx: DshContext
  readonly #health: Health
  readonly #feed: Feed
  readonly #steps = new Steps()
  readonly #started = Promise.withResolvers<void>()
  readonly #headless: Host['headless']
  readonly #subPlugins = new Map<Part, { ctx: DshContext; dispose(): Promise<void> }>()
  /** The disposal of each part that has failed to start. */
  readonly #undoing: Promise<void>[] = []

  constructor(ctx: Context, health: Health) {
    this.#ctx = ctx as unknown as DshContext
    this.#health = health
    this.#feed = new Feed(this.#ctx, health.reporter('bundle'))
    this.#headless = headlessPorts(this.#ctx)
  }

  /** Begins to follow dsh's sessions, whose agents wait until `release`. Await it before any of the `parts` mounts. */
  async follow(parts: readonly Part[]): Promise<void> {
    trackChildrenElsewhere(this.#ctx)
    watchForSilentChanges(this.#ctx, this.#feed, this.#health.reporter('bundle'))
    this.#steps.listen(this.#ctx, this.#health.reporter('bundle'))
    holdAgentsUntil(this.#ctx, this.#started.promise)
    // A start that fails is unloaded.
    this.#ctx.effect(() => () => this.release())
    await this.#feed.start()
    // dsh goes through all its plugins after each tick that adds one, so ours are added in the same tick.
    await Promise.all(parts.map((part) => this.#addSubPlugin(part)))
  }

  async #addSubPlugin(part: Part): Promise<void> {
    const apply = (ctx: DshContext): void => void this.#subPlugins.set(part, { ctx, dispose: () => plugin.dispose() })
    const plugin = this.#ctx.plugin({ name: `pacer-${part}`, apply })
    await plugin
  }

  /** Await it once the subsystems have mounted, so that a long session's first use does not stall dsh. */
  async catchUp(): Promise<void> {
    await Promise.all(this.#undoing)
    await this.#feed.catchUp()
  }

  /** Call it once the bundle has started. Agents and our commands then go on. */
  release(): void {
    this.#started.resolve()
  }

  liveSettings<C>(options: LiveConfig<C>): LiveSettings<C> {
    return liveSettings(this.#ctx, this.#health.reporter('bundle'), options)
  }

  /**
   * Runs `start` in the part's sub-plugin, and does nothing for a part that `follow` was not given. If it throws, what it
   * had registered is undone and the other parts go on.
   */
  mount<T>(part: Part, language: Language, start: (host: Host) => T): T | undefined {
    const subPlugin = this.#subPlugins.get(part)
    if (!subPlugin) return undefined
    const reporter = this.#health.reporter(isOfBundle(part) ? 'bundle' : part)
    try {
      return start(this.#ports(subPlugin.ctx, reporter, language))
    } catch (error) {
      const why = TEXT.both((t) => t.notStarted(isOfBundle(part) ? BUNDLE_PARTS[part] : part))
      reporter.fault(error)
      reporter.limit(part, why)
      this.#undoing.push(Promise.resolve(subPlugin.dispose()).catch(reporter.fault))
      return undefined
    }
  }

  #ports(ctx: DshContext, reporter: Reporter, language: Language): Host {
    const files = profileFiles(ctx)
    return {
      ...reporter,
      ...this.#steps.portsFor(ctx, reporter),
      ...afterCallPorts(ctx, reporter),
      ...autoReviewPorts(ctx, reporter),
      ...browserPorts(ctx, reporter),
      ...agentPorts(ctx, reporter, this.#feed),
      ...modelPorts(ctx),
      ...programPorts(ctx, files),
      ...sessionListPorts(ctx),
      ...catalogPorts(ctx),
      ...unattendedPorts(ctx, reporter),
      // The fiber that loaded us stays while our own is replaced.
      process: processOf(this.#ctx),
      uptimeMs: () => uptime() * 1000,
      release: () => readRelease(ctx),
      files,
      headless: this.#headless,
      successors: successorPorts(ctx, this.#feed, reporter),
      follow: (create) => this.#feed.follow(ctx, reporter, create),
      catchUp: (session) => this.#feed.catchUpOn(session),
      addTools: (tools) => addTools(ctx, reporter, tools),
      addToolFor: (isFor, tool) => addToolFor(ctx, reporter, this.#started.promise, isFor, tool),
      addCommand: (command) => addCommand(ctx, reporter, this.#started.promise, language, command),
      liveSession: (id) => liveSession(ctx, id),
      findSession: (id) => findSession(ctx, id),
      readOnce: (id) => readOnce(ctx, id),
      onUnload: (finish) => void ctx.effect(() => () => finish().catch(reporter.fault)),
    }
  }
}
