/** What dsh's own settings service tells the card. The values themselves come from, and go to, our server half. */
import { ROW_ID } from '../../src/shared/wire.ts'
import type { Source } from '../data/store.ts'
import type { Context } from './context.ts'

/** Whether this browser may change settings. `unavailable` is what rc.8 tells a browser on another machine. */
export type Access = 'open' | 'loading' | 'unavailable' | 'readOnly'

/** Its listeners are called whenever dsh sees the settings change, in a file or in another browser. */
export type Form = Source<Access>

export function scopeForm(ctx: Context<'settingsScope'>): Form {
  const scope = ctx.settingsScope.bind({ namespace: ROW_ID })
  return {
    subscribe: (listener) => scope.subscribe(listener),
    get() {
      const { status, writable } = scope.getSnapshot()
      if (status !== 'ready') return status
      return writable ? 'open' : 'readOnly'
    },
  }
}

/** On 0.2 whoever is logged in may save. */
export function configForm(ctx: Context<'configForms'>): Form {
  const form = ctx.configForms.get(ROW_ID)
  return { subscribe: (listener) => form.subscribe(listener), get: () => 'open' }
}
