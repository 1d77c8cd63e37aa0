import type { ReactNode } from 'react'
import { invalidate, type Loaded } from '../data/server.ts'
import { t } from '../text/index.ts'
import { Button, type ButtonProps } from './Button.tsx'
import { Icon, type IconName } from './Icon.tsx'

interface Props {
  tone?: 'info' | 'warn' | 'error' | 'plain'
  icon?: IconName
  action?: (ButtonProps & { label: string }) | undefined
  children: ReactNode
}

export function Notice({ tone = 'info', icon = tone === 'info' ? 'info' : 'alert', action, children }: Props) {
  const { label, ...button } = action ?? {}
  return (
    <div className="pacer-row pacer-notice" data-tone={tone} role={tone === 'error' ? 'alert' : 'status'}>
      <Icon name={icon} />
      <span>{children}</span>
      {label && (
        <Button variant="outline" {...button}>
          {label}
        </Button>
      )}
    </div>
  )
}

export function Loading({ text = t('loading') }: { text?: string }) {
  return (
    <p className="pacer-row pacer-muted pacer-loading">
      <Icon name="spinner" />
      {text}
    </p>
  )
}

/** What a view shows above its data: why the last request failed, or that the first is under way. */
export function LoadState({ data, failure }: Loaded<unknown>) {
  if (!failure) return data ? null : <Loading />
  return (
    <Notice tone="error" action={{ label: t('retry'), onClick: invalidate }}>
      {failure.text}
    </Notice>
  )
}
