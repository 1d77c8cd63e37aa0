/** `/handoff`. */
import { Refusal } from '../../shared/language.ts'
import type { Command } from '../../shared/ports/host.ts'
import { oneLine } from '../../shared/text.ts'
import { type Bilingual, LIMITS, RETYPE_GOAL } from '../../shared/wire.ts'
import { runAttempt } from '../handoff/attempts.ts'
import { type Brief, writeBrief } from '../handoff/briefing.ts'
import { type HandoffContext, Source } from '../source.ts'
import { type Attempt, isSending } from '../state/transition.ts'
import { because, joined } from '../text/compose.ts'
import { TEXT } from '../text/index.ts'
import { parseCommandLine } from './command-line.ts'
import { checkLength, discardDraft, saveDraft } from './drafts.ts'
import { cancel, dismiss, readyForBrief, requestHandoff } from './requests.ts'
import { cautionsOf } from './view.ts'

const goalFate = (source: Source, ...kinds: string[]): Bilingual | undefined =>
  cautionsOf(source).find(({ kind }) => kinds.includes(kind))?.text

/** The brief that `/handoff` would send with this goal. It keeps the agent idle, as a handoff would, and stores nothing. */
async function preview(anySource: Source, goal: string, caller: AbortSignal): Promise<string> {
  const source = readyForBrief(anySource)
  const write = (attempt: Attempt): Promise<Brief> =>
    writeBrief(source, attempt, goal).catch((error: unknown) => {
      attempt.signal.throwIfAborted()
      const text = because(error, (t) => t.outcome.failed)
      throw new Refusal(text, 'failed')
    })
  const brief = await runAttempt(source, 'preview', write, caller)
  if (!brief) throw source.refusal('running')
  const remarks = joined(brief.warning, goalFate(source, 'goal-stays'))[source.context.language]
  return remarks === '' ? brief.text : `${remarks}\n\n${brief.text}`
}

/**
 * The goal is stored first, so that it outlives a refusal, a cancel or a crash. Typing the command is asking for one
 * more successor, whatever successors there are.
 */
async function start(source: Source, goal: string, leavePlanMode: boolean, caller: AbortSignal): Promise<Bilingual> {
  // A goal that was stored now would go with the handoff that is under way, although this command is refused.
  if (isSending(source.state.attempt)) throw source.refusal('under-way')
  if (goal !== '') await saveDraft(source, { goal }, true)
  await source.context.recoveries.get(source.session.id)
  const confirmed = { knownSuccessors: source.record.to.length, leavePlanMode }
  try {
    const handedOff = await requestHandoff(source, confirmed, { goal, caller })
    return handedOff?.outcome ?? joined((t) => t.command.queued, goalFate(source, 'goal-moves', 'goal-stays'))
  } catch (error) {
    const isKept = goal !== '' && source.record.draft?.goal && !isSending(source.state.attempt)
    if (!isKept || !(error instanceof Refusal)) throw error
    const text = joined(error.text, (t) => t.command.goalKept)
    throw new Refusal(text, error.code)
  }
}

export function handoffCommand(context: HandoffContext): Command {
  const words = TEXT[context.language]
  return {
    name: 'handoff',
    description: words.command.description,
    hint: '[--preview] [goal]',
    async run(input, session, caller) {
      const source = new Source(context, session).reread()
      const line = parseCommandLine(input)
      if (line.kind === 'bad-option') throw TEXT.refusal((t) => t.command.badOption(oneLine(line.typed, 40)))
      const option = line.kind === 'run' ? line.option : undefined
      if (option === 'dismiss') return words.command.dismissed[await dismiss(source)]
      if (option === 'cancel') {
        if (await cancel(source)) return words.outcome.dropped.cancel
        throw TEXT.refusal((t) => t.refusal.nothingToCancel)
      }
      if (option === 'discard') {
        if (await discardDraft(source)) return words.command.discarded
        throw TEXT.refusal((t) => t.refusal.noDraft)
      }
      if (source.usage.turn === 0) throw source.refusal('empty')
      checkLength('goal', line.goal.length, LIMITS.goalChars)
      // Nothing is stored, because a forgotten draft would turn the next automatic handoff into an offer.
      if (line.kind === 'unsure') throw TEXT.refusal((t) => t.command.unsure + RETYPE_GOAL + line.goal)
      if (option === 'preview' || source.config.dryRun) return preview(source, line.goal, caller)
      return (await start(source, line.goal, option === 'anyway', caller))[context.language]
    },
  }
}
