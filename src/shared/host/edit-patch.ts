/** Changes one key of our row in a patch file. It splices the text, because a printed document is laid out anew. */
import { isDeepStrictEqual } from 'node:util'
import type { Document, Pair, ParsedNode, YAMLMap, YAMLSeq } from 'yaml'
import { valueAt, withValue } from '../config/tree.ts'
import { asList, asObject, isObject, type JsonObject } from '../json.ts'
import { ROW_ID } from '../wire.ts'
import { CODE_TAG, type Yaml } from './config-files.ts'

type Entry = Pair<ParsedNode, ParsedNode | null>

/** The file is handled as one character for each byte, so that a comment in any encoding comes back as it was. */
const BYTES = 'latin1'
const BYTE_ORDER_MARK = Buffer.from('\uFEFF').toString(BYTES)

const isEmpty = (node: ParsedNode | null): boolean => !node || node.range[0] === node.range[1]

/** One state of the file's text. Each change gives the next text. */
class PatchText {
  readonly #yaml: Yaml
  readonly #text: string
  readonly document: Document.Parsed
  /** The index of the row whose config counts, or -1. */
  readonly row: number

  constructor(yaml: Yaml, text: string) {
    this.#yaml = yaml
    this.#text = text
    this.document = yaml.parseDocument(text, { customTags: [{ tag: CODE_TAG, resolve: String }], logLevel: 'silent' })
    if (this.document.errors.length > 0 || !yaml.isSeq(this.document.contents)) throw new Error('it is not a YAML list')
    const rows = asList(this.document.toJS()).map(asObject)
    const isOurs = (row: JsonObject): boolean => row.id === ROW_ID && !('insert' in row)
    const configured = rows.findLastIndex((row) => isOurs(row) && 'config' in row)
    this.row = configured < 0 ? rows.findLastIndex(isOurs) : configured
  }

