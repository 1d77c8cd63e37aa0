/** `/handoff`. */
import { Refusal } from '../../shared/language.ts'
import type { Command } from '../../shared/ports/host.ts'
import type { Session } from '../../shared/ports/session.ts'
import { oneLine } from '../../shared/text.ts'
import { type Bilingual, LIMITS, RETYPE_GOAL } from '../../shared/wire.ts'
import type { Attempt } from '../handoff/attempts.ts'
import { type ReadyBrief, writeBrief } from '../handoff/briefing.ts'
import { type HandoffContext, recordOf, refusalFor } from '../handoff/context.ts'
import { isSending } from '../state/phase.ts'
import { because, joined } from '../text/compose.ts'
import { TEXT } from '../text/index.ts'
import { type Option, parseCommandLine } from './command-line.ts'
import { checkLength, discardDraft, saveDraft } from './drafts.ts'
import { agentForBrief, cancel, dismiss, requestHandoff } from './requests.ts'
import { cautionsOf } from './view.ts'

interface Invocation {
  option: Option | undefined
  goal: string
  caller: AbortSignal
}

/** Throws a Refusal if the session has nothing to hand off, or the goal is too long. */
function checkGoal(context: HandoffContext, session: Session, goal: string): void {
  if (context.usageOf(session).turn === 0) throw refusalFor(context, session, 'empty')
  checkLength('goal', goal.length, LIMITS.goalChars)
}

const goalFate = (context: HandoffContext, session: Session, ...kinds: string[]): Bilingual | undefined =>
  cautionsOf(context, session).find(({ kind }) => kinds.includes(kind))?.text

/** The brief that `/handoff` would send with this goal. It keeps the agent idle, as a handoff would, and stores nothing. */
async function preview(context: HandoffContext, session: Session, { goal, caller }: Invocation): Promise<string> {
  const write = (attempt: Attempt): Promise<ReadyBrief> =>
    writeBrief(context, attempt, goal).catch((error: unknown) => {
      attempt.signal.throwIfAborted()
      const text = because(error, (t) => t.outcome.failed)
      throw new Refusal(text, 'failed')
    })
  const brief = await context.attempts.holdingAgent(agentForBrief(context, session), 'preview', write, caller)
  if (!brief) throw refusalFor(context, session, 'running')
  const remarks = joined(brief.warning, goalFate(context, session, 'goal-stays'))[context.language]
  return remarks === '' ? brief.text : `${remarks}\n\n${brief.text}`
}

/**
 * The goal is stored first, so that it outlives a refusal, a cancel or a crash. Typing the command is asking for one
 * more successor, whatever successors there are.
 */
async function start(context: HandoffContext, session: Session, invocation: Invocation): Promise<Bilingual> {
  const { option, goal, caller } = invocation
  const isUnderWay = (): boolean => isSending(context.machine.stateOf(session.id))
  // A goal that was stored now would go with the handoff that is under way, although this command is refused.
  if (isUnderWay()) throw refusalFor(context, session, 'under-way')
  if (goal !== '') await saveDraft(context, session, { goal }, true)
  await context.recoveries.get(session.id)
  const confirmed = { knownSuccessors: recordOf(context, session).to.length, leavePlanMode: option === 'anyway' }
  try {
    const handedOff = await requestHandoff(context, session, { confirmed, goal, caller })
    return handedOff?.outcome ?? joined((t) => t.command.queued, goalFate(context, session, 'goal-moves', 'goal-stays'))
  } catch (error) {
    const isKept = goal !== '' && recordOf(context, session).draft?.goal && !isUnderWay()
    if (!isKept || !(error instanceof Refusal)) throw error
    const text = joined(error.text, (t) => t.command.goalKept)
    throw new Refusal(text, error.code)
  }
}

async function answer(context: HandoffContext, session: Session, invocation: Invocation): Promise<string> {
  const { language } = context
  switch (invocation.option) {
    case 'dismiss':
      return TEXT[language].command.dismissed[await dismiss(context, session)]
    case 'cancel':
      if (await cancel(context, session)) return TEXT[language].outcome.dropped.cancel
      throw TEXT.refusal((t) => t.refusal.nothingToCancel)
    case 'discard':
      if (await discardDraft(context, session)) return TEXT[language].command.discarded
      throw TEXT.refusal((t) => t.refusal.noDraft)
    default:
      checkGoal(context, session, invocation.goal)
      if (invocation.option === 'preview' || context.config().dryRun) return preview(context, session, invocation)
      return (await start(context, session, invocation))[language]
  }
}

export function handoffCommand(context: HandoffContext): Command {
  return {
    name: 'handoff',
    description: TEXT[context.language].command.description,
    hint: '[--preview] [goal]',
    run(input, session, caller) {
      const line = parseCommandLine(input)
      if (line.kind === 'run') return answer(context, session, { ...line, caller })
      if (line.kind === 'bad-option') throw TEXT.refusal((t) => t.command.badOption(oneLine(line.typed, 40)))
      // Nothing is stored, because a forgotten draft would turn the next automatic handoff into an offer.
      checkGoal(context, session, line.goal)
      throw TEXT.refusal((t) => t.command.unsure + RETYPE_GOAL + line.goal)
    },
  }
}
