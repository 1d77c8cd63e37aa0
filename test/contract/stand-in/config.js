// The row's config on 0.2. A field marked volatile reaches `apply` as a reference, and an edit of such fields changes
// the references without running `apply` again.

const isTree = (value) => typeof value === 'object' && value !== null

function withEdit(node, [key, ...rest], value) {
  if (key === undefined) return value
  const { [key]: old, ...others } = isTree(node) ? node : {}
  const child = withEdit(old, rest, value)
  return child === undefined ? others : { ...others, [key]: child }
}

export class RowConfig {
  /** The row as the profile's patch has it. */
  raw
  #values
  #schema

  constructor(schema) {
    this.#schema = schema
  }

  /** The config for `apply`. */
  mount(raw) {
    this.#commit(raw)
    const build = (schema, path) => {
      const get = () => path.reduce((node, key) => node?.[key], this.#values)
      if (schema.meta.volatile) return Object.freeze({ get })
      if (!schema.dict) return get()
      const entries = Object.entries(schema.dict).map(([key, field]) => [key, build(field, [...path, key])])
      return Object.fromEntries(entries.filter(([, value]) => value !== undefined))
    }
    return build(this.#schema, [])
  }

  /** Applies a form's `{ op, path, value }` edits together, or throws and changes nothing. */
  mutate(ops) {
    let { raw } = this
    for (const { op, path, value } of ops) {
      const field = path.reduce((schema, key) => schema?.dict?.[key], this.#schema)
      if (!field?.meta.volatile) throw new Error(`Config field "${path.join('.')}" is not volatile`)
      if (op === 'set' && value === undefined) throw new TypeError(`Config ${path.join('.')} contains undefined`)
      raw = withEdit(raw, path, op === 'set' ? value : undefined)
    }
    this.#commit(raw)
  }

  #commit(raw) {
    const { value, issues } = this.#schema['~standard'].validate(structuredClone(raw))
    if (issues) throw new Error(issues[0].message)
    this.raw = raw
    this.#values = value
  }
}
