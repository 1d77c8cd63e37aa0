// docs/config.md against the schema, both ways.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { configFields } from '../../src/config.ts'
import { Config } from '../../src/index.ts'
import { fieldsOf } from '../../src/shared/config/section.ts'
import { patchOf, readPatch, setting } from '../support/patches.js'

const page = readFileSync(new URL('../../docs/config.md', import.meta.url), 'utf8')
const cells = page
  .split('\n')
  .filter((line) => line.startsWith('|'))
  .map((line) =>
    line
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.trim()),
  )
const quoted = (cell) => [...cell.matchAll(/`([^`]+)`/g)].map(([, text]) => text)
const rows = new Map(cells.filter(([first]) => first.startsWith('`')).map((row) => [quoted(row[0])[0], row]))
const fields = fieldsOf(configFields)

const keysOf = ({ dict }, path = []) =>
  dict ? Object.entries(dict).flatMap(([key, node]) => keysOf(node, [...path, key])) : path.join('.')

/** What the Accepts column must say, from the schema's own bounds. */
function accepted({
  schema: {
    type,
    list,
    inner,
    meta: { min, max, step },
  },
  fromText,
}) {
  if (inner) return `list of ${inner.list ? accepted({ schema: inner }) : 'text'}`
  if (list) return list.map(({ value }) => `\`${value}\``).join(', ')
  if (type === 'boolean') return 'switch'
  if (type === 'string') return `text, up to ${max} characters`
  if (max === 1) return 'share'
  const kind = fromText('1s') ? 'duration' : fromText('1k') ? 'amount' : step === 1 ? 'integer' : 'number'
  return `${kind}, ${min} ${max >= Number.MAX_SAFE_INTEGER ? 'or more' : `to ${max}`}`
}

test('the page lists the keys of the schema, and no others', () => {
  assert.deepEqual([...rows.keys()].toSorted(), keysOf(Config).toSorted())
})

test('each key has its default, its accepted values and its mark for the settings card', () => {
  for (const [key, field] of fields) {
    const expected = [
      `\`${key}\`${field.live ? ' ✎' : ''}`,
      field.default === undefined ? 'unset' : `\`${field.default}\``,
      accepted(field),
    ]
    assert.deepEqual(rows.get(key).slice(0, 3), expected)
  }
})

test('every form that the page shows for a kind is read by every key of that kind', () => {
  for (const [key, field] of fields.filter(([, { schema }]) => ['boolean', 'number'].includes(schema.type))) {
    const [, forms] = cells.find(([kind]) => kind === accepted(field).split(',')[0])
    for (const form of quoted(forms)) assert.equal(typeof field.fromText(form), field.schema.type, `${key}: ${form}`)
  }
})

test("the page's example is accepted, and its messages are the real ones", () => {
  assert.equal(readPatch(/```yaml\n([^`]+)```/.exec(page)[1]).summary.thresholdTokens, 20_000_000)
  const messages = [...page.matchAll(/^dsh-pacer config: (\S+) is (\S+);.*$/gm)]
  assert.equal(messages.length, 2)
  for (const [message, key, typed] of messages)
    assert.throws(() => readPatch(patchOf(setting(key, typed))), { message })
})
