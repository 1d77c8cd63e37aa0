// The fault suite's checks must be able to fail, so each harm is put into a copy of the bundle and must be found.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { checkSessions } from '../../faults/checks.ts'
import { checkLeaks } from '../../faults/leaks.ts'
import { Trial } from '../../faults/trial.ts'
import { harmBundle } from '../../faults/tripwire.ts'

const IN_APPLY = /^async function apply\(ctx.*$/m
const IN_APPROVAL = /^function startApproval\(host.*$/m
const leaks = (trial) => checkLeaks(trial, {}, 3000)

/** The harms of one entry share a host, since neither hides the other. */
const BUNDLES = {
  'loses a millisecond and leaves a timer': {
    jobs: ['overrun'],
    harms: [
      { at: /into\.toolMs \+=/, code: '-1 +', check: checkSessions, found: /bucket/ },
      {
        at: IN_APPLY,
        code: "ctx.on('session/created', () => void setInterval(() => {}, 1e6));",
        check: leaks,
        found: /timers: \["repeating at /,
      },
    ],
  },
  'answers an approval and leaves a closure': {
    jobs: ['approve'],
    harms: [
      {
        at: IN_APPLY,
        code: "ctx.on('approval/request', () => 'rejected', { prepend: true });",
        check: checkSessions,
        found: /approval of job/,
      },
      { at: IN_APPROVAL, code: "process.on('warning', () => host);", check: leaks, found: /parts: \["pacer-approval"/ },
    ],
  },
  'keeps closed sessions': {
    // The timer of Node's fetch holds the agent whose request started it, which would hide a bundle that keeps only that one.
    jobs: ['delegate', 'delegate'],
    harms: [
      {
        at: IN_APPLY,
        code: "const kept = []; ctx.on('session/disposed', (session) => void kept.push(session));",
        check: leaks,
        found: /closedSessions: [01], not 2/,
      },
    ],
  },
}

describe('the checks fail for a bundle that', () => {
  for (const [name, { jobs, harms }] of Object.entries(BUNDLES)) {
    test(name, () =>
      Trial.run({}, async (trial) => {
        harmBundle(trial.host, harms)
        await trial.host.boot()
        await trial.work(await trial.host.createSession(), ...jobs)
        for (const { check, found } of harms) await assert.rejects(check(trial), found)
      }),
    )
  }
})
