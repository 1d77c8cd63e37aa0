/** How one main session's agent has taken our notices and nudges. Until `isFollowed` is set, it judges no turn. */
import type { PacerEvent } from '../shared/log/events.ts'
import { waitsForPerson } from '../shared/log/tools.ts'
import { isBookkeeping, Progress } from '../shared/run/progress.ts'
import { readSummary } from '../shared/wire/notices.ts'

/** A turn with no more calls than this has done next to nothing, unless it completes a todo. */
const FEW_CALLS = 2

export class SessionLog {
  isFollowed = false
  readonly progress = new Progress()
  /** How many times the model has been told of a withdrawal. */
  withdrawalNotices = 0
  /** How many nudges in a row were answered with no call. */
  idleNudges = 0
  /** The same for a few calls that completed no todo, while nothing ran in the background. A call that differs each time, such as `date`, passes for progress. */
  slightNudges = 0
  /** How many turns in a row made no progress. Unlike `Progress`, it counts those that waited for a job. */
  quietTurns = 0
  /** The model was told of a job from before the handoff, and not yet of its end. */
  knowsEarlierJob = false
  /** The person closed a question in the latest turn, which they do to type an answer. */
  wasDismissed = false
  /** The tools of the last step's calls that began and did not succeed. A shutdown fails a call as an error does. */
  cutOffCalls: string[] = []

  #openTodos = 0
  #turn = { isNudged: false, calls: 0, progressBefore: 0, openBefore: 0 }

  apply(event: PacerEvent): void {
    if (event.kind === 'todos') this.#openTodos = event.open
    else if (event.kind === 'notice') this.#readNotice(event.summary)
    if (this.isFollowed) this.#judge(event)
  }

  #readNotice(summary: string): void {
    const kind = readSummary(summary)?.kind
    if (kind === 'awayApproval' || kind === 'awayQuestion' || kind === 'awayPlan') this.withdrawalNotices++
    if (kind === 'awayEarlierJob' || kind === 'awayEarlierJobEnded' || kind === 'awayRestart') {
      this.knowsEarlierJob = kind === 'awayEarlierJob'
      this.progress.noteBackground('earlier', this.knowsEarlierJob)
    }
    this.#turn.isNudged ||= kind === 'awayTodos' || kind === 'awayCheck'
  }

  #judge(event: PacerEvent): void {
    const turn = this.#turn
    this.progress.apply(event)
    switch (event.kind) {
      case 'turn-start':
        this.#turn = {
          isNudged: false,
          calls: 0,
          progressBefore: this.progress.turnsWithProgress,
          openBefore: this.#openTodos,
        }
        this.wasDismissed = false
        return
      case 'step-start':
        this.cutOffCalls = []
        return
      case 'input':
        if (event.fromPerson) this.wasDismissed = turn.isNudged = false
        return
      case 'call':
        if (!isBookkeeping(event.name)) turn.calls++
        return
      // Writing the list again, as a nudge asks, is no work.
      case 'todos':
        turn.calls--
        return
      case 'result':
        if (!event.call) return
        this.wasDismissed ||= waitsForPerson(event.call.name) && event.ending() === 'dismissed'
        if (event.failed && event.ending() !== 'not-started') this.cutOffCalls.push(event.call.name)
        return
      case 'turn-end': {
        const isAnswer = turn.isNudged && event.reason === 'completed'
        const isSlight = turn.calls <= FEW_CALLS && this.#openTodos >= turn.openBefore
        this.idleNudges = isAnswer && turn.calls <= 0 ? this.idleNudges + 1 : 0
        this.slightNudges = isAnswer && isSlight && !this.progress.hasBackgroundWork ? this.slightNudges + 1 : 0
        this.quietTurns = this.progress.turnsWithProgress > turn.progressBefore ? 0 : this.quietTurns + 1
        this.cutOffCalls.push(...(event.unended ?? []).map(({ name }) => name))
        return
      }
      default:
    }
  }
}
