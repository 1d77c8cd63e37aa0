import type { ToolCost } from '../shared/wire.ts'
import type { Layer } from './layer.ts'

export class OpenCall {
  readonly id: string
  readonly name: string
  readonly args: unknown
  open = true
  /** The next call to start, and the next one nested in the same parent. */
  next: OpenCall | undefined
  nextSibling: OpenCall | undefined
  oldestChild: OpenCall | undefined
  newestChild: OpenCall | undefined
  /** Where the call was last charged, which saves a look-up by name for each event. */
  layer: Layer
  row: ToolCost

  constructor(id: string, name: string, args: unknown, layer: Layer) {
    this.id = id
    this.name = name
    this.args = args
    this.layer = layer
    this.row = layer.row(name)
  }
}

function oldestOpenChild(call: OpenCall): OpenCall | undefined {
  while (call.oldestChild && !call.oldestChild.open) call.oldestChild = call.oldestChild.nextSibling
  return call.oldestChild
}

/**
 * A turn's open calls, oldest first. dsh logs results in call order, so the call that ends is nearly always the one
 * being charged; an index by id is built only when it is not. Either way an event costs the same with 2,000 calls
 * open as with one.
 */
export class OpenCalls {
  #oldest: OpenCall | undefined
  #newest: OpenCall | undefined
  #byId: Map<string, OpenCall> | undefined

  add(call: OpenCall, parentId: string | undefined): void {
    const parent = parentId === undefined ? undefined : this.#find(parentId)
    if (parent) {
      if (parent.newestChild) parent.newestChild.nextSibling = call
      parent.oldestChild ??= call
      parent.newestChild = call
    }
    if (this.#newest) this.#newest.next = call
    this.#oldest ??= call
    this.#newest = call
    this.#byId?.set(call.id, call)
  }

  /** Undefined for a result whose call is not open. */
  close(id: string): OpenCall | undefined {
    const call = this.#find(id)
    if (!call) return undefined
    call.open = false
    if (this.#byId?.get(id) === call) this.#byId.delete(id)
    while (this.#oldest && !this.#oldest.open) this.#oldest = this.#oldest.next
    if (!this.#oldest) this.#newest = this.#byId = undefined
    return call
  }

  /** The call that the turn is waiting for: the oldest, or the oldest one nested in it. */
  charged(): OpenCall | undefined {
    let call = this.#oldest
    for (let child = call; child; child = oldestOpenChild(child)) call = child
    return call
  }

  #find(id: string): OpenCall | undefined {
    for (let call = this.#oldest; call; call = oldestOpenChild(call)) if (call.id === id) return call
    if (!this.#oldest) return undefined
    if (!this.#byId) {
      this.#byId = new Map()
      for (let call: OpenCall | undefined = this.#oldest; call; call = call.next)
        if (call.open) this.#byId.set(call.id, call)
    }
    return this.#byId.get(id)
  }
}
