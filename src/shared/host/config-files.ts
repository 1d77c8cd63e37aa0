/** Reads the files that hold our config. dsh tells a plugin little or nothing of an edit that it could not use. */
import { createHash } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Document, Node } from 'yaml'
import { asObject, asText, isObject } from '../json.ts'
import type { ConfigFiles, FileFlaw, PatchFile } from '../ports/settings.ts'
import { causeOf } from '../text.ts'
import { ROW_ID } from '../wire.ts'
import { optional } from './dsh/services.ts'
import type { DshContext } from './dsh/shapes.ts'

export const PATCH_FILE = 'cordis.patch.yml'

/** dsh's `!!js`, which marks a value as code. */
export const CODE_TAG = 'tag:yaml.org,2002:js'

export type Yaml = typeof import('yaml')

interface Source {
  path: string
  /** Undefined when there is no such file. */
  text: string | undefined
  flaw?: FileFlaw
}

async function readSource(path: string): Promise<Source> {
  try {
    return { path, text: new TextDecoder().decode(await readFile(path)) }
  } catch (error) {
    if (asObject(error).code === 'ENOENT') return { path, text: undefined }
    return { path, text: undefined, flaw: { kind: 'closed', cause: causeOf(error) } }
  }
}

/** A file that is not there reads as an empty list. */
function parse(yaml: Yaml, { text, flaw }: Source): { document: Document; value?: unknown; flaw?: FileFlaw } {
  const lineCounter = new yaml.LineCounter()
  const customTags = [{ tag: CODE_TAG, resolve: () => '' }]
  const document = yaml.parseDocument(text ?? '[]', { lineCounter, customTags, prettyErrors: false, logLevel: 'error' })
  if (flaw) return { document, flaw }
  const [error] = document.errors
  if (error) {
    const { line } = lineCounter.linePos(error.pos[0])
    // The parser blames what follows a tab, which a person cannot see in the first place.
    const hasTab = /^ *\t/.test(text?.split('\n')[line - 1] ?? '')
    const [cause = ''] = hasTab ? ['Tabs cannot indent a line'] : error.message.split(': ')
    return { document, flaw: { kind: 'syntax', line, cause } }
  }
  try {
    return { document, value: document.toJS() }
  } catch (unresolved) {
    return { document, flaw: { kind: 'syntax', line: undefined, cause: causeOf(unresolved) } }
  }
}

function readPatch(yaml: Yaml, source: Source): PatchFile {
  const { path } = source
  const { document, value, flaw } = parse(yaml, source)
  if (flaw || !Array.isArray(value) || !value.every(isObject)) {
    return { path, flaw: flaw ?? { kind: 'not-rows' }, rows: [] }
  }
  const rows = value.map((row, index) => {
    const nodes: Node[] = []
    yaml.visit((document.getIn([index, 'config'], true) as Node | undefined) ?? null, {
      Node: (_key, node) => void nodes.push(node),
    })
    return {
      id: asText(row.id),
      keys: Object.keys(row),
      config: row.config,
      hasCode: nodes.some(({ tag }) => tag === CODE_TAG),
    }
  })
  return { path, flaw: undefined, rows }
}

const setsOurConfig = ({ id, config }: { id?: string; config?: unknown }): boolean =>
  id === ROW_ID && config !== undefined

export async function readConfigFiles(ctx: DshContext): Promise<ConfigFiles> {
  const profile = optional(ctx, 'profileContext')
  if (!profile) return { revision: '', patches: [], isSetByCommandLine: false }
  // dsh 0.2.3 names the files that were given with `--patch`, where earlier releases give their rows.
  const { patchPath, home, overlays = [], overlayPaths = [] } = profile
  // The parser is loaded here so that a boot does not pay for it.
  const [yaml, ...sources] = await Promise.all([
    import('yaml'),
    ...[patchPath, join(home, PATCH_FILE), ...overlayPaths].map(readSource),
  ])
  const [own, shared, ...given] = sources.map((source) => readPatch(yaml, source))
  return {
    revision: createHash('sha256').update(JSON.stringify(sources)).digest('base64url'),
    patches: own && shared ? [own, shared] : [],
    isSetByCommandLine: [...overlays, ...given.flatMap(({ rows }) => rows)].some(setsOurConfig),
  }
}
