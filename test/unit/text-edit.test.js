// How `handoff-start` turns an edited text into a draft's changes.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { cutMiddle } from '../../src/shared/text.ts'
import { EMPTY_DRAFT } from '../../src/summary/handoff/draft-transition.ts'
import { editBetween } from '../../src/summary/handoff/text-edit.ts'

const item = (id, text, byPerson = false) => ({ id, kind: 'any', text, byPerson })
const quoted = (...texts) => texts.map((text) => `\`\`\`\n${text}\n\`\`\``).join('\n')

test('the notes are the lines that the brief did not have, however lines were moved or end', () => {
  assert.equal(editBetween('a\nb\nc', 'c\r\n\r\na', EMPTY_DRAFT, []).notes, '')
  assert.equal(editBetween('a\nb\nc', 'a\nb!\nc\nd', EMPTY_DRAFT, []).notes, 'b!\nd')
  const output = '10%\r50%\rfailed'
  const edit = editBetween(quoted(output), `${quoted('10%\n50%\nfailed')}\nMine`, EMPTY_DRAFT, [item('out', output)])
  assert.deepEqual([edit.notes, edit.facts], ['Mine', []])
})

test('a deleted line leaves its message, its list, and an output that was shown only by its end', () => {
  const items = [
    item('message', 'Rule\nPrivate', true),
    item('kept', 'Ship'),
    item('todo', 'Call Ann'),
    item('output', 'hidden start\nlast line'),
  ]
  const shown = quoted('Rule\nPrivate', '[pending] Ship\n[pending] Call Ann', '…rt\nlast line')
  assert.deepEqual(editBetween(shown, quoted('Rule', '[pending] Ship'), EMPTY_DRAFT, items).facts, [
    { id: 'message', text: 'Rule' },
    { id: 'todo', text: null },
    { id: 'output', text: null },
  ])
})

test('a deleted message goes whole, however unevenly the brief had cut it', () => {
  const message = `${'Private. '.repeat(30)}\n${'a line of a log\n'.repeat(100)}end`
  const shown = quoted('Stays', cutMiddle(message, 271, 20))
  const edit = editBetween(shown, quoted('Stays'), EMPTY_DRAFT, [item('message', message, true)])
  assert.deepEqual(edit.facts, [{ id: 'message', text: null }])
})

test("the stored draft's parts are edited as the brief showed them", () => {
  const draft = {
    ...EMPTY_DRAFT,
    goal: 'Write tests',
    notes: 'Keep\nDrop',
    summary: { text: 'True\nFalse', cutOff: false, turn: 1 },
    facts: [{ id: 'message', text: 'Reworded\nPrivate' }],
  }
  const shown = quoted('Write tests', 'Keep\nDrop', 'True\nFalse', 'Reworded\nPrivate')
  const edited = quoted('Write docs', 'Keep', 'True', 'Reworded')
  assert.deepEqual(editBetween(shown, edited, draft, [item('message', 'Original', true)]), {
    goal: 'Write docs',
    notes: 'Keep',
    editedSummary: 'True',
    facts: [{ id: 'message', text: 'Reworded' }],
  })
})
