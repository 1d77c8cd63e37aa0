/** The work that a session is given. The model reads its next step off the request, so it survives any crash. */
import type { ModelRequest } from '../rig/mock-llm.ts'
import { texts } from '../rig/protocols.ts'
import { call, type Reply } from '../rig/script.ts'

export const THRESHOLD_TOKENS = 200_000

/** What each allowed command appends its job's number to. It lies outside the workspace, so it needs the approval. */
export const RECEIPTS = 'receipts.txt'

/** It is long enough to pass for a summary of any session. */
const SUMMARY = 'The work goes on. '.repeat(10).trim()

const tool = (verb: string, args = {}): Reply => call(`time_introspect_${verb}`, args)
export const bash = (command: string, rest = {}): Reply => call('bash', { command, description: 'Run it', ...rest })
export const ESCALATE = {
  sandbox_permissions: 'danger-full-access',
  justification: 'The file is outside the workspace.',
}
export const todos = (status: string): Reply => call('todo_write', { todos: [{ content: 'Go on', status }] })
export const NO_CREDIT: Reply = { status: 402, message: 'Insufficient Balance' }

const STEPS = {
  chat: () => [],
  overrun: () => [tool('estimate', { estimateMs: 1 }), bash('sleep 0.02')],
  drag: () => [tool('estimate', { estimateMs: 200 }), bash('sleep 0.4'), bash('sleep 0.4'), bash('sleep 0.8')],
  reflect: () => [tool('start'), call('glob', { pattern: '*' }), tool('stop'), tool('status')],
  doze: () => [tool('shut', { reason: 'Too many reports' }), tool('waken', { reason: 'Reports are useful' })],
  approve: (id) => [bash(`echo ${id} >> ../${RECEIPTS}`, ESCALATE)],
  delegate: () => [call('subagent', { description: 'Look around', prompt: 'Look around' })],
  cross: () => [todos('pending')],
  /** It ends its turn with a todo open, and completes that if it is nudged. */
  stall: () => [todos('pending'), { text: 'Shall I go on?' }, todos('completed')],
  /** It crosses the threshold in its first step, and goes on until it has been reminded to end its turn. */
  long: () =>
    [THRESHOLD_TOKENS, 1, 2, 3, 4, 5].map((input) => call('glob', { pattern: `*.${input}` }, { usage: { input } })),
} satisfies Record<string, (id: number) => Reply[]>

export type JobKind = keyof typeof STEPS

export const promptFor = (kind: JobKind, id: number): string => `Job ${id}: ${kind}.`

function readPrompt(text: unknown): { id: number; kind: JobKind } | undefined {
  const [, id, kind] = /^Job (\d+): (\w+)\.$/.exec(String(text)) ?? []
  return kind ? { id: Number(id), kind: kind as JobKind } : undefined
}

export function nextStep({ kind, body }: ModelRequest): Reply {
  if (kind !== 'agent') return { text: SUMMARY }
  const { messages } = body
  // dsh joins adjacent user messages, so a prompt may be any block of one.
  const jobs = messages.map((message) =>
    texts({ model: body.model, messages: [message] })
      .map(readPrompt)
      .findLast(Boolean),
  )
  const at = jobs.findLastIndex(Boolean)
  const job = jobs[at]
  const taken = messages.slice(at).filter(({ role }) => role === 'assistant').length
  const steps = job ? STEPS[job.kind](job.id) : []
  const crosses = job?.kind === 'cross' && taken === steps.length
  return steps[taken] ?? { text: 'Done.', usage: { input: crosses ? THRESHOLD_TOKENS : 100 } }
}
