/** Which dsh this is. It is only told to the person: what the seam does depends on probes alone. */
import { readFile } from 'node:fs/promises'
import { asText, parseObject } from '../json.ts'
import type { Release } from '../ports/host.ts'
import { required } from './dsh/services.ts'
import type { DshContext } from './dsh/shapes.ts'

/** The newest dsh that the tests have run on. */
const NEWEST_TESTED = '0.2.1-rc.2'

/** Undefined if dsh does not say. Its install anchor is the path of its own manifest. */
export async function readRelease(ctx: DshContext): Promise<Release | undefined> {
  try {
    const version = asText(parseObject(await readFile(required(ctx, 'profileContext').installAnchor, 'utf8')).version)
    // Only `/pacer` needs it, so the boot does not wait for it.
    const { compareVersions } = await import('compare-versions')
    return { version, newestTested: NEWEST_TESTED, isNewer: compareVersions(version, NEWEST_TESTED) > 0 }
  } catch {
    return undefined
  }
}
