/** The demo's script. The model's words, delays and token counts are made up; every tool call really runs. */
import type { Reply, ToolCall } from '../../test/rig/script.ts'
import { BUGGY, FIXED, ROUNDED_UP, UNROUNDED } from './project.ts'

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

const runAllTests = bash('node --test', 'Run all tests')

const TASKS = ['Find the rounding bug', 'Fix it', 'Test refunds', 'Stage the release', 'Update the README', 'Changelog']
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

/** The brief leaves this early answer out, so the successor has to look it up. */
export const EXAMPLE = 'three lines of 102 cents give 366 instead of 367'

export const SCENES: Scene[] = [
  {
    title: 'The agent estimates each turn',
    prompt: FIRST_PROMPT,
    replies: [
      { tools: [estimate(8), todos(0)] },
      { tools: [read('src/invoice.js'), tool('grep', { pattern: 'Math.round' })] },
      { tools: [bash('cat test/invoice.test.js', 'Read what the test expects'), todos(1)] },
      { text: `The tax is rounded on every line. For example, ${EXAMPLE}.` },
    ],
  },
  {
    title: 'A turn runs long, and the agent is told why while it can still act',
    command: '/time budget 5m',
    prompt:
      "Correct the rounding in src/invoice.js so that our totals match the bank's, and check your change against the tests.",
    replies: [
      { tools: [estimate(8)] },
      { tools: [runAllTests] },
      { tools: [edit('src/invoice.js', BUGGY, ROUNDED_UP), runAllTests] },
      {
        reasoning: 'Rounding up gives too much. Perhaps the lines should not be rounded at all.',
        tools: [edit('src/invoice.js', ROUNDED_UP, UNROUNDED), runAllTests],
        // With this wait, the turn passes twice its estimate in the third run and no earlier, on a busy machine too.
        delayMs: 5500,
      },
      {
        text: 'Running the whole suite after each change is slow. I will run only the test that fails.',
        tools: [edit('src/invoice.js', UNROUNDED, FIXED), bash('node test/invoice.test.js', 'Run one test'), todos(2)],
      },
      { text: 'The tax is now rounded once, on the sum, and the invoice test passes.' },
    ],
  },
  {
    title: '/time names the cause, the next turn opens with a report, and the agent reflects',
    command: '/time',
    prompt: 'Add a test for refunds too: when every line of an invoice is refunded, there must be nothing left to pay.',
    replies: [
      { text: 'The last turn ran over. I will check why before I go on.', tools: [tool('time_introspect_start')] },
      {
        reasoning: 'The report puts most of the time in three test runs. Something in the suite waits.',
        tools: [bash('grep -n setTimeout test/*.js', 'Look for waits in the tests')],
        delayMs: 1200,
      },
      {
        text: 'The gateway test waits three seconds. I will run the whole suite only before a release.',
        tools: [tool('time_introspect_stop')],
        delayMs: 900,
      },
      { tools: [estimate(10), write('test/refund.test.js', REFUND_TEST)] },
      { tools: [bash('node test/refund.test.js', 'Run the refund test'), todos(3)] },
      { text: 'A full refund now has a test, and it passes.' },
    ],
  },
  {
    title: 'The person is slow to approve, and the agent is told so',
    prompt:
      'Stage a release archive in ../releases, with package.json and the sources but without the tests, if they all pass.',
    approveAfterMs: 5000,
    replies: [
      { tools: [estimate(12), runAllTests] },
      {
        tools: [
          bash('mkdir -p ../releases && tar -czf ../releases/invoices.tgz package.json src', 'Stage the release', {
            sandbox_permissions: 'danger-full-access',
            justification: 'The releases folder is outside the workspace.',
          }),
        ],
      },
      { tools: [todos(4)] },
      { text: 'All tests pass, and the archive is in `../releases/invoices.tgz`.' },
    ],
  },
  {
    title: 'The session crosses its token threshold in mid-turn, and a successor takes over',
    prompt: 'Bring the README up to date. Then write a changelog entry with the example that you gave at the start.',
    replies: [
      { tools: [estimate(10), read('README.md')] },
      { tools: [edit('README.md', 'on each line', 'once per invoice')] },
      { tools: [todos(5)] },
      { text: 'The README is up to date. The changelog is left for the next agent.' },
    ],
  },
]

/** The last scene ends with this many replies to the notice that asks the agent to end its turn. */
export const REPLIES_AFTER_THRESHOLD = 2

export const SUMMARY: Reply = {
  delayMs: 1200,
  text: `Done: total() now rounds tax once, on the sum; refunds have a test; the release is staged; the README is current.
Learned: the gateway test waits three seconds, so run only the tests you touch.
Next: write CHANGELOG.md.`,
}

export const SUCCESSOR: Reply[] = [
  {
    text: 'The changelog is left. The example is not in my brief, so I will look it up.',
    tools: [estimate(10), tool('handoff_recall', { query: 'example cents' })],
  },
  { tools: [write('CHANGELOG.md', `# 1.4.1\n\nTax is rounded once. No longer do ${EXAMPLE}.\n`), todos(6)] },
  { text: 'The changelog has the example, and the list is done. The API is unchanged, with no new dependencies.' },
]

export const AFTERWARDS =
  'This is a scripted model, so it cannot act on your message. Try `/time`, `/pacer`, `/handoff --preview` or the ' +
  'Introspection tab, or start again with `DEEPSEEK_API_KEY` set to talk to a real one.'
