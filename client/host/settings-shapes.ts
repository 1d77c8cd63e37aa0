/** The services through which a page follows settings, on rc.8 and on 0.2. */

interface HostForm {
  getSnapshot(): { status: 'loading' | 'ready' | 'unavailable'; writable: boolean }
  subscribe(listener: () => void): () => void
}

export interface SettingsServices {
  settingsScope: { bind(spec: { namespace: string }): HostForm }
  configForms: { get(rowId: string): HostForm }
}
