/** The handoff that a crossing starts by itself. */
import { Refusal } from '../../shared/language.ts'
import type { Agent } from '../../shared/ports/agent.ts'
import { untilAborted } from '../abort.ts'
import { writeBrief } from '../brief/write.ts'
import { offerCause, turnMayTrigger } from '../trigger/trigger.ts'
import { type Desk, FRESH } from './desk.ts'
import { checkLaunch, kindFor, launch, type Launched } from './launch.ts'
import { joined, OFFER, SAY, STOP } from './outcome-text.ts'
import { briefSource, type Pass, type Passes } from './pass.ts'
import { recover } from './recover.ts'

function recordSetback({ desk, signal }: Pass, error: unknown): Promise<void> {
  const reason: unknown = signal.reason
  // A person who cancels does not want the same pass again after every turn.
  if (reason instanceof Refusal)
    return desk.conclude('dropped', reason.text, reason === STOP.cancel ? { offer: 'cancelled' } : {})
  const failures = desk.record.failures + 1
  const limit = desk.office.config().maxConsecutiveFailures
  if (limit === 0 || failures < limit)
    return desk.conclude('failed', joined(SAY.failed(error), SAY.retry), { failures })
  return desk.conclude('failed', joined(SAY.failed(error), SAY.givenUp(failures)), { ...desk.rearmed(), ...FRESH })
}

async function handOff(pass: Pass): Promise<void> {
  const { desk, signal } = pass
  let launched: Launched
  try {
    await checkLaunch(desk)
    launched = await launch(pass, await writeBrief(await briefSource(pass), pass.signal, 'threshold'))
  } catch (error) {
    return recordSetback(pass, error)
  }
  // Headless exits, and a subagent is disposed, once this agent is idle. A web session's prompts must not wait.
  if (desk.office.host.successors.hostsSessions() && !desk.session.isSubagent) return
  await untilAborted(launched.firstTurnEnded, signal).catch(() => undefined)
  if (!launched.link.subagent) await launched.successor?.flush()
}

function consider(desk: Desk, agent: Agent, passes: Passes): void {
  const { host } = desk.office
  const config = desk.office.config()
  const { usage } = desk
  desk.watchCrossing()
  const progress = desk.progress()
  if (!progress || progress.used < progress.armedAt || desk.spent) return
  const { record } = desk
  if (desk.damage !== undefined || record.pending || agent.hasInput()) return
  if (!turnMayTrigger(usage, config, !desk.session.isSubagent || record.from !== undefined)) return

  const busy = agent.runningJobs().length > 0 || agent.hasRunningChild()
  const offer = offerCause({
    record,
    usage,
    config,
    busy,
    goal: agent.goal(),
    goalCanMove: kindFor(desk).target === 'session',
  })
  if (offer !== record.offer) {
    void desk.note({ offer })
    if (offer && !host.successors.hostsSessions()) host.say(OFFER[offer][desk.office.language])
  }
  if (offer) return
  if (config.dryRun) return void desk.conclude('dry-run', SAY.dryRun(progress), { ...desk.rearmed(), ...FRESH })
  try {
    passes.run(desk, agent, handOff).catch(host.fault)
  } catch (error) {
    // Other work has the agent. The crossing still stands at the next turn's end.
    if (!(error instanceof Refusal)) throw error
  }
}

/** Synchronous up to the start of the pass: a tick later, headless has exited or a goal has queued its next round. */
export function onIdle(desk: Desk, agent: Agent, passes: Passes): void {
  if (desk.pass || (desk.session.isSubagent && !desk.office.config().summarizeSubagentSessions)) return
  const recovery = recover(desk)
  if (recovery) recovery.then(() => consider(desk, agent, passes)).catch(desk.office.host.fault)
  else consider(desk, agent, passes)
}
