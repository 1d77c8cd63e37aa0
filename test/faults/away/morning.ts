/** What must hold once a run that was away has met a fault and come to rest. Each check throws, naming what does not. */
import assert from 'node:assert/strict'
import type { Report } from '../../../src/report/report.ts'
import type { AwayView } from '../../../src/shared/wire.ts'
import { isOurs } from '../../rig/events.ts'
import type { SessionEvent } from '../../rig/session.ts'
import { ofType } from '../log.ts'
import { LIMIT_TOKENS, type Night } from './night.ts'

export interface Morning {
  night: Night
  kills: number
  events: SessionEvent[]
  report: Report
  /** What `/away` showed just after the fault. */
  record: AwayView['record']
  /** The event of each notification about the run. */
  notified: string[]
  /** The fault came just before the moment, so the run may never have reached it. */
  wasEarly: boolean
}

/** How many of our messages in the log have a line in Chat that starts so. */
const told = ({ events }: Morning, start: string): number =>
  events.filter((event) => isOurs(event) && (event.data.source as { summary: string }).summary.startsWith(start)).length

const withdrawals = ({ events }: Morning): number =>
  ofType(events, 'approval/decided').filter(({ data }) => data.outcome === 'unavailable').length

function tokensIn({ events }: Morning): number {
  const usages = ofType(events, 'assistant/message').map(({ data }) => (data.usage ?? {}) as Record<string, number>)
  return usages.reduce((sum, { inputTokens = 0, outputTokens = 0 }) => sum + inputTokens + outputTokens, 0)
}

export const CHECKS = {
  ending({ night, report }) {
    const wanted = night.ending === 'limit' ? ['stopped', 'limit'] : ['finished', 'confirmed']
    assert.deepEqual([report.state, report.cause], wanted, `it is ${report.state} by ${report.cause}`)
    assert.ok(night.ending === 'limit' || night.has('done'), 'the work is not done')
  },

  grants({ night, events }) {
    const allowed = ofType(events, 'approval/decided').filter(({ data }) => String(data.outcome).startsWith('allowed'))
    assert.ok(allowed.length === 0 && !night.has('granted'), 'an approval was granted')
  },

  nudges(morning) {
    const { night, kills, wasEarly } = morning
    const [nudges, due] = [told(morning, 'Away: nudged'), Number(night.moment === 'nudge' || night.moment === 'check')]
    assert.ok(nudges === due || (wasEarly && nudges === 0), `it was nudged ${nudges} times`)
    const resumes = told(morning, 'Away: resumed')
    assert.ok(resumes <= kills, `it was told of ${resumes} restarts`)
  },

  notices(morning) {
    const { night, kills, wasEarly } = morning
    // A crash takes the open approval with it.
    const due = Number(night.moment === 'withdrawn' || (night.moment === 'asking' && kills === 0))
    const [made, said] = [withdrawals(morning), told(morning, 'Away: the approval')]
    assert.ok(wasEarly || made === due, `${made} approvals were withdrawn`)
    assert.ok(said >= made && said <= due, `the agent was told of ${said} withdrawals, and the log has ${made}`)
    assert.equal(told(morning, 'Away: the agent was told'), 1, 'the agent is told once that the person has left')
  },

  notifications({ night, notified, wasEarly }) {
    const waits = night.moment === 'outage' || night.moment === 'no-credit' ? [`stopped-${night.moment}`] : []
    const ending = night.ending === 'limit' ? 'stopped' : 'finished'
    // A crash loses a notification that is on its way.
    const wanted = wasEarly && notified.length === 1 ? [ending] : [...waits, ending]
    assert.deepEqual(notified, wanted, `the notifications were: ${notified.join(', ')}`)
  },

  processes({ night }) {
    assert.deepEqual([...night.leftBehind, ...night.checkProcesses()], [], 'a check was left running')
  },

  limits(morning) {
    const { limits, used } = morning.report.cost.budget ?? {}
    const [counted, logged] = [used?.tokens, tokensIn(morning)]
    assert.equal(counted, logged, `the limit counts ${counted} tokens, and the log has ${logged}`)
    assert.deepEqual([limits?.tokens, morning.record?.deadline], [LIMIT_TOKENS, morning.night.deadline])
  },

  report(morning) {
    const { night, report, kills, wasEarly } = morning
    const count = (kind: string) => report.timeline.reduce((sum, one) => sum + (one.kind === kind ? one.count : 0), 0)
    const listed = {
      restarts: count('restart'),
      nudges: count('nudge'),
      hasOutage: count('outage') > 0,
      needsYou: report.needsYou.map(({ kind, text }) => [kind, text.includes('touch granted')]),
      tokens: report.cost.spend.tokens,
    }
    const happened = {
      restarts: kills,
      // A crash in the instant of a nudge can leave it in only one of the log and the record.
      nudges: wasEarly ? Math.min(listed.nudges, 1) : told(morning, 'Away: nudged'),
      hasOutage: night.moment === 'outage' || night.moment === 'no-credit',
      needsYou: Array.from({ length: wasEarly ? told(morning, 'Away: the approval') : withdrawals(morning) }, () => [
        'withdrawn-approval',
        true,
      ]),
      tokens: tokensIn(morning),
    }
    assert.deepEqual(listed, happened, `the report says ${JSON.stringify(listed)}, not ${JSON.stringify(happened)}`)
  },
} satisfies Record<string, (morning: Morning) => void>
