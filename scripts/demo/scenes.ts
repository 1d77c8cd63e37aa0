/** The demo's script. The model's words, delays and token counts are made up; every tool call really runs. */
import type { Reply, ToolCall } from '../../test/rig/script.ts'
import { BUGGY, FIXED } from './project.ts'

export interface Scene {
  title: string
  /** A slash command that the person runs first. */
  command?: string
  prompt: string
  replies: Reply[]
  /** How long the person takes to allow the scene's one approval. */
  approveAfterMs?: number
}

const tool = (name: string, args: Record<string, unknown> = {}): ToolCall => ({ name, args })
const estimate = (seconds: number) => tool('time_introspect_estimate', { estimateMs: seconds * 1000 })
const bash = (command: string, description: string, rest = {}) => tool('bash', { command, description, ...rest })
const read = (path: string) => tool('read', { file_path: path })
const write = (path: string, content: string) => tool('write', { file_path: path, content })
const edit = (path: string, from: string, to: string) =>
  tool('edit', { file_path: path, old_string: from, new_string: to })

const TASKS = ['Find the rounding bug', 'Fix it', 'Test refunds', 'Stage the release', 'Changelog', 'Update the README']
const todos = (done: number) =>
  tool('todo_write', {
    todos: TASKS.map((content, index) => ({ content, status: index < done ? 'completed' : 'pending' })),
  })

const REFUND_TEST = `import assert from 'node:assert/strict'
import { test } from 'node:test'
import { total } from '../src/invoice.js'

test('a full refund leaves nothing to pay', () => {
  assert.equal(total([{ cents: 102 }, { cents: 102 }, { cents: -204 }], 0.2), 0)
})
`

export const FIRST_PROMPT =
  'Some invoices are a cent off. Find out why. Keep the public API as it is, and add no dependencies.'

export const SCENES: Scene[] = [
  {
    title: 'The agent estimates each turn',
    prompt: FIRST_PROMPT,
    replies: [
      { tools: [estimate(8), todos(0)] },
      { tools: [read('src/invoice.js'), tool('grep', { pattern: 'Math.round' })] },
      { tools: [bash('cat test/invoice.test.js', 'Read what the test expects'), todos(1)] },
      { text: '`total()` rounds the tax on every line, so three lines of 102 cents give 366 instead of 367.' },
    ],
  },
  {
    title: 'A slow test suite makes a turn overrun',
    command: '/time budget 1m',
    prompt: 'Fix it and run the tests.',
    replies: [
      { tools: [estimate(3), edit('src/invoice.js', BUGGY, FIXED)] },
      { tools: [bash('node --test', 'Run all tests'), todos(2)] },
      { text: 'The tax is now rounded once, on the sum. Both tests pass.' },
    ],
  },
  {
    title: 'The next turn opens with a report, and the agent reflects',
    prompt: 'Add a test for refunds too.',
    replies: [
      { text: 'The last turn ran over. I will check why before I go on.', tools: [tool('time_introspect_start')] },
      {
        reasoning: 'The report puts most of the time in one bash call, the test run. Something in the suite waits.',
        tools: [bash('grep -n setTimeout test/*.js', 'Look for waits in the tests')],
        delayMs: 1200,
      },
      {
        text: 'The gateway test waits four seconds. From now on I will run only the tests I touch.',
        tools: [tool('time_introspect_stop')],
        delayMs: 900,
      },
      { tools: [estimate(10), write('test/refund.test.js', REFUND_TEST)] },
      { tools: [bash('node --test test/refund.test.js', 'Run the refund test'), todos(3)] },
      { text: 'A full refund now has a test, and it passes.' },
    ],
  },
  {
    title: 'The person is slow to approve, and the agent is told so',
    prompt: 'Stage a release archive in ../releases.',
    approveAfterMs: 7000,
    replies: [
      { tools: [estimate(5)] },
      {
        tools: [
          bash('mkdir -p ../releases && tar -czf ../releases/invoices.tgz package.json src', 'Stage the release', {
            sandbox_permissions: 'danger-full-access',
            justification: 'The releases folder is outside the workspace.',
          }),
        ],
      },
      { tools: [todos(4)] },
      { text: 'The archive is in `../releases/invoices.tgz`.' },
    ],
  },
  {
    title: 'The session crosses its token threshold, and a successor takes over',
    prompt: 'Write the changelog, then bring the README up to date.',
    replies: [
      { tools: [estimate(6)] },
      { tools: [write('CHANGELOG.md', '# 1.4.1\n\n- Tax is rounded once per invoice.\n'), todos(5)] },
      { tools: [tool('time_introspect_status')] },
      { text: 'The changelog is written. The README is still to do.' },
    ],
  },
]

export const SUMMARY: Reply = {
  delayMs: 1200,
  text: `Done: total() now rounds tax once, on the sum; refunds have a test; the release is staged; the changelog is written.
Learned: the gateway test waits four seconds, so run only the tests you touch.
Next: README.md still says that tax is rounded on each line.`,
}

export const SUCCESSOR: Reply[] = [
  { text: 'One item is left: the README.', tools: [estimate(5), read('README.md')] },
  { tools: [edit('README.md', 'on each line', 'once per invoice'), todos(6)] },
  { text: 'The README is up to date, and the list is done. The API is unchanged and there are no new dependencies.' },
]

export const AFTERWARDS =
  'This is a scripted model, so it cannot act on your message. Try `/time`, `/pacer`, `/handoff --preview` or the ' +
  'Introspection tab, or start again with `DEEPSEEK_API_KEY` set to talk to a real one.'
