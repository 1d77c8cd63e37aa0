// The short version of `npm run faults`.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { checkSessions } from '../faults/checks.ts'
import { checkLeaks } from '../faults/leaks.ts'
import { makePlan } from '../faults/scenario.ts'
import { SCENARIOS } from '../faults/scenarios/index.ts'
import { Trial } from '../faults/trial.ts'
import { rewriteBundle } from '../faults/tripwire.ts'

describe('every session opens, nothing is lost, the buckets sum and nothing leaks after', () => {
  for (const { fault, run } of SCENARIOS) {
    test(fault, async (t) => t.diagnostic(JSON.stringify(await run(makePlan(true, 1)))))
  }
})

describe('the checks fail for a bundle that', () => {
  const inApply = (code) => (source) => source.replace(/^async function apply\(ctx.*$/m, `$& ${code};`)
  const inSubsystem = (code) => (source) => source.replace(/^function startApproval\(host.*$/m, `$& ${code};`)
  const leaks = (trial) => checkLeaks(trial, {}, 5000)
  const HARMS = [
    [
      'leaves a timer',
      inApply("ctx.on('session/created', () => void setInterval(() => {}, 1e6))"),
      leaks,
      /timers: \["at /,
    ],
    ['leaves a closure', inSubsystem("process.on('warning', () => host)"), leaks, /parts: \["pacer-approval"/],
    [
      'keeps closed sessions',
      inApply("const kept = []; ctx.on('session/disposed', (session) => void kept.push(session))"),
      leaks,
      /closedSessions: [0-2], not 3/,
    ],
    ['loses a millisecond', (source) => source.replace('totals.toolMs +=', '$& -1 +'), checkSessions, /bucket/],
    [
      'answers an approval',
      inApply("ctx.on('approval/request', () => 'rejected', { prepend: true })"),
      checkSessions,
      /approval of job/,
    ],
  ]

  for (const [harm, rewrite, check, message] of HARMS) {
    test(harm, () =>
      Trial.run({}, async (trial) => {
        rewriteBundle(trial.host, rewrite)
        await trial.host.boot()
        // dsh itself sometimes holds a closed subagent for a while, which would hide a bundle that keeps only that one.
        await trial.work(await trial.host.createSession(), 'delegate', 'delegate', 'delegate', 'approve')
        await assert.rejects(check(trial), message)
      }),
    )
  }
})
