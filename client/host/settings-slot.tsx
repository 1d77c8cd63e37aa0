/** Where the settings card sits in dsh. */
import type { ComponentType } from 'react'
import { BUNDLE_NAME, ROW_ID } from '../../src/shared/wire.ts'
import type { Translate } from '../app.ts'
import { contained, type Context } from './context.ts'
import { configForm, type Form, scopeForm } from './form.ts'
import type { createSlots } from './slots.tsx'

export interface SettingsProps {
  form: Form
  /** `card`: an item of dsh's list. `page`: dsh draws the frame and title. `summary`: one line. */
  view: 'card' | 'page' | 'summary'
}

/** Each generation has one of the two services, and the other request waits for ever. */
export function fillSettings(
  ctx: Context,
  { fill, Provide }: ReturnType<typeof createSlots>,
  View: ComponentType<SettingsProps>,
): void {
  const show = (name: string, key: string, form: Form) =>
    fill({ name, key }, ({ t, view }: { t: Translate; view?: 'page' | 'summary' }) => (
      <Provide t={t}>
        <View form={form} view={view ?? 'card'} />
      </Provide>
    ))
  ctx.inject(['settingsScope'], (inner) => {
    contained('settings', () => inner.effect(() => show('settings.plugin.item', ROW_ID, scopeForm(inner))))
  })
  ctx.inject(['configForms'], (inner) => {
    const key = `${BUNDLE_NAME}#${ROW_ID}`
    contained('settings', () => inner.effect(() => show('plugins.row.config', key, configForm(inner))))
  })
}
