/** The `UnattendedPorts`. */
import timers from 'node:timers/promises'
import { untilAborted } from '../abort.ts'
import { contained, type Reporter } from '../health.ts'
import { asCount, asObject, asText } from '../json.ts'
import type { Agent } from '../ports/agent.ts'
import type { FailureKind, OpenAsk, UnattendedPorts } from '../ports/unattended.ts'
import { HostAgent } from './agent/agent.ts'
import { childrenElsewhere } from './background/children.ts'
import { liveJobs } from './background/jobs.ts'
import { optional, required } from './dsh/services.ts'
import type { AskRequest, DshAgent, DshContext, RequestError } from './dsh/shapes.ts'
import { failureOf } from './log/requests.ts'
import { sessionOf } from './log/session.ts'

/** Features only ever hold agents that this seam made. */
const rawOf = (agent: Agent): DshAgent => (agent as HostAgent).raw

/** A timer stands still while the machine sleeps, so the clock is read again this often. */
const LONGEST_TIMER_MS = 60_000

async function sleepUntil(time: number, ...signals: AbortSignal[]): Promise<boolean> {
  const signal = AbortSignal.any(signals)
  while (!signal.aborted && Date.now() < time)
    await timers.setTimeout(Math.min(time - Date.now(), LONGEST_TIMER_MS), undefined, { signal }).catch(() => undefined)
  return !signal.aborted
}

function kindOfFailure(code: string): FailureKind {
  const { kind } = failureOf({ code })
  if (kind === 'passing' || code === 'STREAM_CLOSED') return 'outage'
  if (code === 'QUOTA' || code === 'ACCOUNT_QUOTA') return 'no-credit'
  return kind === 'overflow' ? kind : 'other'
}

interface Outage {
  step: string
  since: number
  retries: number
}

/** These two outlive a reload, as the waits that they describe do. */
const outages = new WeakMap<DshAgent, Outage>()
const openAsks = new Set<OpenAsk>()

/** It logs nothing. dsh refuses to load a log whose `llm/retry` events break its rules, and those may change. */
async function retry(error: RequestError, wait: Parameters<UnattendedPorts['retryRequests']>[0]): Promise<boolean> {
  const { agent, turn, step, provider, failure, signal } = error
  const [known, key] = [outages.get(agent), `${turn} ${step} ${provider}`]
  const outage = known?.step === key ? known : { step: key, since: Date.now(), retries: 0 }
  outages.set(agent, outage)
  const { code, message, providerRetryAfterMs } = asObject(failure)
  const told = { code: asText(code), message: asText(message), retryAfterMs: asCount(providerRetryAfterMs) }
  const goesOn = (await wait({ ...told, session: sessionOf(agent.session), turn, outage, signal })) && !signal.aborted
  if (goesOn) outage.retries++
  return goesOn
}

function watchAsks(ctx: DshContext, reporter: Reporter, listener: (ask: OpenAsk) => void): void {
  /** Passes the request on with a signal that we can abort too, which closes its card. Until then it acts as before. */
  async function follow(request: AskRequest, next: () => Promise<unknown>, isApproval: boolean): Promise<unknown> {
    const [withdrawn, closed] = [new AbortController(), new AbortController()]
    let ask: OpenAsk | undefined
    contained(reporter, ({ agent, signal, questions }: AskRequest) => {
      if (!agent) return
      request.signal = AbortSignal.any([withdrawn.signal, ...(signal ? [signal] : [])])
      const what = isApproval ? 'approval' : questions?.some(({ intent }) => intent !== undefined) ? 'plan' : 'question'
      ask = {
        session: sessionOf(agent.session),
        what,
        tool: request.toolName ?? (what === 'plan' ? 'exit_plan_mode' : 'ask_user_question'),
        callId: request.callId ?? request.wait?.callId ?? questions?.[0]?.intent?.callId,
        since: Date.now(),
        closed: AbortSignal.any([closed.signal, request.signal]),
        withdraw: (reason) => withdrawn.abort(new Error(reason)),
      }
      openAsks.add(ask)
      listener(ask)
    })(request)
    try {
      return await untilAborted(Promise.resolve(next()), withdrawn.signal)
    } catch (error) {
      // dsh logs `unavailable` as nobody's refusal, and runs nothing.
      if (withdrawn.signal.aborted && isApproval) return 'unavailable'
      throw error
    } finally {
      if (ask) openAsks.delete(ask)
      closed.abort()
    }
  }

  ctx.on('approval/request', (request, next) => follow(request, next, true), { prepend: true })
  ctx.on('user-questions/request', (request, next) => follow(request, next, false), { prepend: true })
}

export function unattendedPorts(ctx: DshContext, reporter: Reporter): UnattendedPorts {
  return {
    sleepUntil,
    kindOfFailure,
    watchAsks: (listener) => watchAsks(ctx, reporter, listener),
    openAsks: () => [...openAsks],

    retryRequests(wait) {
      ctx.on(
        'agent/request-error',
        async (error, next) => {
          const action = await next()
          if (action !== undefined || error.signal.aborted) return action
          return (await retry(error, wait).catch(reporter.fault)) ? { kind: 'retry' } : undefined
        },
        // Outermost, so that dsh's own retries and its compaction after an overflow come first.
        { prepend: true },
      )
    },

    async runInShell(agent, command, { timeoutMs, signal }) {
      const shell = required(ctx, 'shell')
      const workdir = await agent.workspace().directory()
      // Without the session's policy the shell would use the profile's, which may allow more.
      const sandboxPolicy =
        shell.sandboxMode && required(ctx, 'sandboxPolicy').resolve({ session: rawOf(agent).session })
      const started = await shell.execute(shell.resolve({ command, workdir, timeoutMs, signal, sandboxPolicy }))
      const { exitCode, timedOut, stdout, stderr } = await started.result()
      return { exitCode, timedOut, outputs: [stdout.text, stderr.text] }
    },

    whenHosting(listener) {
      const run = contained(reporter, listener)
      ctx.inject(['sessionController'], (served) => {
        const ready = optional(served, 'appReady')
        if (ready) served.effect(() => ready.onReady(run))
        else run()
      })
    },

    async loadAgent(sessionId) {
      const loaded = optional(ctx, 'agents')?.get(sessionId)
      const { agent = loaded, error } = (await optional(ctx, 'sessionController')?.resolveAgent(sessionId)) ?? {}
      if (agent) return new HostAgent(ctx, agent)
      if (error?.code === 'session/writer-held') return 'elsewhere'
      throw new Error(error?.message ?? 'this dsh profile cannot load a stored session')
    },

    resumeGoal(agent) {
      const [goals, state] = [optional(ctx, 'goals'), agent.goal()]
      const goal = goals?.get(rawOf(agent))
      if (!goal || !state || state.armed || state.phase === 'complete' || state.roundsLeft <= 0) return
      goals?.resume(rawOf(agent), { id: goal.id, revision: goal.revision })
    },

    cancel: (agent) => rawOf(agent).cancel({ kind: 'user' }, { keepInbox: true }),

    endBackgroundWork(agent) {
      const raw = rawOf(agent)
      for (const { id } of liveJobs(ctx, raw)) optional(ctx, 'jobs')?.kill(id, raw.id, 'stopped by the user')
      for (const { id } of childrenElsewhere(raw))
        optional(ctx, 'subagents')?.interrupt(id, { kind: 'user', parentSessionId: raw.id })
    },
  }
}
