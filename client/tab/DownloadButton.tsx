import { useState } from 'react'
import { useApp } from '../app.ts'
import type { Failure } from '../data/failure.ts'
import { Button } from '../host/primitives.ts'
import { pick } from '../ui/format.ts'
import { Icon } from '../ui/Icon.tsx'

export function DownloadButton({ sessionId }: { sessionId: string }) {
  const { t, server } = useApp()
  const [failure, setFailure] = useState<Failure>()

  async function download() {
    const answer = await server.ask('archive', { sessionId })
    setFailure(answer.ok ? undefined : answer)
    if (!answer.ok) return
    const link = document.createElement('a')
    link.href = URL.createObjectURL(new Blob([JSON.stringify(answer.value, null, 2)], { type: 'application/json' }))
    link.download = `time-introspect-${sessionId}.json`
    link.click()
    URL.revokeObjectURL(link.href)
  }

  return (
    <>
      {failure && (
        <span className="pacer-bad" role="alert">
          {pick(t, failure.message)}
        </span>
      )}
      <Button variant="outline" size="sm" icon={<Icon name="download" />} onClick={download}>
        {t('download')}
      </Button>
    </>
  )
}
