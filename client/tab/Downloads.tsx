import { useState } from 'react'
import type { Overview } from '../../src/shared/wire.ts'
import { useApp } from '../data/app.ts'
import type { Failure } from '../data/server.ts'
import { useStore } from '../data/store.ts'
import { t } from '../text/index.ts'
import { Button } from '../ui/Button.tsx'
import { failureText } from '../ui/words.ts'
import { Notice } from '../ui/Notice.tsx'

type Download = 'trace' | 'archive'

function save(name: string, text: string): void {
  const link = document.createElement('a')
  link.href = URL.createObjectURL(new Blob([text], { type: 'application/json' }))
  link.download = name
  link.click()
  URL.revokeObjectURL(link.href)
}

export function Downloads({ sessionId, overview: { turns, bars } }: { sessionId: string; overview: Overview }) {
  const { server } = useApp()
  const [failure, setFailure] = useState<Failure & { revision: string }>()
  const [busy, setBusy] = useState<Download>()
  // A new connection or a new turn shows that dsh answers again, so an earlier failure is no longer shown.
  const revision = `${useStore(server.epoch)} ${turns}`

  async function download(what: Download) {
    if (busy === what) return
    setFailure(undefined)
    setBusy(what)
    const answer = await server.ask(what, { sessionId })
    setBusy(undefined)
    if (!answer.ok) setFailure({ ...answer, revision })
    else if (what === 'trace') save(`time-trace-${sessionId}.json`, JSON.stringify(answer.value))
    else save(`time-introspect-${sessionId}.json`, JSON.stringify(answer.value, null, 2))
  }

  const button = (what: Download, label: string) => (
    <Button
      size="sm"
      title={t(`download.${what}.hint`)}
      icon={busy === what ? 'spinner' : 'download'}
      onClick={() => download(what)}
    >
      {label}
    </Button>
  )

  return (
    <>
      <div className="pacer-row pacer-downloads">
        {button('trace', t('download.trace'))}
        {button('archive', turns > bars.length ? t('download.partial', { n: bars.length }) : t('download.archive'))}
      </div>
      {failure?.revision === revision && (
        <Notice tone="error" action={{ label: t('close'), variant: 'ghost', onClick: () => setFailure(undefined) }}>
          {failureText(failure)}
        </Notice>
      )}
    </>
  )
}
