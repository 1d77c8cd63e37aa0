import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { type Browser, chromium } from 'playwright-core'
import { step } from '../../scripts/bootstrap/run.js'
import { leanChromiumFlags } from './lean.ts'

const NAMES = ['chromium', 'chromium-browser', 'google-chrome']
const INSTALL = 'apt-get update && apt-get install -y --no-install-recommends chromium fonts-noto-cjk'

/** Each window would load Chromium's own toolbar and address popup as web pages, which costs a fifth of a page load. */
const OWN_PAGES = [
  'InitialWebUI',
  'WebUIReloadButton',
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxFullPopup',
  'PreloadTopChromeWebUI',
  'SpareRendererForSitePerProcess',
]

/** Chromium reads only the last `--disable-features`, so ours repeats those of Playwright's that bear on these tests. */
const AS_PLAYWRIGHT = [
  'AimEnabled',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsUpgrades',
  'HttpsFirstBalancedModeAutoEnable',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'Translate',
]

/** No name resolves and no proxy is used, so the browser reaches nothing but a dsh on loopback. */
const FLAGS = [
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--no-proxy-server',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-quic',
  '--disable-sync',
  '--disable-gpu',
  `--disable-features=${[...OWN_PAGES, ...AS_PLAYWRIGHT].join(',')}`,
]

function onPath(env: NodeJS.ProcessEnv, names: string[]): string | undefined {
  const folders = (env.PATH ?? '').split(delimiter).filter(Boolean)
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path))
}

/** `CHROMIUM_PATH`, or else one on PATH, or else Debian's, which root may install. */
export async function findChromium(env = process.env): Promise<string> {
  const chosen = env.CHROMIUM_PATH
  if (chosen && !existsSync(chosen)) throw new Error(`CHROMIUM_PATH is "${chosen}", and there is no such file.`)
  if (!chosen && !onPath(env, NAMES) && process.getuid?.() === 0 && onPath(env, ['apt-get'])) {
    // Test files run in parallel, and a second apt-get would fail on the first one's locks.
    const args = ['/var/lock/dsh-pacer-chromium', 'sh', '-c', `command -v chromium || (${INSTALL})`]
    await step('Installing Chromium', 'flock', args, { env: { ...env, DEBIAN_FRONTEND: 'noninteractive' } })
  }
  const found = chosen || onPath(env, NAMES)
  if (found) return found
  throw new Error(`Chromium is missing. Install it (on Debian, as root: ${INSTALL}), or set CHROMIUM_PATH.`)
}

export async function launchBrowser(): Promise<Browser> {
  return chromium.launch({ executablePath: await findChromium(), args: [...FLAGS, ...leanChromiumFlags()] })
}
