import { useState } from 'react'
import { useApp } from '../app.ts'
import { useStore } from '../data/store.ts'
import { type Edit, type Form, overrideAt, type Path } from '../host/form.ts'

export interface Setting {
  overridden: boolean
  disabled: boolean
  state: 'saving' | 'saved' | 'refused' | undefined
  /** Takes one value for each path. Resolves to whether the host took them. */
  save: (...values: Edit['value'][]) => Promise<boolean>
  reset: () => Promise<boolean>
}

/** One control's keys. Keys that are given together are always written and cleared together. */
export function useSetting(form: Form, first: Path, ...others: Path[]): Setting {
  const { server } = useApp()
  const snapshot = useStore(form)
  const [state, setState] = useState<Setting['state']>()

  async function save(...[value, ...values]: Edit['value'][]): Promise<boolean> {
    setState('saving')
    const taken = await form.write([{ path: first, value }, ...others.map((path, i) => ({ path, value: values[i] }))])
    await server.refreshStatus()
    setState(taken ? 'saved' : 'refused')
    return taken
  }

  return {
    overridden: [first, ...others].some((path) => overrideAt(snapshot, path) !== undefined),
    disabled: snapshot.status !== 'ready' || !snapshot.writable,
    state,
    save,
    reset: () => save(),
  }
}
