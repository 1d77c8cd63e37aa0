import { isError, textOf } from '../../test/rig/events.ts'
import type { Host } from '../../test/rig/host.ts'
import { texts } from '../../test/rig/protocols.ts'
import type { Reply } from '../../test/rig/script.ts'
import type { Session, SessionEvent } from '../../test/rig/session.ts'
import { writeProject } from './project.ts'
import { AFTERWARDS, EXAMPLE, REPLIES_AFTER_THRESHOLD, type Scene, SCENES, SUCCESSOR, SUMMARY } from './scenes.ts'

const TOKENS_PER_STEP = { input: 9800, cached: 9000, output: 200 }
const STEPS = SCENES.flatMap((scene) => scene.replies).length

/** Limits small enough for a minute. The threshold falls inside the last scene. */
export const DEMO_CONFIG = {
  locale: 'en-US',
  introspect: { minOverrunMs: 1000 },
  approval: { fixedMs: 3000 },
  summary: { thresholdTokens: (STEPS - REPLIES_AFTER_THRESHOLD) * (TOKENS_PER_STEP.input + TOKENS_PER_STEP.output) },
}

export const STORY_TITLE = 'Invoice rounding (scripted)'

export interface Story {
  main: Session
  successor: Session
}

const lifelike = (reply: Reply): Reply => ({ delayMs: 550, usage: TOKENS_PER_STEP, ...reply })

async function playScene(main: Session, { command, prompt, replies, approveAfterMs }: Scene): Promise<void> {
  if (command) await main.command(command)
  const start = await main.prompt(prompt, replies.map(lifelike))
  if (approveAfterMs) {
    // Someone who is watching in the browser may answer first.
    await main.answer('allow', approveAfterMs).catch((error: unknown) => {
      if (!main.live().some(({ type }) => type === 'approval/decided')) throw error
    })
  }
  await main.turnEnd(start)
}

function failed(event: SessionEvent): boolean {
  if (event.type === 'turn/end') return (event.data.reason as { kind: string }).kind !== 'completed'
  return event.type === 'tool/result' && isError(event)
}

const textsOf = (session: Session, type: string): string[] =>
  session.live().flatMap((event) => (event.type === type ? textOf(event) : []))

/** The parts of the story that did not happen, judged by what the model received and what the Web UI is given. */
async function missingParts(host: Host, { main, successor }: Story): Promise<string[]> {
  const { bars, totals, calibration, budget } = await host.ask('overview', { sessionId: main.id })
  const [before, after] = await Promise.all([main, successor].map(({ id }) => host.ask('handoff', { sessionId: id })))
  const told = (session: Session, ...parts: string[]) =>
    session.sent().some((body) => texts(body).some((text) => parts.every((part) => text.includes(part))))
  const results = (session: Session) => textsOf(session, 'tool/result')
  const answers = main.live().flatMap(({ type, data }) => (type === 'command/done' ? String(data.text) : []))
  const parts = {
    'three failed test runs, and no other failed command':
      [...results(main), ...results(successor)].filter((text) => /\[exit code: [1-9]/.test(text)).length === 3,
    'the time check': told(main, 'Time check:'),
    'the finding': answers.some((text) => /`node --test` ran 3 times/.test(text)),
    'the overrun report': told(main, '"time_introspect"', '"overrun_ms"', '"time_consume_details"', '"bash"'),
    'an overrun in the chart': bars.some(({ overrunMs }) => overrunMs !== null),
    'the reflection': totals.introspectMs > 0,
    'the budget': budget !== null && told(main, 'Time budget:'),
    "the person's time": totals.humanMs > 0,
    'the approval notice': told(main, 'Approval wait:'),
    'the calibration': calibration !== null && told(main, 'Estimate recorded', 'median'),
    'the request to end the turn': told(main, 'Handoff:'),
    'the links between the sessions': before?.to?.sessionId === successor.id && after?.from?.sessionId === main.id,
    'a brief with every prompt and the summary': told(successor, ...SCENES.map((s) => s.prompt), SUMMARY.text ?? ''),
    'a recall of what the brief left out':
      !textsOf(successor, 'user/message').join().includes(EXAMPLE) && results(successor).join().includes(EXAMPLE),
    'turns and tool calls without errors': ![...main.live(), ...successor.live()].some(failed),
  }
  return Object.entries(parts).flatMap(([name, happened]) => (happened ? [] : name))
}

/**
 * Plays the story on a booted host that has `DEMO_CONFIG`, and rejects naming any part that did not happen.
 * Afterwards the model answers every message by saying that it is scripted.
 */
export async function playStory(host: Host, onScene?: (title: string) => void): Promise<Story> {
  const { llm } = host
  llm.fallback = AFTERWARDS
  writeProject(host.workspace)
  const main = await host.createSession()
  await main.rename(STORY_TITLE)

  for (const scene of SCENES) {
    onScene?.(scene.title)
    if (scene === SCENES.at(-1)) {
      llm.script('aux', SUMMARY)
      llm.script('any', ...SUCCESSOR.map(lifelike))
    }
    await playScene(main, scene)
  }
  const started = () => llm.requests.find((r) => r.kind === 'agent' && r.scripted && r.sessionId !== main.id)?.sessionId
  const successor = host.session(await host.until(started, 'the successor'))
  await successor.waitFor('turn/end')

  const missing = await missingParts(host, { main, successor })
  if (missing.length > 0) throw new Error(`The story is missing ${missing.join('; ')}.`)
  return { main, successor }
}
