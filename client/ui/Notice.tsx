import type { ReactNode } from 'react'
import { useApp } from '../data/app.ts'
import type { Loaded } from '../data/server.ts'
import { t } from '../text/index.ts'
import { Button, type ButtonProps } from './Button.tsx'
import { failureText } from './words.ts'
import { Icon } from './Icon.tsx'

interface Props {
  tone?: 'info' | 'warn' | 'error'
  action?: (ButtonProps & { label: string }) | undefined
  children: ReactNode
}

export function Notice({ tone = 'info', action, children }: Props) {
  const { label, ...button } = action ?? {}
  return (
    <div className="pacer-row pacer-notice" data-tone={tone} role={tone === 'error' ? 'alert' : 'status'}>
      <Icon name={tone === 'info' ? 'info' : 'alert'} />
      <span className="pacer-grow">{children}</span>
      {label && (
        <Button variant="outline" size="sm" {...button}>
          {label}
        </Button>
      )}
    </div>
  )
}

/** What a view shows above its data: why the last request failed, or that the first is under way. */
export function LoadState({ data, failure }: Loaded<unknown>) {
  const { server } = useApp()
  if (failure) {
    return (
      <Notice tone="error" action={{ label: t('retry'), onClick: server.invalidate }}>
        {failureText(failure)}
      </Notice>
    )
  }
  if (data) return null
  return (
    <p className="pacer-loading pacer-muted">
      <Icon name="spinner" />
      {t('loading')}
    </p>
  )
}
