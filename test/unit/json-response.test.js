import assert from 'node:assert/strict'
import { test } from 'node:test'
import * as fc from 'fast-check'
import { jsonResponse } from '../../src/shared/host/json-response.ts'

test('an answer that is written with pauses has the text of JSON.stringify', async () => {
  const writesTheSame = async (part, length) => {
    const value = { none: undefined, part, nested: { list: Array.from({ length }, () => part), empty: {} } }
    assert.equal(await (await jsonResponse(value)).text(), JSON.stringify(value))
  }
  const parts = fc.option(fc.jsonValue({ maxDepth: 2 }), { nil: undefined })
  await fc.assert(fc.asyncProperty(parts, fc.constantFrom(0, 500, 501, 1000, 1234), writesTheSame), { seed: 1 })
  await writesTheSame('界😀'.repeat(100), 1234)
})
