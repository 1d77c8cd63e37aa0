/** What kind of work each of dsh's own tools does, by its name and arguments. */
import { asText, type JsonObject, parseObject } from '../json.ts'

/** Tools whose whole run is a wait for the person. */
export const waitsForPerson = (tool: string): boolean => tool === 'ask_user_question' || tool === 'exit_plan_mode'

/** The language of the `command` argument, for a tool that is a shell. */
export const shellOf = (tool: string): 'bash' | 'powershell' | undefined =>
  tool === 'bash' ? 'bash' : tool === 'pwsh' ? 'powershell' : undefined

const READING_TOOLS = new Set(['read', 'read_image', 'grep', 'glob'])

/** Tools that only look at files. */
export const onlyReads = (tool: string): boolean => READING_TOOLS.has(tool)

/** Tools that only look at, or wait for, jobs and subagents. */
export const onlyWaits = (tool: string): boolean =>
  tool === 'job_output' || tool === 'job_list' || tool === 'list_agents'

/** Tools whose whole run is a wait for subagents. */
export const waitsForSubagents = (tool: string): boolean => tool === 'wait_agent' || startsSubagent(tool)

export const onlyReadsGoal = (tool: string): boolean => tool === 'get_goal'

/** The id of the job that a call reads or waits for, or an empty text. */
export const awaitedJob = (tool: string, args: unknown): string =>
  tool === 'job_output' ? asText(parseObject(args).job_id) : ''

/** The id of the agent that a call sets to work again, or an empty text. */
export const messagedAgent = (tool: string, args: unknown): string =>
  tool === 'send_message' ? asText(parseObject(args).agent_id) : ''

/** Tools that start subagents, of which a migrated log holds nothing else in the parent. */
export const startsSubagent = (tool: string): boolean => /^(?:subagent|workflow|ralph)/.test(tool)

export const writesTodos = (tool: string): boolean => tool === 'todo_write'

/** The plan that a call puts before the person, if it does. */
export const proposedPlan = (tool: string, args: JsonObject): string | undefined =>
  tool === 'exit_plan_mode' ? asText(args.plan) : undefined

/** The name of the skill that a call loads, if it does. */
export const loadedSkill = (tool: string, args: JsonObject): string | undefined =>
  tool === 'skill' ? asText(args.name) : undefined

/** A call's command or path, or an empty text. */
export const commandOrPathOf = (tool: string, args: JsonObject): string =>
  asText(shellOf(tool) ? args.command : (args.file_path ?? args.path))

/** The folder that a command is told to run in, if any. */
export const workdirOf = (tool: string, args: JsonObject): string | undefined =>
  (shellOf(tool) && asText(args.workdir)) || undefined
