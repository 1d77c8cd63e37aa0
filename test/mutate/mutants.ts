/** Each branch that only dsh 0.2 takes, and an edit that breaks it. A new branch needs a line here. */

export interface Mutant {
  file: string
  branch: string
  /** Text that the file has exactly once, and what takes its place. */
  from: string
  to: string
  /** The file in test/contract that must notice. */
  test: string
}

type Row = [branch: string, test: string, from: string, to: string]

const HOST = 'src/shared/host'

const ROWS: Record<string, Row[]> = {
  'src/shared/events.ts': [['a turn closed by a fork', 'log', " || reason === 'forked'", '']],
  [`${HOST}/events.ts`]: [
    ['a result is a tool message', 'same-story', "message.role === 'tool'", 'false'],
    ['a nested call starts', 'same-story', "case 'tool/ptc-dispatch-start':", ''],
    ['a nested call ends', 'same-story', "case 'tool/ptc-dispatch':", ''],
    ['a failed attempt', 'log', "case 'assistant/attempt':", ''],
    ['usage in the stream', 'log', 'asList(data.stream)', '[]'],
    ['the Retry button', 'log', "'agent/retry'", "'none'"],
    ['a relayed task', 'log', "source.kind === 'agent-message'", 'false'],
  ],
  [`${HOST}/entries.ts`]: [
    ['a late answer', 'log', "!== 'user-question-reply'", "!== 'none'"],
    ["a task's sender block", 'log', 'blocks.slice(1)', 'blocks'],
  ],
  [`${HOST}/messages.ts`]: [
    ['writing a source', 'same-story', 'isFormat4(session.header)', 'false'],
    ['a header with no version', 'future-host', '!(header.version < 4)', 'header.version >= 4'],
    ['reading a source', 'upgrade', ".replace(/^plugin:/, '')", ''],
    ["a late answer is the person's", 'log', " || source.kind === 'user-question-reply'", ''],
  ],
  [`${HOST}/stock-tools.ts`]: [['the patch tool', 'log', "'apply_patch'", "'none'"]],
  [`${HOST}/session.ts`]: [
    ['past events', 'log', 'this.#log.snapshotEvents?.() ?? ', ''],
    ['the fork point', 'log', 'log.inheritedEventCount ?? ', ''],
    ['observing a stored log', 'log', '!query.observeSession', 'true'],
    ["a stored log's fork point", 'log', 'return { header, events, inheritedEventCount }', 'return { header, events }'],
    ['releasing the observation', 'log', 'observed[Symbol.dispose]()', ''],
  ],
  [`${HOST}/files.ts`]: [
    ['the profile folder', 'same-story', "ctx.get('profileContext')?.dir", 'undefined'],
    ['the folder at shutdown', 'log', 'profileDir ?? (', "ctx.get('profileContext')?.dir ?? ("],
  ],
  [`${HOST}/hooks.ts`]: [
    ["a step's other fields", 'same-story', '{ ...decision, messages:', "{ kind: 'enter', messages:"],
    ["a call's other fields", 'same-story', '...decision,\n', "kind: 'accept',\n"],
  ],
  [`${HOST}/tools.ts`]: [
    ['no value from agent/created', 'log', "'agent/created', hide", "'agent/created', (e) => [hide(e)]"],
  ],
  [`${HOST}/settings.ts`]: [
    ['marking live fields', 'browser', "as 'hidden', true)", "as 'hidden', false)"],
    ['reading a reference', 'browser', 'if (isReference(config)) return config.get()', ''],
    ['noticing a change', 'browser', 'const references = referencesIn(row)', 'const references = []'],
    ['no settings.register', 'browser', 'settings.register?.(', 'settings.register('],
  ],
  [`${HOST}/services.ts`]: [['a refusal that rejects', 'browser', '.catch(refused)', '.catch(() => {})']],
  [`${HOST}/browser.ts`]: [
    ["a projection's wire", 'browser', ' wire: {', ' none: {'],
    ["a projection's state schema", 'browser', 'stateSchema: TRUSTING, ', ''],
    ['no view in the session list', 'browser', ', summary: false', ''],
    ['fetch routes', 'browser', '!connection.fetch', 'true'],
    ["a route's path", 'browser', '`/api/${BUNDLE_NAME}/', '`/${BUNDLE_NAME}/'],
    ["a route's method", 'browser', "methods: ['POST']", "methods: ['GET']"],
    ["a route's body mode", 'browser', "requestBody: 'buffered',", ''],
    ["a route's body", 'browser', 'parseObject(await request.text())', '{}'],
  ],
  [`${HOST}/agent.ts`]: [
    ['jobs by session id', 'successors', 'isFormat4(session.header) ? id : this.raw', 'this.raw'],
    ["a job's owner", 'successors', 'job.owner ?? ', ''],
  ],
  [`${HOST}/model-choice.ts`]: [
    ["reading an agent's model", 'successors', 'if (agent.raw.model) return agent.raw.model.current()', ''],
    ['reading a logged choice', 'successors', ': loggedChoice(agent)', ': undefined'],
    ['a choice that a request superseded', 'successors', " || type === 'request/header'", ''],
    ["setting an agent's model", 'successors', 'if (agent.raw.model) return agent.raw.model.select(route)', ''],
    ['setting it through the controller', 'successors', 'controller?.selectModel(payload) ?? ', ''],
    ['restoring the default', 'successors', 'await defaults.saveSelection(before)', ''],
  ],
  [`${HOST}/session-settings.ts`]: [
    ['a preset by name', 'successors', 'if (preset) required', 'if (false) required'],
    ['the working directory', 'successors', "ctx.get('workingDirectory')", 'undefined'],
    ['Agent Teams', 'successors', "ctx.get('agentTeams')", 'undefined'],
    ['Agent Teams with no switch', 'successors', 'isEnabled?.(source.raw)', 'isEnabled(source.raw)'],
  ],
  [`${HOST}/successor-session.ts`]: [
    ['a web host', 'successors', "ctx.get('sessionController') ?? ctx.get('apiProxy')", "ctx.get('apiProxy')"],
    ['creating a session', 'successors', 'controller?.create(payload) ?? ', ''],
    ['no request hook for an agent that owns its model', 'successors', 'if (!source.raw.model)', ''],
    ['the id that dsh chose', 'successors', '.get(created.sessionId)', '.get(sessionId)'],
  ],
  [`${HOST}/successor-subagent.ts`]: [
    ['knowing activations', 'successors', "!subagents.startActivation && !('start", "!('start"],
    ['starting an activation', 'successors', 'if (subagents.startActivation) return', 'if (false) return'],
    ['the nested request', 'successors', '...request, request }', '...request }'],
    ['the flat request', 'successors', '...request, request }', 'request }'],
    ['delivery', 'successors', '{ provider, delivery, ...head', "{ provider, delivery: 'parent', ...head"],
    ['no one-shot children', 'successors', '!subagents.startActivation && kind.delivery', 'kind.delivery'],
    ["a local child's id", 'successors', '&& { childId: id }', '&& {}'],
    ["no id for another vendor's agent", 'successors', "['spawn', 'fork'].includes(kind.provider)", 'true'],
    ["the id that another vendor's agent chose", 'successors', 'run.childId ?? run.id', 'run.id'],
    ["a local child's model", 'successors', '?.agentOptions !== false', '?.agentOptions === undefined'],
    ["no model for another vendor's agent", 'successors', '?.agentOptions !== false', '?.agentOptions !== null'],
    ["waiting for an activation's result", 'successors', 'run.result ?? ', ''],
  ],
  'client/host/channel.ts': [
    ['fetch in place of RPC', 'client', "if (!('open' in ctx.sessions)) return overFetch", ''],
    ['a relative path', 'client', 'fetch(`api/', 'fetch(`/api/'],
    ["a request's body", 'client', 'JSON.stringify(payload)', "'{}'"],
    ["dsh's own refusal", 'client', '.catch(() => null)', ''],
  ],
  'client/host/navigation.ts': [
    ['opening through uiWorkspace', 'client', "!('open' in sessions)", 'false'],
    ["a subagent's address", 'client', 'address ?? sessionId', 'sessionId'],
  ],
  'client/host/slots.tsx': [
    ["the row's slot", 'client', "'plugins.row.config'", "'settings.plugin.item'"],
    ["the row's key", 'client', '`${BUNDLE_NAME}#${ROW_ID}`', 'ROW_ID'],
    ['the page and summary views', 'client', "view ?? 'card'", "'card'"],
  ],
  'client/host/form.ts': [
    ['a nested write', 'client', "op: 'set', path: [...path]", "op: 'set', path: path.slice(-1)"],
    ['a refused write', 'client', '      ),\n    ),\n', '      ),\n    ).then(() => true),\n'],
    ['a reset', 'client', "{ op: 'unset', path: [...path] }", "{ op: 'set', path: [...path], value: false }"],
  ],
  'client/host/tool-call.ts': [
    ['arguments that are still streaming', 'client', "block.argsRaw ?? ''", 'block.argsRaw'],
  ],
}

export const MUTANTS: Mutant[] = Object.entries(ROWS).flatMap(([file, rows]) =>
  rows.map(([branch, test, from, to]) => ({ file, branch, test, from, to })),
)
