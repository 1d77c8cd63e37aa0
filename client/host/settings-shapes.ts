/** The services through which a page reads and saves settings, on rc.8 and on 0.2. */

export interface FormSnapshot {
  status: 'loading' | 'ready' | 'unavailable'
  /** The overridden keys, nested like the config. */
  user: Record<string, Record<string, unknown> | undefined> | undefined
  writable: boolean
}

export interface HostForm {
  getSnapshot(): FormSnapshot
  subscribe(listener: () => void): () => void
}

interface SettingsScope extends HostForm {
  set(field: string, value: unknown): Promise<void>
  unset(field: string): Promise<void>
}

interface ConfigForm extends HostForm {
  mutate(ops: { op: 'set' | 'unset'; path: string[]; value?: unknown }[]): Promise<boolean>
}

export interface SettingsServices {
  settingsScope: { bind(spec: { namespace: string }): SettingsScope }
  configForms: { get(rowId: string): ConfigForm }
}
