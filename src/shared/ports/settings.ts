/** Where settings are kept, and how the settings card changes them. */
import type { JsonObject } from '../json.ts'

/** Why dsh cannot read a file. `cause` never quotes the file, which can hold keys. */
export type FileFlaw =
  | { kind: 'syntax'; line: number | undefined; cause: string }
  | { kind: 'not-rows' }
  | { kind: 'closed'; cause: string }

export interface PatchRow {
  id: string
  /** Every key of the row, `id` and `config` included. */
  keys: string[]
  config: unknown
  /** Part of the config is code that dsh evaluates. Those values read as blank. */
  hasCode: boolean
  /** The config has comments in it. */
  hasComments: boolean
}

export interface PatchFile {
  path: string
  flaw: FileFlaw | undefined
  rows: PatchRow[]
}

/** The file in which dsh 0.1.0-rc.8 keeps what the card saves. */
export interface SettingsFile {
  path: string
  flaw: FileFlaw | undefined
  /** Our part of it. */
  section: unknown
  /** A newer dsh has tried to move the file's settings into the patch, and no longer reads it. */
  isRetired: boolean
}

/** The files as they are on disk now, whatever dsh has made of them. */
export interface ConfigFiles {
  /** Changes when any of the files does. */
  revision: string
  /** The profile's own patch, then the one that all profiles share. A later row's config replaces an earlier one's. */
  patches: [profile: PatchFile, home: PatchFile] | []
  settings: SettingsFile | undefined
  /** A patch named on dsh's command line sets our config, and so replaces all of the above. */
  isSetByCommandLine: boolean
}

export interface SettingsStore {
  /** Our config as the patches write it, before defaults. */
  written(): unknown
  /** What the card has saved, where dsh keeps that apart from the patch. Undefined where the card edits the patch. */
  savedApart(): JsonObject | undefined
  readFiles(): Promise<ConfigFiles>
  /** Resolves once the change is stored and in force. Rejects with dsh's reason, and then nothing has changed. */
  save(change: (saved: unknown) => JsonObject): Promise<void>
}
