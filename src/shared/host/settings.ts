/** Config that changes on a running host. rc.8 keeps the card's writes in its settings file, 0.2 in the row itself. */
import Schema from '@deepseek-ai/schemastery'
import { contained, type Reporter } from '../health.ts'
import { asObject, isObject, type JsonObject } from '../json.ts'
import type { SettingsStore } from '../ports/settings.ts'
import { causeOf } from '../text.ts'
import { ROW_ID } from '../wire.ts'
import { PATCH_FILE, readConfigFiles, removeByteOrderMark } from './config-files.ts'
import { required, whenServed } from './services.ts'
import type { DshContext } from './shapes.ts'

/** The same as `.volatile()`, which the Schemastery of rc.8 lacks. */
export const markLive = (schema: Schema<unknown>): Schema<unknown> => schema.extra('volatile' as 'hidden', true)

/** The level of a warning in dsh's logger. */
const WARNINGS = 2

/** A newer Schemastery hands over each live field as a reference to read. */
interface Reference {
  get(): unknown
}

const isReference = (value: unknown): value is Reference => typeof asObject(value).get === 'function'

function referencesIn(config: unknown): Reference[] {
  return isReference(config) ? [config] : Object.values(asObject(config)).flatMap(referencesIn)
}

function currentValues(config: unknown): unknown {
  if (isReference(config)) return config.get()
  if (!isObject(config)) return config
  return Object.fromEntries(Object.entries(config).map(([key, value]) => [key, currentValues(value)]))
}

/** dsh drops a patch edit that is not a YAML list of rows with no word in its terminal, and then fails to start. */
function sayUnreadableEdits(ctx: DshContext, reporter: Reporter): void {
  const onFailed = contained(reporter, (error: unknown) => {
    // The later lines quote the file, which can hold keys.
    const [cause = ''] = String(asObject(error).message).split('\n')
    // A fault of the file itself names the file. Our own schema tells of what it refuses.
    if (cause.includes(PATCH_FILE)) reporter.say(`dsh ignored an edit: ${cause}`)
  })
  if (ctx.get('profileContext')) {
    // 0.2 raises no event, and only its reloader's log has the error.
    ctx.logger.exporter({
      levels: { default: WARNINGS },
      export: ({ name, args: [first] }) => name === 'hmr' && first instanceof Error && onFailed(first),
    })
  } else ctx.on('hmr/config-update-failed', (_file, error) => onFailed(error))
}

/**
 * 0.2's settings service refuses to write beside `approval: false` or an empty section, and leaves emptied sections
 * behind, so the row goes to the editor beneath that service. Neither way depends on what a browser last read.
 */
async function save(ctx: DshContext, change: (saved: unknown) => JsonObject): Promise<void> {
  const settings = required(ctx, 'settings')
  if (settings.register) {
    const { user, revision } = settings.describe().find(({ ns }) => ns === ROW_ID) ?? {}
    return settings.replace(ROW_ID, change(user), revision)
  }
  await removeByteOrderMark(ctx)
  return required(ctx, 'configEditor').edit(ctx.fiber.entry, (written, inherited) => {
    const changed = change(written)
    // dsh removes a row that says no more than the bundle's own.
    return Object.keys(changed).length > 0 ? changed : inherited
  })
}

export interface LiveConfig<C> {
  /** The config that `apply` was given. */
  row: unknown
  /** Joins the row with the usable part of what the card has saved apart from it. Throws on bad config. */
  read(row: unknown, saved: unknown): C
  /** Throws if a saved value is bad. */
  checkSaved(saved: unknown): void
}

export interface LiveSettings<C> {
  /** The config in force. A bad change leaves the last good config, and `/pacer` says so. */
  config: () => C
  store: SettingsStore
}

/** Throws if the row is bad. */
export function liveSettings<C>(ctx: DshContext, reporter: Reporter, options: LiveConfig<C>): LiveSettings<C> {
  const { row, read, checkSaved } = options
  let inForce = read(currentValues(row), undefined)
  let saved: Reference | undefined
  const references = referencesIn(row)
  let seen: unknown[] = []

  contained(reporter, sayUnreadableEdits)(ctx, reporter)
  whenServed(ctx, reporter, 'settings', { en: 'the settings card', zh: '设置卡片' }, (served) => {
    // A refusal while we register would cost the whole card, so what the file already holds is let through.
    const validate = (section: unknown): unknown => saved && checkSaved(section)
    saved = served.settings.register?.(ROW_ID, Schema.dict(Schema.any()), { base: {}, validate })
    served.effect(() => () => (saved = undefined))
  })

  function config(): C {
    // This runs several times in each turn, so it compares the few things that can change by identity.
    const now = [saved?.get(), ...references.map((reference) => reference.get())]
    if (now.every((value, index) => value === seen[index])) return inForce
    seen = now
    try {
      inForce = read(currentValues(row), now[0])
      reporter.limit('config', undefined)
    } catch (error) {
      reporter.limit('config', {
        en: `a changed setting is ignored: ${causeOf(error)}`,
        zh: `已忽略一项修改过的设置：${causeOf(error)}`,
      })
    }
    return inForce
  }

  return {
    config,
    store: {
      written: () => ctx.fiber.entry?.options.config,
      savedApart: () => saved && asObject(saved.get()),
      readFiles: () => readConfigFiles(ctx),
      save: (change) => save(ctx, change),
    },
  }
}
