// How 0.2 starts sessions and subagents and picks their models, done with rc.8's agent registry.
import { randomUUID } from 'node:crypto'
import { upgradeMessage } from './log.js'

const textMessage = (content, source) => ({ id: randomUUID(), role: 'user', content, source })

/** A choice is logged when it is made, and holds for that session's later requests. */
export class Models {
  #picked = new WeakMap()
  #host

  constructor(host) {
    this.#host = host
  }

  attend(ctx) {
    ctx.on('agent/request', async ({ agent }, next) => ({ ...(await next()), ...this.#picked.get(agent) }))
  }

  current(agent) {
    const { config = agent.options, adapterDefaults } = agent.session.requestHeader() ?? {}
    // An effort that the adapter chose is not the session's choice.
    const last = adapterDefaults?.reasoningEffort ? { provider: config.provider, model: config.model } : config
    return this.#picked.get(agent) ?? last
  }

  select(agent, route) {
    this.#picked.set(agent, route)
    this.#host.membrane.logOf(agent.session).append('model/selection', route)
  }
}

export function sessionController({ dsh, membrane, models }) {
  const { agents, agentDefaultModel, workspaceRegistry, llm } = dsh.ctx
  return {
    async create({ sessionId, workspaceId, cwd, agentPreset, ...stray }) {
      if (Object.keys(stray).length > 0) membrane.refuse(`session.create has no ${Object.keys(stray)}`)
      if (workspaceId && cwd) membrane.refuse('session.create accepts workspaceId or cwd, not both')
      const workspace = workspaceId && workspaceRegistry.get(workspaceId)
      // A named session is reused only while it is blank and in the workspace. Otherwise another is made, silently.
      const named = agents.get(sessionId)
      const started = named?.session.events.some(({ type }) => type === 'turn/start')
      if (named && !started && (!workspace || workspace.sessionIds.includes(sessionId))) return { sessionId }
      const id = named ? `session-${randomUUID()}` : sessionId
      const meta = { cwd: workspace ? workspace.path : cwd, ...(agentPreset && { agentPreset }) }
      await agents.create({ sessionId: id, meta, agentOptions: agentDefaultModel.currentSelection() })
      if (workspace) await workspace.attachSession(id)
      return { sessionId: id }
    },

    async selectModel({ sessionId, ...route }) {
      await llm.resolveCallConfig(route)
      models.select(agents.get(sessionId), route)
      void agentDefaultModel.saveSelection(route)
      return { selected: route }
    },
  }
}

/** On 0.2.1 Agent Teams is on for a whole profile, so its service has no switch. */
export function agentTeams({ membrane, release }) {
  if (!release.teamsPerSession) return {}
  const logOf = (agent) => membrane.logOf(membrane.real(agent).session)
  const isEnabled = (agent) => logOf(agent).events.findLast(({ type }) => type === 'team/mode')?.data.enabled === true
  return {
    isEnabled,
    async setEnabled(agent, enabled) {
      if (agent.session.header.origin === 'subagent') membrane.refuse('TEAM_LEAD_REQUIRED')
      if (isEnabled(agent) !== enabled) logOf(agent).append('team/mode', { enabled })
    },
  }
}

const PROVIDERS = {
  spawn: { name: 'spawn', capabilities: { agentOptions: true }, prepareContinuable: async () => ({}) },
  /** Another vendor's agent: it has no session here, and chooses its own id and model. */
  acp: { name: 'acp', capabilities: { agentOptions: false }, start: async () => ({}) },
}

async function startLocal({ dsh, models }, { childId = randomUUID(), delivery }, { parent, prompt, agentOptions }) {
  const { cwd, delegationDepth = 0 } = parent.session.header
  const meta = { cwd, origin: 'subagent', parentSession: parent.id, delegationDepth: delegationDepth + 1 }
  const { agent, dispose } = await dsh.ctx.agents.create({ sessionId: childId, meta, agentOptions: parent.options })
  if (agentOptions) models.select(agent, agentOptions)
  const task = textMessage(prompt, { kind: 'user' })
  agent.followup(task)
  async function settle() {
    await agent.whenIdle()
    await dsh.ctx.sessions.flush(agent.session)
    await dispose()
    const notice = textMessage([{ type: 'text', text: 'The subagent finished.' }], { kind: 'subagent-settled' })
    if (delivery === 'parent') parent.followup(upgradeMessage(notice))
    return { output: [], stopReason: 'completed' }
  }
  return { childId, messageId: task.id, result: settle(), dispose }
}

/** `start` and `startContinuable` are gone. */
export function subagents(host) {
  const { dsh, membrane, release } = host
  return {
    getProvider: (name) => PROVIDERS[name],
    async startActivation(spec) {
      const request = release.nestsRequest ? spec.request : spec
      if (!request?.parent) membrane.refuse("Cannot read properties of undefined (reading 'id')", TypeError)
      const parent = membrane.real(request.parent)
      if (dsh.ctx.agents.get(parent.id) !== parent) membrane.refuse('UNAUTHORIZED')
      if (!['parent', 'caller'].includes(spec.delivery) || !spec.label)
        membrane.refuse('a spec has a label and delivery')
      spec.signal.throwIfAborted()
      if (spec.provider === 'spawn') return startLocal(host, spec, { ...request, parent })
      if (request.agentOptions || spec.childId) membrane.refuse('UNSUPPORTED_CAPABILITY')
      const childId = `acp-${host.external.push(request.prompt)}`
      const result = host.externalWork().then(() => ({ output: [], stopReason: 'completed' }))
      return { childId, result, dispose: async () => {} }
    },
  }
}
