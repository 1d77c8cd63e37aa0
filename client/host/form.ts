import { ROW_ID } from '../../src/shared/wire.ts'
import type { Context } from './context.ts'
import type { FormSnapshot, HostForm } from './settings-shapes.ts'

export type Path = readonly [section: string, ...keys: string[]]

/** An undefined value clears the override. */
export interface Edit {
  path: Path
  value: number | string | boolean | undefined
}

export interface Form {
  get: () => FormSnapshot
  subscribe: (listener: () => void) => () => void
  /** Applies edits to one section together. Resolves to whether the host took them. */
  write: (edits: [Edit, ...Edit[]]) => Promise<boolean>
}

type Tree = Record<string, unknown>

const isTree = (value: unknown): value is Tree => typeof value === 'object' && value !== null

export function overrideAt(snapshot: FormSnapshot, path: Path): unknown {
  return path.reduce<unknown>((node, key) => (isTree(node) ? node[key] : undefined), snapshot.user)
}

/** A copy of `node` with the edit made and empty objects pruned. */
function edited(node: unknown, [key, ...rest]: readonly string[], value: unknown): unknown {
  if (key === undefined) return value
  const { [key]: old, ...others } = isTree(node) ? node : {}
  const child = edited(old, rest, value)
  if (child !== undefined) return { ...others, [key]: child }
  return Object.keys(others).length > 0 ? others : undefined
}

/** Writes run one at a time, since each builds on what the last one left. */
function toForm(form: HostForm, write: Form['write']): Form {
  let queue: Promise<unknown> = Promise.resolve()
  return {
    get: () => form.getSnapshot(),
    subscribe: (listener) => form.subscribe(listener),
    write(edits) {
      const taken = queue.then(() => write(edits)).catch(() => false)
      queue = taken
      return taken
    },
  }
}

/** rc.8 writes top-level fields only, and a refused write resolves like any other. */
export function scopeForm(ctx: Context<'settingsScope'>): Form {
  const scope = ctx.settingsScope.bind({ namespace: ROW_ID })
  return toForm(scope, async (edits) => {
    const [section] = edits[0].path
    const before: unknown = scope.getSnapshot().user?.[section]
    const after = edits.reduce((node, { path, value }) => edited(node, path.slice(1), value), before)
    await (after === undefined ? scope.unset(section) : scope.set(section, after))
    return edits.every(({ path, value }) => overrideAt(scope.getSnapshot(), path) === value)
  })
}

export function configForm(ctx: Context<'configForms'>): Form {
  const form = ctx.configForms.get(ROW_ID)
  return toForm(form, (edits) =>
    form.mutate(
      edits.map(({ path, value }) =>
        value === undefined ? { op: 'unset', path: [...path] } : { op: 'set', path: [...path], value },
      ),
    ),
  )
}
