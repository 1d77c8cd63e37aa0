import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

/** The line with the bug, two attempts that fail the test too, and the fix. */
export const BUGGY = 'lines.reduce((sum, line) => sum + Math.round(line.cents * (1 + taxRate)), 0)'
export const ROUNDED_UP = BUGGY.replace('Math.round', 'Math.ceil')
export const UNROUNDED = BUGGY.replace('Math.round', '')
export const FIXED = 'Math.round(lines.reduce((sum, line) => sum + line.cents, 0) * (1 + taxRate))'

const FILES = {
  'package.json': `{ "name": "invoices", "version": "1.4.0", "type": "module" }
`,
  'README.md': `# invoices

Tax is rounded on each line.
`,
  'src/invoice.js': `export function total(lines, taxRate) {
  return ${BUGGY}
}
`,
  'test/invoice.test.js': `import assert from 'node:assert/strict'
import { test } from 'node:test'
import { total } from '../src/invoice.js'

test('tax is rounded once', () => {
  assert.equal(total([{ cents: 102 }, { cents: 102 }, { cents: 102 }], 0.2), 367)
})
`,
  'test/gateway.test.js': `import { test } from 'node:test'
import { setTimeout } from 'node:timers/promises'

test('the gateway settles a payment', () => setTimeout(3000))
`,
}

/** Writes a small project with one real bug and one slow test. */
export function writeProject(workspace: string): void {
  for (const [name, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(workspace, name)), { recursive: true })
    writeFileSync(join(workspace, name), text)
  }
}
