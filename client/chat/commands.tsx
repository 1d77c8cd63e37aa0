import { type ReactNode, useEffect, useLayoutEffect, useRef } from 'react'
import { useQuery } from '../data/use-query.ts'
import { linked } from '../handoff/links.tsx'
import { type CommandProps, isBesideChat } from '../host/chat-slots.tsx'
import type { SessionProps } from '../host/slots.tsx'
import { createStore, useStore } from '../store.ts'
import { Reading } from '../tab/Reading.tsx'
import { t } from '../text/index.ts'
import { Button } from '../ui/Button.tsx'
import { Disclosure } from '../ui/Disclosure.tsx'
import { LaidOut } from './LaidOut.tsx'

/**
 * The latest answer to a command of ours that was typed in this page, by session. It is held until the person closes
 * it or Chat shows it. dsh draws answers only in Chat, which the New Session screen and the other tabs do not have.
 */
const unseen = createStore<Record<string, CommandProps | undefined>>({})

export const noteAnswer = (command: CommandProps): void => unseen.set({ ...unseen.get(), [command.sessionId]: command })

function forget(sessionId: string): void {
  const { [sessionId]: forgotten, ...others } = unseen.get()
  if (forgotten) unseen.set(others)
}

/** The answers of `/handoff` and `/pacer` name sessions by id. Those of this session's chain are shown as titled links. */
function AnswerText({ sessionId, line, text }: { sessionId: string; line: string; text: string }) {
  const namesSessions = /^\/(?:handoff|pacer)\b/.test(line)
  const view = useQuery('handoff', namesSessions ? { sessionId } : undefined, { revision: text }).data
  return <LaidOut text={text} sentence={(words) => linked(view, words)} />
}

function Command({ sessionId, line, answer, aside }: CommandProps & { aside: ReactNode }) {
  const icon = !answer ? 'spinner' : answer.refused ? 'alert' : 'prompt'
  const label = (
    <span className="pacer-clamped">
      <code>{line}</code>
      {!answer && ` · ${t('call.running')}`}
      {answer?.refused && <span className="pacer-bad">{` · ${t('command.refused')}`}</span>}
    </span>
  )
  return (
    <Disclosure icon={icon} label={label} aside={aside} startsOpen={Boolean(answer)}>
      <AnswerText sessionId={sessionId} line={line} text={answer?.text ?? t('call.running')} />
    </Disclosure>
  )
}

export function CommandRow(props: CommandProps) {
  const { sessionId, line, answer } = props
  useEffect(() => forget(sessionId), [sessionId])
  return (
    <div className="pacer pacer-content" data-pacer="command">
      <Command {...props} aside={!answer && line.startsWith('/time ') && <Reading sessionId={sessionId} />} />
    </div>
  )
}

/** Above the composer, for an answer that would otherwise not be seen. */
export function DockedAnswer({ sessionId }: SessionProps) {
  const latest = useStore(unseen)[sessionId]
  const ref = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => {
    if (ref.current && isBesideChat(ref.current)) forget(sessionId)
  }, [latest, sessionId])
  if (!latest) return null
  const close = <Button icon="close" aria-label={t('close')} onClick={() => forget(sessionId)} />
  return (
    <div
      ref={ref}
      className="pacer pacer-content pacer-panel pacer-framed pacer-docked"
      data-pacer="answer"
      role={latest.answer?.refused ? 'alert' : 'status'}
    >
      <Command key={latest.answer?.text} {...latest} aside={close} />
    </div>
  )
}
