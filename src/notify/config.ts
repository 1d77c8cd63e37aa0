import { choice, choices, commandLine, flag, milliseconds, withDefault } from '../shared/config/fields.ts'
import type { Values } from '../shared/config/section.ts'
import { ALERT_EVENTS, type AlertEvent } from '../shared/ports/alerts.ts'

/** No key is live, and none may become so: a browser can write a live key, and the command runs outside the sandbox. */
export const notifyFields = {
  enabled: withDefault(flag, true),
  command: commandLine,
  on: choices(choice([...ALERT_EVENTS, 'handoff'])),
  afterMs: withDefault(milliseconds(0, 86_400_000), 30_000),
  timeoutMs: withDefault(milliseconds(100, 300_000), 10_000),
}

export type NotifyConfig = Values<typeof notifyFields>

/** `handoff` stands for the three events whose names start with it. */
export const wants = ({ on }: NotifyConfig, event: AlertEvent): boolean =>
  on?.some((name) => event === name || event.startsWith(`${name}-`)) ?? true
