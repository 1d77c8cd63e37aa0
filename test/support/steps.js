// Replies for a turn of many steps.
import { costing } from './handoffs.js'
import { call } from './services.js'

let calls = 0

/** A step with a call, billed `tokens`. Its arguments differ, so that dsh does not warn of a repeated call. */
export const step = (tokens = 100, args = {}) => call('work', { n: calls++, ...args }, { usage: costing(tokens).usage })

export const steps = (count, tokens) => Array.from({ length: count }, () => step(tokens))

export const todos = (status) => call('todo_write', { todos: [{ content: 'Port the printer', status }] })