  #splice(from: number, to: number, added = ''): string {
    return this.#text.slice(0, from) + Buffer.from(added).toString(BYTES) + this.#text.slice(to)
  }

  #lineStart = (at: number): number => this.#text.slice(0, at).lastIndexOf('\n') + 1
  #lineEnd = (at: number): number => at + this.#text.slice(at).search(/\r?\n|$/)
  #column = (at: number): number => at - this.#lineStart(at)
  #afterColon = ({ key }: Entry): number => key.range[1] + this.#text.slice(key.range[1]).search(/(?<=:)|$/)

  /** Where the last character of a value ends, before any comment or line end. */
  #endOf(node: ParsedNode | Entry): number {
    const yaml = this.#yaml
    if (yaml.isPair(node)) return node.value && !isEmpty(node.value) ? this.#endOf(node.value) : this.#afterColon(node)
    const last = yaml.isCollection(node) && !node.flow ? node.items.at(-1) : undefined
    return last ? this.#endOf(last) : this.#text.slice(0, node.range[1]).replace(/[ \t\r\n]+$/, '').length
  }

  #print = (value: unknown, isFlow: boolean): string =>
    this.#yaml
      .stringify(value, {
        collectionStyle: isFlow ? 'flow' : 'block',
        lineWidth: 0,
        doubleQuotedAsJSON: true,
        blockQuote: false,
      })
      .trimEnd()

  /** Lines in block style, each after a line end of the file's own kind. */
  #lines(value: unknown, column: number): string {
    const lineEnd = this.#text.includes('\r\n') ? '\r\n' : '\n'
    return this.#print(value, false).replaceAll(/^|\n/g, lineEnd + ' '.repeat(column))
  }

  /** `added` is a list of one item for a list, and an object of one key for a map. */
  #append(parent: YAMLMap.Parsed | YAMLSeq.Parsed, added: unknown): string {
    const last = parent.items.at(-1)
    const end = last ? this.#endOf(last) : parent.range[0] + 1
    if (parent.flow) return this.#splice(end, end, (last ? ', ' : '') + this.#print(added, true).slice(2, -2))
    return this.#splice(this.#lineEnd(end), this.#lineEnd(end), this.#lines(added, this.#column(parent.range[0])))
  }

  #find(path: string[]): { parent: YAMLMap.Parsed; entry: Entry | undefined } {
    const parent = this.document.getIn([this.row, ...path.slice(0, -1)], true) as YAMLMap.Parsed
    const entries = this.#yaml.isMap(parent) ? parent.items : []
    return { parent, entry: entries.find(({ key }) => key.toJSON() === path.at(-1)) }
  }

  addRow(row: JsonObject): string {
    const list = this.document.contents as YAMLSeq.Parsed
    const [start, end] = list.range
    // Only brackets that hold nothing, not even a comment, can give way to block style.
    if (!/^\[\s*\]$/.test(this.#text.slice(start, end))) return this.#append(list, [row])
    return this.#splice(start, end, this.#lines([row], this.#column(start)).trimStart())
  }

  /** `path` starts inside the row. Its first `depth - 1` names are known to be sections. */
  set(path: string[], value: unknown, depth = 1): string {
    const { parent, entry } = this.#find(path.slice(0, depth))
    if (!entry) return this.#append(parent, withValue({}, path.slice(depth - 1).join('.'), value))
    const old = entry.value
    const deeper = path.slice(depth).join('.')
    if (deeper && this.#yaml.isMap(old)) return this.set(path, value, depth + 1)

    const [colon, end] = [this.#afterColon(entry), this.#endOf(entry)]
    if (deeper && isEmpty(old) && !parent.flow) {
      const lines = this.#lines(withValue({}, deeper, value), this.#column(entry.key.range[0]) + 2)
      return this.#splice(this.#lineEnd(end), this.#lineEnd(end), lines)
    }
    if (deeper && (this.#yaml.isAlias(old) || old?.tag))
      throw new Error(`${path[depth - 1]} is an alias or code, so edit it by hand`)
    // `approval: false` is short for `approval: { enabled: false }`.
    const enabled: unknown = old?.toJSON() ?? ''
    const printed = this.#print(deeper ? withValue(enabled === '' ? {} : { enabled }, deeper, value) : value, true)
    return old && !isEmpty(old) && !old.tag
      ? this.#splice(old.range[0], end, printed)
      : this.#splice(colon, end, ` ${printed}`)
  }

  /** A comment beside the key stays. */
  remove(path: string[]): string {
    const { parent, entry } = this.#find(path)
    if (!entry) return this.#text
    const start = entry.key.range[0]
    const end = this.#endOf(entry)
    const [before, after] = [this.#text.slice(0, start), this.#text.slice(end)]
    if (parent.flow) {
      const comma = /^\s*, */
      return comma.test(after) ? before + after.replace(comma, '') : before.replace(/, *$/, '') + after
    }
    const comments = this.#text.slice(start, end).match(/(?<=[ \n])#.*/g) ?? []
    const kept = [...comments, this.#text.slice(end, this.#lineEnd(end)).replace(/^[ \t]+/, '')].filter(Boolean)
    const lineBefore = this.#text.slice(0, this.#lineStart(start)).replace(/\r?\n$/, '')
    return (
      lineBefore +
      kept.map((comment) => before.slice(lineBefore.length) + comment).join('') +
      this.#text.slice(this.#lineEnd(end))
    )
  }
}

/** Every value that is written, by its path. */
function leavesOf(node: unknown, path = ''): [string, unknown][] {
  if (typeof node !== 'object') return [[path, node]]
  return Object.entries(node ?? {}).flatMap(([name, child]) => leavesOf(child, `${path}${name}.`))
}

function edit(yaml: Yaml, text: string, path: string[], value: unknown): string {
  const patch = new PatchText(yaml, text)
  if (value !== undefined) {
    return patch.row < 0 ? patch.addRow(withValue({ id: ROW_ID }, path.join('.'), value)) : patch.set(path, value)
  }
  const removed = patch.remove(path)
  // A section that this leaves empty goes too. `config` stays, or an earlier row's would take its place.
  const parent = path.slice(0, -1)
  const left = valueAt(new PatchText(yaml, removed).document.toJS()[patch.row], parent.join('.')) ?? {}
  const isEmptied = removed !== text && parent.length > 1 && isObject(left) && Object.keys(left).length === 0
  return isEmptied ? edit(yaml, removed, parent, undefined) : removed
}

/** An undefined value removes the key. Throws if the key cannot be changed alone, as when an anchor shares its value. */
export function editPatch(yaml: Yaml, file: Buffer, key: string, value: unknown): Buffer {
  const whole = file.toString(BYTES)
  const mark = whole.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : ''
  const text = whole.slice(mark.length)
  const edited = edit(yaml, text, ['config', ...key.split('.')], value)

  const after = new PatchText(yaml, edited)
  const changed = `${after.row}.config.${key}.`
  const now = new Map(leavesOf(after.document.toJS()))
  const isKept = ([path, old]: [string, unknown]): boolean =>
    changed.startsWith(path) || isDeepStrictEqual(now.get(path), old)
  if (
    now.has(changed) !== (value !== undefined) ||
    !leavesOf(new PatchText(yaml, text).document.toJS()).every(isKept)
  ) {
    throw new Error(`${key} cannot be changed without changing another value, so edit it by hand`)
  }
  return Buffer.from(mark + edited, BYTES)
}
