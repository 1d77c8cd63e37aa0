// Writes the tables of keys in docs/config.md from the config's schema.
//
//   node scripts/config-docs.ts
import { readFileSync, writeFileSync } from 'node:fs'
import type Schema from '@deepseek-ai/schemastery'
import { pacerSchema } from '../src/config.ts'
import { keysOf } from '../src/shared/config/schemas.ts'

const HEAD = '| Key | Default | Accepts | Meaning |\n|---|---|---|---|\n'

/** A kind from the page's "Ways to write a value", with its range. No number may be negative. */
function accepts({ type, list, inner, meta: { role = '', min, max = Infinity } }: Schema): string {
  if (role === 'table' || role === 'budget') return role
  if (inner) return `list of ${accepts(inner)}`
  if (list) return list.map(({ value }) => `\`${value}\``).join(', ')
  const hasMax = max < Number.MAX_SAFE_INTEGER
  if (type === 'string') return hasMax ? `${role}, up to ${max} characters` : role
  if (type === 'boolean' || role === 'share') return role
  return hasMax ? `${role}, ${min} to ${max}` : min ? `${role}, from ${min}` : role
}

function rowOf([key, schema]: [string, Schema]): string {
  const { isLive, default: fallback, description = '' } = schema.meta
  const name = `\`${key}\`${isLive ? ' ✎' : ''}`
  return `| ${name} | ${fallback === undefined ? 'unset' : `\`${fallback}\``} | ${accepts(schema)} | ${description as string} |\n`
}

/** The page with its tables written anew. It needs one for each top-level key, in the schema's order. */
export function withKeyTables(page: string): string {
  const tables = Object.keys(pacerSchema.dict ?? {}).map((name) =>
    keysOf(pacerSchema)
      .filter(([key]) => key.split('.')[0] === name)
      .map(rowOf)
      .join(''),
  )
  const [start, ...rest] = page.split(HEAD)
  if (rest.length !== tables.length)
    throw new Error(`docs/config.md needs ${tables.length} tables that start with:\n${HEAD}`)
  return [start, ...rest.map((part, index) => tables[index] + part.replace(/^(?:\|.*\n)*/, ''))].join(HEAD)
}

if (process.argv[1] === import.meta.filename) {
  const path = new URL('../docs/config.md', import.meta.url)
  writeFileSync(path, withKeyTables(readFileSync(path, 'utf8')))
}
