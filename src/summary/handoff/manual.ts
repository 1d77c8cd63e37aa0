/** The handoffs that a person asks for, through `/handoff` or the header. */
import { Refusal } from '../../shared/language.ts'
import { type Bilingual, type Draft, type Endpoints, LIMITS } from '../../shared/wire.ts'
import { estimateTokens } from '../brief/brief.ts'
import { fitFacts } from '../brief/fit.ts'
import { redactSaid } from '../brief/redact-facts.ts'
import { type Brief, readFacts, writeBrief } from '../brief/write.ts'
import { type Desk, FRESH } from './desk.ts'
import { DraftEdit } from './draft-edit.ts'
import { checkLaunch, launch, type Launched } from './launch.ts'
import { REFUSE, SAY } from './outcome-text.ts'
import { briefSource, type Pass, type Passes } from './pass.ts'
import { recover } from './recover.ts'

function checkLength(what: Bilingual, text: string, limit: number): void {
  if (text.length > limit) throw new Refusal(REFUSE.tooLong(what, text.length, limit), 'bad-request')
}

export class Manual {
  readonly #desk: Desk
  readonly #passes: Passes

  constructor(desk: Desk, passes: Passes) {
    this.#desk = desk
    this.#passes = passes
  }

  draft(goal: string, caller?: AbortSignal): Promise<Draft> {
    return this.#run(goal, caller, async (pass) => {
      const { desk } = pass
      const { text, summary, warning } = await writeBrief(await briefSource(pass), pass.signal, 'manual', goal)
      desk.draftSummary = summary
      desk.handedOffSinceDraft = false
      return { text, turn: desk.usage.turn, warning: warning ?? null }
    })
  }

  handOff(goal: string, caller: AbortSignal): Promise<Launched> {
    return this.#launch(goal, caller, async (pass) => writeBrief(await briefSource(pass), pass.signal, 'manual', goal))
  }

  async startFrom({ goal, turn, draft, text }: Endpoints['handoff-start'][0]): Promise<Launched> {
    for (const brief of [text, draft]) checkLength({ en: 'brief', zh: '交接说明' }, brief, LIMITS.briefChars)
    if (text.trim() === '') throw new Refusal(REFUSE.blank, 'bad-request')
    const [tokens, limit] = [estimateTokens(text), await this.#desk.briefRoom()]
    if (tokens > limit) throw new Refusal(REFUSE.overWindow(tokens, limit), 'bad-request')
    if (turn !== this.#desk.usage.turn) throw new Refusal(REFUSE.stale)
    if (this.#desk.handedOffSinceDraft) throw new Refusal(REFUSE.overtaken)
    return this.#launch(goal, undefined, async (pass) => {
      const edit = new DraftEdit(draft, text)
      const { facts, redact } = await readFacts(await briefSource(pass), { goal, notes: '', facts: [] })
      const kept = edit.keptFacts(facts)
      // Added last: the room that it takes would move the cuts, and the draft's lines would no longer match.
      const said = [...kept.said, ...(await redactSaid(edit.added(facts), redact))]
      return {
        text: (await redact(text)).toWellFormed(),
        reason: 'manual',
        facts: fitFacts({ ...kept, said }),
        summary: edit.keptText(pass.desk.draftSummary),
      }
    })
  }

  async dismiss(): Promise<void> {
    const desk = this.#desk
    if (!desk.record.offer) throw new Refusal(REFUSE.noOffer)
    await desk.note({ ...desk.rearmed(), ...FRESH })
  }

  async #launch(
    goal: string,
    caller: AbortSignal | undefined,
    write: (pass: Pass) => Promise<Brief>,
  ): Promise<Launched> {
    if (this.#desk.office.config().dryRun) throw new Refusal(REFUSE.dryRun)
    return this.#run(goal, caller, async (pass) => {
      try {
        await checkLaunch(pass.desk)
        return await launch(pass, await write(pass))
      } catch (error) {
        if (!pass.signal.aborted) await pass.desk.conclude('failed', SAY.failed(error))
        throw error
      }
    })
  }

  async #run<T>(goal: string, caller: AbortSignal | undefined, job: (pass: Pass) => Promise<T>): Promise<T> {
    const desk = this.#desk
    checkLength({ en: 'goal', zh: '目标' }, goal, LIMITS.goalChars)
    if (desk.usage.turn === 0) throw new Refusal(REFUSE.empty)
    await recover(desk)
    const agent = desk.office.host.agentOf(desk.session)
    if (!agent) throw new Refusal(desk.session.isSubagent ? REFUSE.childEnded : REFUSE.notLoaded)
    const explained = (pass: Pass): Promise<T> =>
      job(pass).catch((error: unknown) => {
        pass.signal.throwIfAborted()
        throw new Refusal(SAY.failed(error), 'failed')
      })
    return this.#passes.run(desk, agent, explained, caller)
  }
}
