import { useRef, useState } from 'react'
import { useApp } from '../app.ts'
import type { Failure } from '../data/failure.ts'
import { useStore } from '../data/store.ts'

export interface Saver {
  /** The text that is on its way to the server. */
  pending: string | undefined
  /** How the last save ended. It lapses when the config files change again, since it may then be untrue. */
  outcome: { text: string; failure: Failure | undefined } | undefined
  /** Blank text unsets the key. It never rejects. */
  save: (text: string) => Promise<void>
  forget: () => void
}

/** Saves one key. When saves overlap, only the latest one shows. */
export function useSaver(key: string): Saver {
  const { server } = useApp()
  const revision = useStore(server.status).data?.settings.revision
  const [pending, setPending] = useState<string>()
  const [ended, setEnded] = useState<Saver['outcome'] & { revision: string | undefined }>()
  const latest = useRef(0)

  async function save(text: string): Promise<void> {
    const ticket = ++latest.current
    setPending(text)
    const answer = await server.saveSetting({ key, text })
    if (ticket !== latest.current) return
    setPending(undefined)
    setEnded({ text, failure: answer.ok ? undefined : answer, revision: server.status.get().data?.settings.revision })
  }

  // No change to the files can make sense of text that could not be read.
  const holds = ended?.revision === revision || ended?.failure?.code === 'bad-request'
  return {
    pending,
    outcome: pending === undefined && holds ? ended : undefined,
    save,
    forget: () => setEnded(undefined),
  }
}
