import { useState } from 'react'
import type { Overview } from '../../src/shared/wire.ts'
import { ask } from '../data/server.ts'
import { t } from '../text/index.ts'
import { Button } from '../ui/Button.tsx'
import { toast } from '../ui/toast.ts'

function save(name: string, text: string): void {
  const link = document.createElement('a')
  link.href = URL.createObjectURL(new Blob([text], { type: 'application/json' }))
  link.download = name
  link.click()
  URL.revokeObjectURL(link.href)
}

function Download({ sessionId, what, label }: { sessionId: string; what: 'trace' | 'archive'; label: string }) {
  const [isBusy, setBusy] = useState(false)
  async function download() {
    if (isBusy) return
    setBusy(true)
    const answer = await ask(what, { sessionId })
    setBusy(false)
    if (!answer.ok) toast(answer.text)
    else if (what === 'trace') save(`time-trace-${sessionId}.json`, JSON.stringify(answer.value))
    else save(`time-introspect-${sessionId}.json`, JSON.stringify(answer.value, null, 2))
  }
  return (
    <Button title={t(`download.${what}.hint`)} icon={isBusy ? 'spinner' : 'download'} onClick={download}>
      {label}
    </Button>
  )
}

export function Downloads({ sessionId, overview: { turns, bars } }: { sessionId: string; overview: Overview }) {
  const archive = turns > bars.length ? t('download.partial', { n: bars.length }) : t('download.archive')
  return (
    <div className="pacer-inline">
      <Download sessionId={sessionId} what="trace" label={t('download.trace')} />
      <Download sessionId={sessionId} what="archive" label={archive} />
    </div>
  )
}
