// Everything that can be asked of the bundle. stall.js fails if a command, route, tool or hook has no case here.
import assert from 'node:assert/strict'
import { costing, overflow } from '../support/handoffs.js'
import { call, until } from '../support/services.js'

export const THRESHOLD = 1e10

/** The payload of each route that only reads, beside the session's id. */
const READS = {
  status: {},
  waits: {},
  alerts: { known: ['none'], listenedMs: 0 },
  overview: {},
  explanation: {},
  bars: {},
  turn: { turn: 1 },
  turns: { limit: 200 },
  reports: { limit: 200 },
  archive: {},
  work: { scope: 'week' },
  'work-progress': {},
  'work-cancel': {},
  trace: {},
  away: {},
  runs: {},
  'run-calls': { unfinished: [] },
  'run-report': {},
  handoff: {},
  'handoff-revision': {},
  'handoff-read-draft': {},
}

const COMMANDS = [
  '/pacer',
  '/pacer details',
  '/pacer report',
  '/pacer notify',
  '/time',
  '/time --json',
  '/time 1',
  '/time chain',
  '/time week --json',
  '/time reports on',
  // The budget stays, so every later step and view counts against it.
  '/time budget $1000000',
  '/time budget',
  '/handoff --preview',
]

const timeCall = (verb, args = {}) => ({ name: `time_introspect_${verb}`, args })
const TIME_CALLS = [
  timeCall('estimate', { estimateMs: 1000 }),
  timeCall('start'),
  timeCall('stop'),
  timeCall('shut', { reason: 'It is as fast as it gets.' }),
  timeCall('waken', { reason: 'The tests are slow.' }),
  timeCall('status'),
]

const QUESTIONS = { questions: [{ id: 'which', question: 'Which one?', options: [{ label: 'A' }, { label: 'B' }] }] }
const ANSWERS = { answers: [{ selected: ['A'] }], approvals: [{ answer: 'allow' }] }

/** These need no agent, so they also run on a session that dsh has not loaded. */
export const READING_CASES = [
  ...Object.entries(READS).map(([route, payload]) => [route, ({ ask }) => ask(route, payload)]),
  ['call', ({ ask }) => ask('call', { callId: 'unknown', time: 0 }, 'not-found')],
]

/** In order: a case finds the session as those before it left it. `big` has the input's own prompt, reply and draft. */
export const CASES = [
  ['a turn with the input', ({ turn, big }) => turn(big.prompt ?? 'Go on', big.replies, big.person)],
  ['handoff-save-draft', ({ ask, big }) => ask('handoff-save-draft', { notes: 'Mind the tests.', ...big.draft })],
  [
    'a turn that overruns, with an approval',
    ({ turn }) =>
      turn('Go on', [{ tools: TIME_CALLS.slice(0, 1) }, call('work', { ms: 3_600_000, ask: true })], {
        approvals: [{ answer: 'allow', afterMs: 600_000 }],
      }),
  ],
  ['the turn that gets its report, with every time tool', ({ turn }) => turn('Go on', [{ tools: TIME_CALLS }])],
  ...COMMANDS.map((line) => [line, ({ command }) => command(line)]),
  ['a turn under a budget', ({ turn }) => turn('Go on', [call('work')])],
  ...READING_CASES,
  ['a subagent', ({ session }) => session.delegate('Look around')],
  ['a failed request', ({ session }) => session.turn('Go on', [{ status: 401 }])],
  ['a change of the permission presets', ({ dsh }) => dsh.ctx.emit('permission-presets/catalog-changed')],
  ['save-setting', ({ ask }) => ask('save-setting', { key: 'approval.fixedMs', text: '45s' })],
  [
    'handoff-write-summary',
    async ({ ask }) => {
      await ask('handoff-write-summary')
      await until(async () => !(await ask('handoff')).pass, 'the summary', 120_000)
    },
  ],
  ['/away', ({ command }) => command('/away 8h --until true')],
  [
    'a turn while away, with a question and an approval',
    ({ session }) =>
      session.turn('Go on', [call('ask_user_question', QUESTIONS), call('work', { ask: true })], ANSWERS),
  ],
  ['away-start', ({ ask }) => ask('away-start', { limits: '8h' })],
  ['run-stop', ({ ask }) => ask('run-stop')],
  ['run-go-on', ({ ask, session }) => ask('run-go-on').then(() => session.idle())],
  ['the report of an away run', ({ command }) => command('/pacer report')],
  ['away-off', ({ ask }) => ask('away-off')],
  ['handoff-cancel', ({ ask }) => ask('handoff-cancel', {}, 'refused')],
  ['handoff-dismiss', ({ ask }) => ask('handoff-dismiss', {}, 'refused')],
  [
    'handoff-send-draft',
    async ({ ask, successor }) => {
      await ask('handoff-send-draft')
      await successor()
    },
  ],
  [
    "a successor's step, with handoff_recall",
    async ({ turn, successor }) =>
      turn('Go on', [call('handoff_recall', { query: 'ledger record 117' })], {}, await successor()),
  ],
  [
    'a handoff at the threshold',
    async ({ successor }) => {
      const next = await successor()
      await next.turn('Go on', [{ ...costing(THRESHOLD), ...call('work') }, 'Stopping here.'])
      await successor(next)
    },
  ],
  ['handoff-discard-draft', ({ ask }) => ask('handoff-discard-draft')],
  ['a compaction', ({ command }) => command('/compact')],
  ['the turn after it', ({ turn }) => turn('Go on')],
  [
    'a request that is too large',
    async ({ session }) => assert.ok((await session.turn('Go on', [overflow(), overflow()])).reason),
  ],
]
