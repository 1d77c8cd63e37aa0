// Which of dsh's plugins the tests compose. Names lack `@deepseek-ai/dsh-`; settings follow dsh's base profile.
import { join } from 'node:path'

/** Mounted unless named in `without`. */
const STANDARD = [
  'llm',
  'session',
  'system-prompt',
  'tools',
  'agent',
  'agent-loop',
  'session-persistence-jsonl',
  'session-projection',
  'session-title',
  'token-meter',
  'user-approval',
  'commands',
]

const SHELL = ['subprocess-local', 'sandbox-local', 'sandbox-policy', 'bash-sandbox']

/** What each name in `with` adds. */
export const FEATURES = {
  /** `run_code`, beside the plain tools. */
  code: ['code-runtime-worker-thread'],
  /** `ctx.subagents` with provider `spawn`, and the `subagent` tool. */
  subagents: ['subagent', 'subagent-spawn-in-process', 'tool-subagent'],
  /** `ctx.goals`, the round driver, the goal tools and `/goal`. */
  goals: ['goal', 'goal-round-driver', 'tool-goal', 'command-goal'],
  /** `ctx.jobs` and its tools. With `bash`, `run_in_background` starts one. */
  jobs: ['jobs-local', 'tool-jobs'],
  todo: ['tool-todo'],
  /** Automatic compaction at 80% of `contextWindow`, and `/compact`. */
  compaction: ['compaction-basic', 'command-compact'],
  settings: ['settings-file'],
  sessionQuery: ['session-query-sqlite'],
  /** `ctx.permissionPresets` and `ctx.sandboxPolicy`. */
  permissions: [...SHELL, 'permission-presets'],
  /** `ctx.planMode`, `/plan` and `exit_plan_mode`. */
  plan: ['user-questions', 'plan-mode'],
  /** `ask_user_question`. */
  askUser: ['user-questions', 'tool-ask-user'],
  /** The real `bash` tool. It takes no mocked time. */
  bash: [...SHELL, 'shell-env', 'tool-bash'],
  /** The real `read`, `write`, `edit` and `str_replace_editor`. */
  files: ['sandbox-policy', 'fs-sandbox', 'tool-fs', 'tool-str-replace-editor'],
  /** Retries of failed steps. The back-off is real time, about half a second. */
  retry: ['llm-retry'],
  /** `ctx.agentDefaultModel`. */
  defaultModel: ['agent-default-model'],
  /** The web profile's `ctx.apiProxy` and `ctx.workspaceRegistry`, with what they need. No port is opened. */
  web: [
    'session-checkpoint-policy',
    'settings-file',
    'agent-default-model',
    'attachment-local',
    'host-directory-picker-browse',
    'subagent',
    'session-query-sqlite',
    'user-questions',
    'storage',
    'storage-json',
    'storage-domain',
    'workspace',
    'host-apiproxy',
  ],
  /** `ctx.connection`, served on loopback at `ctx.webServer.port`. */
  channel: ['host-webserver', 'client-connection'],
}

export const ROUTE = { provider: 'scripted', model: 'scripted-model' }

const preset = (sandbox, approval) => [sandbox, { sandbox, approval }]

const configs = ({ home, workspace }, features) => ({
  tools: { mode: features.includes('code') ? 'both' : 'native' },
  'agent-loop': { agents: [] },
  'agent-default-model': ROUTE,
  'session-persistence-jsonl': { root: join(home, 'sessions'), compression: 'none', packChunks: false },
  'session-title': { fallbackMaxWords: 5, fallbackMaxBytes: 40, maxTitleBytes: 80 },
  'session-query-sqlite': { path: ':memory:', openAt: 'never' },
  'settings-file': { path: join(home, 'settings.yaml'), watch: false },
  'shell-env': { dshHome: home },
  'attachment-local': { dshHome: home },
  'storage-json': { root: join(home, 'storages') },
  'storage-domain': { backend: 'json' },
  'host-webserver': { host: '127.0.0.1', port: 0 },
  'sandbox-policy': { mode: 'workspace-write', workspaceRoot: workspace },
  'permission-presets': {
    presets: Object.fromEntries([
      preset('read-only', 'ask'),
      preset('workspace-write', 'ask'),
      preset('danger-full-access', 'never'),
    ]),
  },
  'plan-mode': { section: 'Plan first, then call exit_plan_mode.' },
  'tool-subagent': { provider: 'spawn', toolName: 'subagent', backgroundMode: 'continuable' },
  'tool-todo': { allowParallelInProgress: true },
})

/** The plugins to mount, in order, as `[name, config]`. */
export function compose(folders, { with: features = [], without = [], hostConfig = {} }) {
  const unknown = features.find((name) => !FEATURES[name])
  if (unknown) throw new Error(`"${unknown}" is not one of ${Object.keys(FEATURES).join(', ')}`)
  const names = [...new Set([...STANDARD, ...features.flatMap((name) => FEATURES[name])])]
  const stray = [...without, ...Object.keys(hostConfig)].find((name) => !names.includes(name))
  if (stray) throw new Error(`"${stray}" is not one of ${names.join(', ')}`)
  const defaults = configs(folders, features)
  return names
    .filter((name) => !without.includes(name))
    .map((name) => [name, { ...defaults[name], ...hostConfig[name] }])
}
