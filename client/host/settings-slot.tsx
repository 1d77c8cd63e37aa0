/** Where the settings card sits in dsh. */
import type { ComponentType } from 'react'
import { BUNDLE_NAME, ROW_ID } from '../../src/shared/wire.ts'
import type { Translate } from '../app.ts'
import { contained, type Context, type Dispose } from './context.ts'
import { configForm, type Form, scopeForm } from './form.ts'
import type { createSlots } from './slots.tsx'

export interface SettingsProps {
  form: Form
  /** `card`: an item of dsh's list. `page`: dsh draws the frame and title. */
  view: 'card' | 'page'
}

/** Each generation has one of the two services, and the other request waits for ever. */
export function fillSettings(
  ctx: Context,
  { fill, Provide }: ReturnType<typeof createSlots>,
  View: ComponentType<SettingsProps>,
): void {
  const show = (name: string, key: string, props: SettingsProps) =>
    fill({ name, key }, ({ t }: { t: Translate }) => (
      <Provide t={t}>
        <View {...props} />
      </Provide>
    ))
  ctx.inject(['settingsScope'], (inner) => {
    contained('settings', () =>
      inner.effect(() => show('settings.plugin.item', ROW_ID, { form: scopeForm(inner), view: 'card' })),
    )
  })
  ctx.inject(['configForms'], (inner) => {
    contained('settings', () =>
      inner.effect(() => show('plugins.bundle.config', BUNDLE_NAME, { form: configForm(inner), view: 'page' })),
    )
  })
}

/** Puts a view above the composer, on the New Session screen too. */
export function fillAboveComposer({ fill, Provide }: ReturnType<typeof createSlots>, View: ComponentType): Dispose {
  return fill({ name: 'conversation.input.dock', id: `${ROW_ID}-config`, order: 19 }, ({ t }: { t: Translate }) => (
    <Provide t={t}>
      <View />
    </Provide>
  ))
}
