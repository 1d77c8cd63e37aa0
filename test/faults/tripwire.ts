/** Rewrites the copy of the bundle in a throwaway profile, so that any function in it can be counted or made to throw. */
import assert from 'node:assert/strict'
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Host } from '../rig/host.ts'

/** A function is named by its source file and its own name, as in `summary/state/store.ts write`. */
export interface Wires {
  /** Functions that throw. A name that ends in a slash stands for a whole folder, and one in a space for a file. */
  armed: string[]
  calls: Record<string, number>
  thrown: number
}

export const INJECTED = 'injected fault'

const SOURCE_FILE = /^\/\/ src\/(\S+)$/
const FUNCTION_HEAD = /^\s*(?:(?:async|function\*?|get|static) )*(#?\w+)\(.*\) \{$/

const prelude = (armed: string[]): string => `
globalThis.wires = ${JSON.stringify({ armed, calls: {}, thrown: 0 } satisfies Wires)};
function tripwire(name) {
  wires.calls[name] = (wires.calls[name] ?? 0) + 1;
  if (!wires.armed.some((armed) => armed === name || (/[/ ]$/.test(armed) && name.startsWith(armed)))) return;
  wires.thrown++;
  throw new Error("${INJECTED} in " + name);
}
`

function rewriteBundle(host: Host, change: (source: string) => string): void {
  const path = join(host.profileDir, 'node_modules', 'dsh-pacer', 'lib', 'index.js')
  const source = readFileSync(path, 'utf8')
  // pnpm hard-links what it installs, so writing over the file would change its other copies.
  rmSync(path)
  writeFileSync(path, change(source))
}

/** `code` is put after the text that `at` finds. */
export interface Harm {
  at: RegExp
  code: string
}

/** Takes effect at the next boot. */
export function harmBundle(host: Host, harms: Harm[]): void {
  function harmed(source: string, { at, code }: Harm): string {
    assert.ok(at.test(source), `the build has no ${at}`)
    return source.replace(at, `$& ${code}`)
  }
  rewriteBundle(host, (source) => harms.reduce(harmed, source))
}

/** Takes effect at the next boot. */
export function layWires(host: Host, armed: string[] = []): void {
  let file = ''
  function wire(line: string): string {
    file = SOURCE_FILE.exec(line)?.[1] ?? file
    const name = FUNCTION_HEAD.exec(line)?.[1]
    // A function that is one expression, or takes its parameters on several lines, is left alone.
    return name && !line.includes('=>') && !line.includes('function(') ? `${line} tripwire("${file} ${name}");` : line
  }
  rewriteBundle(host, (source) => prelude(armed) + source.split('\n').map(wire).join('\n'))
}

/** Arms these functions and no others. Returns the counts since the last call. */
export const arm = (host: Host, armed: string[]): Promise<Wires> => host.api.channel('witness', 'wires', { armed })
