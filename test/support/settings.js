import { readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { parse, stringify } from 'yaml'
import { BUNDLE_NAME, SAVE_SETTING } from '../../src/shared/wire.ts'

const isRc8 = (host) => host.dsh.generation === 'rc.8'
const settingsFile = (host) => join(host.home, 'settings.yaml')
const readYaml = (path) => parse(readFileSync(path, 'utf8'))

/** What the place where the card saves now holds for the bundle. */
export function stored(host) {
  if (isRc8(host)) return readYaml(settingsFile(host)).pacer ?? {}
  return readYaml(host.patchFile).findLast(({ id }) => id === 'pacer')?.config ?? {}
}

/** Sends what the card sends, and gives the reply. */
export function save(host, key, text) {
  return host.api.channel(isRc8(host) ? `${BUNDLE_NAME}-${SAVE_SETTING}` : BUNDLE_NAME, SAVE_SETTING, { key, text })
}

/** Edits rc.8's settings file by hand. */
export async function writeSettingsFile(host, pacer) {
  // dsh's watcher drops a change that comes right after the last.
  await sleep(200)
  const draft = join(host.root, 'next.settings.yaml')
  writeFileSync(draft, stringify({ ...readYaml(settingsFile(host)), pacer }))
  renameSync(draft, settingsFile(host))
}

/** Waits for a status that passes the check. The bundle does not answer while dsh reloads it. */
export function statusWhen(host, check, what = String(check)) {
  const passing = (status) => check(status) && status
  return host.until(() => host.ask('status', {}).then(passing, () => false), what)
}

export const valueOf = (status, key) => status.settings.settings.find((setting) => setting.key === key).value

let patches = 0

/** Writes a patch whose `config` holds this YAML, and waits until it is in force. Gives the text, and the time that marks it. */
export async function applyPatch(host, yaml = '') {
  const marker = 7000 + ++patches
  const text = `- id: pacer\n  config:\n${`locale: en-US\nintrospect:\n  minOverrunMs: ${marker}\n${yaml}`.replaceAll(/^(?=.)/gm, '    ')}\n`
  host.setPatch(text)
  await statusWhen(host, ({ introspect }) => introspect.minOverrunMs === marker, 'the new patch')
  return { text, minOverrunMs: marker }
}
