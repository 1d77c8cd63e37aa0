/** Reads a tree of fields from a patch, and refuses bad config with the full key, the value and the accepted form. */
import { inspect } from 'node:util'
import Schema from '@deepseek-ai/schemastery'
import { isObject } from '../json.ts'
import { keepStart } from '../text.ts'
import type { Bilingual } from '../wire.ts'
import { ACCEPTS, ERROR, NOT_SHOWN } from './error-text.ts'
import type { Field } from './fields.ts'
import { isBlank } from './tree.ts'
import { readSwitch } from './typed-values.ts'
import { adviceOnKey } from './unknown-key.ts'

// `Schema<T>` is invariant in T, so a tree of mixed fields is typed by what reading it needs.
type AnyField = Omit<Field<unknown, unknown>, 'schema'> & { readonly schema: { meta: { min?: number; max?: number } } }

export interface Section {
  readonly [key: string]: AnyField | Section
}

/** A field with no default stays undefined until it is written, since some rules depend on that. */
export type Values<S> = {
  [K in keyof S]: S[K] extends Field<infer T, infer Default> ? T | Default : Values<S[K]>
}

const inBoth = (text: string): Bilingual => ({ en: text, zh: text })

/** A value as a message repeats it. Of a private one it tells only the kind. */
function shown(value: unknown, isPrivate: boolean): Bilingual {
  if (isPrivate && typeof value === 'string') return NOT_SHOWN.text
  if (isPrivate && Array.isArray(value)) return NOT_SHOWN.list
  if (isPrivate && isObject(value)) return NOT_SHOWN.section
  const text = typeof value === 'string' ? JSON.stringify(value) : inspect(value, { breakLength: Infinity })
  return inBoth(keepStart(text, 80))
}

export class ConfigError extends Error {
  /** The message without the bundle's name. */
  readonly detail: Bilingual

  /** `place` is a full key, or words for a part of its value. */
  constructor(place: string | Bilingual, value: unknown, problem: Bilingual, { isPrivate = false } = {}) {
    const detail = ERROR.detail(typeof place === 'string' ? inBoth(place) : place, shown(value, isPrivate), problem)
    super(`dsh-pacer config: ${detail.en}`)
    this.detail = detail
  }
}

const isField = (node: AnyField | Section): node is AnyField => typeof node.fromText === 'function'
const schemaOf = (field: AnyField): Schema<unknown> => field.schema as Schema<unknown>
const hasPrivateField = (section: Section): boolean => Object.values(section).some((node) => node.isPrivate === true)
const join = (path: string, key: string): string => (path === '' ? key : `${path}.${key}`)

/** Every field under a section, by its full key. */
export function fieldsOf(section: Section, path = ''): [string, AnyField][] {
  return Object.entries(section).flatMap(([key, node]): [string, AnyField][] =>
    isField(node) ? [[join(path, key), node]] : fieldsOf(node, join(path, key)),
  )
}

/** YAML reads the `5000` of `[notify-send, -t, 5000]` as a number, but the writer means the text. */
function readItems(field: AnyField, item: NonNullable<AnyField['item']>, items: unknown[], key: string): unknown[] {
  return items.map((raw, index) => {
    const value = ['string', 'number', 'boolean'].includes(typeof raw) ? item.fromText(String(raw)) : undefined
    if (value !== undefined) return value
    throw new ConfigError(ERROR.item(index + 1, key), raw, ERROR.expected(item.accepts), field)
  })
}

/** Throws ConfigError. A blank value gives the field's default. */
export function readField(field: AnyField, raw: unknown, key: string): unknown {
  const isOff = field.canBeOff && (typeof raw === 'string' ? readSwitch(raw) : raw) === false
  if (isBlank(raw) || isOff) return field.default
  const typed = typeof raw === 'string' ? field.fromText(raw) : raw
  const value = field.item && Array.isArray(typed) ? readItems(field, field.item, typed, key) : typed
  // Schemastery lets NaN through every range check.
  const sound = value !== undefined && !Number.isNaN(value) && 'value' in schemaOf(field)['~standard'].validate(value)
  if (!sound) throw new ConfigError(key, raw, ERROR.expected(field.accepts), field)
  return value
}

function readTree(root: Section, section: Section, raw: unknown, path: string): Record<string, unknown> {
  const enabled = typeof raw === 'string' ? readSwitch(raw) : raw
  const written = 'enabled' in section && typeof enabled === 'boolean' ? { enabled } : raw === '' ? {} : (raw ?? {})
  // What cannot be read may be a private key that is misspelt or misplaced.
  const isPrivate = hasPrivateField(section)
  if (!isObject(written)) {
    throw new ConfigError(path || 'config', raw, ERROR.expected(ACCEPTS.section(Object.keys(section))), { isPrivate })
  }
  for (const [key, value] of Object.entries(written)) {
    if (Object.hasOwn(section, key)) continue
    const full = keepStart(join(path, key), 200)
    const fields = fieldsOf(root).map(([known]) => known)
    throw new ConfigError(full, value, ERROR.noSuchKey(adviceOnKey(key, full, fields)), { isPrivate })
  }
  const values = Object.entries(section).map(([key, node]): [string, unknown] => {
    const full = join(path, key)
    return [key, isField(node) ? readField(node, written[key], full) : readTree(root, node, written[key], full)]
  })
  return Object.fromEntries(values.filter(([, value]) => value !== undefined))
}

/** Throws ConfigError. Reading its own result gives the same result. */
export function readSection<S extends Section>(section: S, raw: unknown): Values<S> {
  return readTree(section, section, raw, '') as Values<S>
}

/**
 * The same tree as a Schemastery object, for dsh's loader and settings. Each field also admits text, because dsh
 * may run this schema over the patch as it was typed.
 */
export function toSchema(section: Section, mark: (schema: Schema<unknown>) => Schema<unknown>): Schema {
  const entries = Object.entries(section).map(([key, node]): [string, Schema] => {
    if (!isField(node)) return [key, toSchema(node, mark)]
    const typed: Schema<unknown> = Schema.union([
      node.item ? Schema.array(Schema.any()) : schemaOf(node),
      Schema.string(),
    ]).description(node.accepts.en)
    const schema = node.default === undefined ? typed : typed.default(node.default)
    return [key, node.live ? mark(schema) : schema]
  })
  return Schema.object(Object.fromEntries(entries))
}
