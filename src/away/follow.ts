/** Keeps a run's record up with what its sessions log. */
import type { EventOf, PacerEvent } from '../shared/log/events.ts'
import type { Session } from '../shared/ports/session.ts'
import { keepStart } from '../shared/text.ts'
import { type AwayContext, withoutSecrets } from './context.ts'
import { endRun } from './endings.ts'
import type { AwayRun } from './runs.ts'
import { CHOICE_MARK } from './text/notice.ts'

async function noteChoices(
  context: AwayContext,
  session: Session,
  run: AwayRun,
  list: EventOf<'todos'>,
): Promise<void> {
  for (const { content } of list.todos()) {
    if (!content.startsWith(CHOICE_MARK)) continue
    const text = keepStart(await withoutSecrets(context, session, content.slice(CHOICE_MARK.length).trim()), 2000)
    const isKnown = run.record.timeline.some((entry) => entry.kind === 'choice' && entry.text === text)
    if (!isKnown) void run.note(session.id, { kind: 'choice', text })
  }
}

/** Call it with each live event of a session that is followed. dsh is still writing the event, so agents are left for later. */
export function followEvent(context: AwayContext, session: Session, event: PacerEvent, madeProgress: boolean): void {
  const { host, runs } = context
  const isFromPerson = event.kind === 'input' && event.fromPerson
  const matters = isFromPerson || madeProgress || ['turn-start', 'goal-round', 'goal', 'todos'].includes(event.kind)
  const run = matters ? runs.ledBy(session) : undefined
  if (!run) return
  const later = (act: () => unknown): void => void runs.work.add(Promise.resolve().then(act))
  const { hasBegun, stop, resumes, isUnanswered, timeline } = run.record

  if (event.kind === 'turn-start') {
    run.isResuming = false
    if (!run.isDriven && run.isOutOfTime) later(() => endRun(context, run, session, 'clock'))
    else if (!hasBegun) void run.change({ hasBegun: true })
    // The person has made the handoff that waited for them.
    else if (stop?.cause === 'handoff' && timeline.findLast(({ kind }) => kind === 'stop')?.sessionId !== session.id)
      void run.change({ stop: undefined })
  }
  // Another plugin can start a turn too, and that must not undo a stop. A stop leaves the goal for the person to resume.
  if (isFromPerson ? stop || isUnanswered || resumes > 0 : event.kind === 'goal-round' && stop)
    void run.change({ stop: undefined, isUnanswered: false, resumes: 0 })
  if (isFromPerson && run.isOutOfTime) later(() => run.record.ended ?? endRun(context, run, session, 'clock'))
  if (madeProgress && resumes > 0) void run.change({ resumes: 0 })
  if (event.kind === 'todos') void runs.work.add(noteChoices(context, session, run, event))
  // No turn follows a goal that is paused or cleared between its rounds.
  if (event.kind === 'goal' && event.goal?.phase !== 'active' && run.isDriven && host.run.turnsOf(session).latest.end) {
    const agent = host.agentOf(session)
    later(() => agent && run.isDriven && host.run.idle.decide(agent, 'work-ended'))
  }
}
