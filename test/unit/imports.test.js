// The directions in docs/architecture.md. Type imports count too.
import assert from 'node:assert/strict'
import { readdirSync, readFileSync } from 'node:fs'
import { join, posix } from 'node:path'
import { test } from 'node:test'

const ROOT = join(import.meta.dirname, '..', '..')
const SHARED = /^src\/shared\/(?!host\/)/
/** What does no I/O and knows no dsh. */
const PLAIN =
  /^(?:node:(?:util|crypto|path|module|timers\/promises)|unbash|@deepseek-ai\/schemastery|@secretlint\/.+|fastest-levenshtein|parse-duration|@pydantic\/genai-prices)$/
const VIEWS = /^(?:client\/|react$|src\/shared\/(?:wire(?:\/\w+)?|duration|shares|spend\/spend)\.ts$)/

/** The first row whose prefix fits a file says what it may import. */
const MAY_IMPORT = [
  ['src/index.ts', /^src\/(?!shared\/host\/(?!index\.ts))/, /^package\.json$/, /^@deepseek-ai\/cordis$/, PLAIN],
  ['src/front.ts', /^src\/(?!shared\/host\/)/],
  ['src/shared/host/', /^src\/shared\//, /^node:/, /^(?:yaml|compare-versions|write-file-atomic)$/, /^@deepseek-ai\//],
  ['src/shared/spend/price-list.ts', SHARED, PLAIN, /^node:(?:fs\/promises|vm)$/],
  ['src/shared/', SHARED, PLAIN],
  ...['introspect', 'approval', 'summary', 'away', 'notify', 'report', 'web'].map((name) => [
    `src/${name}/`,
    new RegExp(`^src/${name}/`),
    SHARED,
    PLAIN,
  ]),
  ['src/settings/', /^src\/(?:settings\/|config\.ts$)/, SHARED, PLAIN],
  ['src/status/', /^src\/(?:status\/|(?:settings|report)\/index\.ts$|(?:\w+\/)?config\.ts$)/, SHARED],
  ['src/', /^src\/\w+\/config\.ts$/, SHARED, PLAIN],
  ['client/', VIEWS],
]

function importsOf(file, source) {
  const names = [...source.matchAll(/\b(?:from |import[ (])'([^'\s]+)'/g)].map(([, name]) => name)
  return names.map((name) => (name.startsWith('.') ? posix.join(posix.dirname(file), name) : name))
}

function wrongImports(file, source) {
  const [, ...allowed] = MAY_IMPORT.find(([prefix]) => file.startsWith(prefix))
  return importsOf(file, source).filter((name) => !allowed.some((pattern) => pattern.test(name)))
}

/**
 * An import leads from one entry of a folder to another, each a file or a subfolder with all that it holds. This gives a
 * circle among such entries, if there is one. Every circle of files shows as one, in the folder that holds them all.
 */
function findCircle(sources) {
  const targets = new Map()
  for (const [file, source] of sources) {
    for (const target of importsOf(file, source)) {
      const paths = [file.split('/'), target.split('/')]
      const depth = paths[0].findIndex((name, index) => name !== paths[1][index]) + 1
      const [from, to] = paths.map((path) => path.slice(0, depth).join('/'))
      targets.set(from, [...(targets.get(from) ?? []), to])
    }
  }
  const cleared = new Set()
  function follow(entry, path) {
    if (path.includes(entry)) return [...path.slice(path.indexOf(entry)), entry]
    if (cleared.has(entry)) return undefined
    for (const target of targets.get(entry) ?? []) {
      const circle = follow(target, [...path, entry])
      if (circle) return circle
    }
    cleared.add(entry)
    return undefined
  }
  return [...targets.keys()].map((entry) => follow(entry, [])).find(Boolean)
}

const SOURCES = ['src', 'client'].flatMap((folder) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => [`${folder}/${name.replaceAll('\\', '/')}`, readFileSync(join(ROOT, folder, name), 'utf8')]),
)

test('each part imports only what it may', () => {
  assert.ok(SOURCES.length > 0)
  const wrong = SOURCES.flatMap(([file, source]) => wrongImports(file, source).map((to) => `${file} imports ${to}`))
  assert.deepEqual(wrong, [])
})

test('no files and no folders import each other, directly or through others', () => {
  assert.equal(findCircle(SOURCES)?.join(' → '), undefined)
})

test('a circle is found among files, among folders, and between a folder and a file beside it', () => {
  const circleOf = (imports) =>
    findCircle(Object.entries(imports).map(([file, name]) => [file, `import type { A } from '${name}'`]))?.join(' ')
  assert.equal(circleOf({ 'a/x.ts': './y.ts', 'a/y.ts': './z.ts', 'a/z.ts': './x.ts' }), 'a/x.ts a/y.ts a/z.ts a/x.ts')
  assert.equal(circleOf({ 'a/x.ts': '../b/deep/x.ts', 'b/y.ts': '../a/y.ts' }), 'a b a')
  assert.equal(circleOf({ 'x.ts': './a/x.ts', 'a/y.ts': '../x.ts' }), 'x.ts a x.ts')
  assert.equal(circleOf({ 'index.ts': './a/x.ts', 'a/x.ts': '../config.ts' }), undefined)
})

test('texts in two languages stand only in the dictionaries', () => {
  const hasInlinePair = ([file, source]) =>
    !/\/text(?:\/[\w-]+)?\.ts$/.test(file) && /\bzh: .*\p{Script=Han}/u.test(source)
  assert.deepEqual(
    SOURCES.filter(hasInlinePair).map(([file]) => file),
    [],
  )
})

test('each kind of wrong import is caught', () => {
  for (const [file, source] of [
    ['src/introspect/a.ts', "import type { Waits } from '../approval/waits.ts'"],
    ['src/summary/a.ts', "export { Seam } from '../shared/host/index.ts'"],
    ['src/summary/a.ts', "await import('@deepseek-ai/dsh-llm')"],
    ['src/approval/a.ts', "import 'node:fs'"],
    ['src/shared/a.ts', "import { Ledger } from '../introspect/ledger.ts'"],
    ['src/index.ts', "import { translate } from './shared/host/events.ts'"],
    ['client/tab/A.tsx', "import { Ledger } from '../../src/introspect/ledger/ledger.ts'"],
    ['client/host/a.ts', "import { Button } from '@deepseek-ai/dsh-client-ui-primitives'"],
  ]) {
    assert.equal(wrongImports(file, source).length, 1, source)
  }
})
