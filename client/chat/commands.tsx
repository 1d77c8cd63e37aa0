import { useEffect, useLayoutEffect, useRef } from 'react'
import { createStore, useStore } from '../data/store.ts'
import { useQuery } from '../data/use-query.ts'
import { LinkedText, linksIn } from '../handoff/links.tsx'
import { type Answer, type CommandProps, isBesideChat } from '../host/chat-slots.tsx'
import type { SessionProps } from '../host/slots.tsx'
import { t } from '../text/index.ts'
import { Plain } from '../ui/Button.tsx'
import { ChatRow } from '../ui/Disclosure.tsx'
import { Icon } from '../ui/Icon.tsx'
import { LaidOut } from './LaidOut.tsx'
import { ReadingProgress } from './ReadingProgress.tsx'

/**
 * The latest answer to a command of ours that was typed in this page, by session. It is held until the person closes
 * it or Chat shows it. dsh draws answers only in Chat, which the New Session screen and the other tabs do not have.
 */
const unseen = createStore<Record<string, { name: string; answer: Answer } | undefined>>({})

export function noteAnswer(sessionId: string, name: string, answer: Answer): void {
  unseen.set({ ...unseen.get(), [sessionId]: { name, answer } })
}

function forget(sessionId: string): void {
  const { [sessionId]: forgotten, ...others } = unseen.get()
  if (forgotten) unseen.set(others)
}

function CommandLabel({ line, answer }: Omit<CommandProps, 'sessionId'>) {
  return (
    <>
      <code className="pacer-command-line">{line}</code>
      {!answer && ` · ${t('call.running')}`}
      {answer?.refused && <span className="pacer-bad">{` · ${t('command.refused')}`}</span>}
    </>
  )
}

/** The answers of `/handoff` and `/pacer` name sessions by id. Those of this session's chain are shown as titled links. */
function AnswerText({ sessionId, line, text }: { sessionId: string; line: string; text: string }) {
  const namesSessions = /^\/(?:handoff|pacer)\b/.test(line)
  const links = linksIn(useQuery('handoff', namesSessions ? { sessionId } : undefined, { revision: text }).data)
  return <LaidOut text={text} sentence={(words) => <LinkedText sessionId={sessionId} links={links} text={words} />} />
}

const iconOf = (answer: Answer | undefined) => (!answer ? 'spinner' : answer.refused ? 'alert' : 'prompt')

export function CommandRow({ sessionId, line, answer }: CommandProps) {
  useEffect(() => forget(sessionId), [sessionId])
  return (
    <ChatRow
      name="command"
      icon={iconOf(answer)}
      label={<CommandLabel line={line} answer={answer} />}
      aside={!answer && line.startsWith('/time ') && <ReadingProgress sessionId={sessionId} />}
      startsOpen={Boolean(answer)}
    >
      <AnswerText sessionId={sessionId} line={line} text={answer?.text ?? t('call.running')} />
    </ChatRow>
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
  const { name, answer } = latest
  return (
    <div
      ref={ref}
      className="pacer pacer-content pacer-panel pacer-docked pacer-answer"
      data-pacer="answer"
      role={answer.refused ? 'alert' : 'status'}
    >
      <div className="pacer-row pacer-muted">
        <Icon name={iconOf(answer)} />
        <span className="pacer-grow">
          <CommandLabel line={`/${name}`} answer={answer} />
        </span>
        <Plain className="pacer-round pacer-icon-button" aria-label={t('close')} onClick={() => forget(sessionId)}>
          <Icon name="close" />
        </Plain>
      </div>
      <div className="pacer-answer-text" tabIndex={0}>
        <AnswerText sessionId={sessionId} line={`/${name}`} text={answer.text} />
      </div>
    </div>
  )
}
