/** The checks of `away` must be able to fail, so a harm for each is put into a copy of the bundle and must be found. */
import assert from 'node:assert/strict'
import { CHECKS } from '../away/morning.ts'
import type { Moment } from '../away/night.ts'
import { configure, play } from '../away/play.ts'
import type { Scenario } from '../scenario.ts'
import { Trial } from '../trial.ts'
import { type Harm, harmBundle } from '../tripwire.ts'

/** The head of a function of the build. esbuild numbers a name that two files use. */
const head = (name: string, first: string): RegExp => RegExp(`^ *(async )?function ${name}\\d*\\(${first}.*\\{$`, 'm')

/**
 * They share one host, so each is looked for in the run whose moment shows it. They take the run from `arguments`,
 * since esbuild may number that name too.
 */
const HARMS: Record<keyof typeof CHECKS, Harm & { moment: Moment; found: RegExp }> = {
  ending: {
    at: head('finishRun', 'context'),
    code: "return stopRun(context, arguments[1], session.id, { cause: 'no-progress' });",
    moment: 'nudge',
    found: /it is stopped by no-progress/,
  },
  grants: {
    at: /if \(withdrawn\.signal\.aborted && isApproval\) return/,
    code: "'allowed-once' ??",
    moment: 'withdrawn',
    found: /was granted/,
  },
  nudges: {
    at: head('nudge', 'agent'),
    code: "if (reason === 'restart') agent.wake(nudgeFor(context, agent, arguments[1], 'todos'));",
    moment: 'nudge',
    found: /nudged 2 times/,
  },
  notices: {
    at: head('standingNotices', '\\{'),
    code: 'host.run.turnsOf(session).toldAway = false;',
    moment: 'no-credit',
    found: /told once that the person has left/,
  },
  notifications: {
    at: head('tellOfWait', '\\{'),
    code: 'arguments[1].record.toldAt = undefined;',
    moment: 'no-credit',
    found: /were: stopped-no-credit, stopped-no-credit/,
  },
  processes: {
    at: head('runCheck', 'context'),
    code: "process.getBuiltinModule('node:child_process').spawn('sh', ['-c', arguments[2].command], { stdio: 'ignore' });",
    moment: 'check',
    found: /left running/,
  },
  limits: {
    at: head('decideAfterRestart', 'context'),
    code: 'await context.host.run.budgets.set(context.host.liveSession(arguments[1].record.sessionId), { limits: arguments[1].record.limits, used: { ms: 0, tokens: 0, cost: 0 } });',
    moment: 'no-credit',
    found: /the limit counts \d{3} tokens/,
  },
  report: {
    at: head('needsIn', 'entries'),
    code: "return [{ kind: 'choice', at: 0, text: '' }];",
    moment: 'no-credit',
    found: /the report says .*"needsYou":\[\["choice"/,
  },
}

export const awayChecks: Scenario = () =>
  Trial.run({}, async (trial) => {
    const harms = Object.entries(HARMS)
    configure(trial)
    harmBundle(trial.host, Object.values(HARMS))
    await trial.host.boot()
    const moments = [...new Set(harms.map(([, { moment }]) => moment))]
    const mornings = await play(trial, { fault: 'kill', moments, endings: ['finished'] })
    for (const [name, { moment, found }] of harms) {
      const morning = mornings.find(({ night }) => night.moment === moment)
      assert.throws(
        () => morning && CHECKS[name as keyof typeof CHECKS](morning),
        found,
        `${name} does not find its harm`,
      )
    }
    return { 'harms found': harms.length }
  })
