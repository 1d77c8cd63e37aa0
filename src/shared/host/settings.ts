/** Config that changes on a running host. rc.8 keeps the card's writes in its settings file, 0.2 in the row itself. */
import type Schema from '@deepseek-ai/schemastery'
import type { Reporter } from '../health.ts'
import { asObject, isObject } from '../json.ts'
import { causeOf } from '../text.ts'
import { ROW_ID, type Tunables } from '../wire.ts'
import { contained, whenServed } from './services.ts'
import type { DshContext } from './shapes.ts'

/** The same as `.volatile()`, which the Schemastery of rc.8 lacks. */
export const markLive = (schema: Schema<unknown>): Schema<unknown> => schema.extra('volatile' as 'hidden', true)

/** A newer Schemastery hands over each live field as a reference to read. */
interface Reference {
  get(): unknown
}

const isReference = (value: unknown): value is Reference => typeof asObject(value).get === 'function'

function referencesIn(config: unknown): Reference[] {
  return isReference(config) ? [config] : Object.values(asObject(config)).flatMap(referencesIn)
}

/** Schemastery keeps unknown keys, but the switches must not be set from the settings file behind the patch's back. */
function onlyKnown({ dict }: Schema, value: unknown): unknown {
  if (!dict) return value
  return Object.fromEntries(Object.entries(dict).map(([key, field]) => [key, onlyKnown(field, asObject(value)[key])]))
}

function currentValues(config: unknown): unknown {
  if (isReference(config)) return config.get()
  if (!isObject(config)) return config
  return Object.fromEntries(Object.entries(config).map(([key, value]) => [key, currentValues(value)]))
}

function overlay(under: unknown, over: unknown): unknown {
  if (!isObject(over)) return over ?? under
  const merged = Object.entries(over).map(([key, value]) => [key, overlay(asObject(under)[key], value)])
  return { ...asObject(under), ...Object.fromEntries(merged) }
}

/** rc.8 drops a patch edit that is not a YAML list of rows without a word, and then fails to start. */
function reportUnreadableEdits(ctx: DshContext, reporter: Reporter): void {
  const onFailed = (file: string, error: unknown): void => {
    // The later lines quote the file, which can hold keys.
    const [cause = ''] = String(asObject(error).message).split('\n')
    // A fault of the file itself names the file. Our own schema tells of what it refuses.
    if (!cause.includes(file)) return
    const line = `dsh ignored an edit: ${cause}`
    reporter.say(line)
    reporter.fault(line)
  }
  ctx.on('hmr/config-update-failed', contained(reporter, onFailed))
}

export interface LiveConfig<C> {
  /** The config that `apply` was given. */
  row: unknown
  /** Throws on bad config. */
  read(raw: unknown): C
  tunablesOf(config: C): Tunables
  /** The schema of the tunables alone, with no live marks. */
  tunablesSchema: Schema
}

/** Throws if the row is bad. After that, a bad value leaves the last good config in force, and `/pacer` says so. */
export function liveConfig<C>(ctx: DshContext, reporter: Reporter, options: LiveConfig<C>): () => C {
  const { row, read, tunablesOf, tunablesSchema } = options
  let config = read(currentValues(row))
  let stored: Reference | undefined
  const references = referencesIn(row)
  let seen: unknown[] = []
  const withStored = (tunables: unknown): C => read(overlay(currentValues(row), onlyKnown(tunablesSchema, tunables)))

  reportUnreadableEdits(ctx, reporter)
  whenServed(ctx, reporter, 'settings', { en: 'the settings card', zh: '设置卡片' }, (served) => {
    const base = tunablesOf(read(currentValues(row)))
    stored = served.settings.register?.(ROW_ID, tunablesSchema, { base, validate: withStored })
    served.effect(() => () => (stored = undefined))
  })

  return () => {
    // This runs several times in each turn, so it compares the few things that can change by identity.
    const now = [stored?.get(), ...references.map((reference) => reference.get())]
    if (now.every((value, index) => value === seen[index])) return config
    seen = now
    try {
      config = withStored(now[0])
      reporter.limit('config', undefined)
    } catch (error) {
      reporter.limit('config', {
        en: `a changed setting is ignored: ${causeOf(error)}`,
        zh: `已忽略一项修改过的设置：${causeOf(error)}`,
      })
    }
    return config
  }
}
