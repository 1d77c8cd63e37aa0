/** The prompts that dsh is to send a session later. dsh cannot give one to another session, so a move makes it anew. */
import { isDeepStrictEqual } from 'node:util'
import type { JsonObject } from '../../json.ts'
import type { WorkItem } from '../../ports/agent.ts'
import { optional } from '../dsh/services.ts'
import type { DshAgent, DshContext } from '../dsh/shapes.ts'
import type { Reminder } from '../dsh/background-shapes.ts'

/** dsh refuses a time that is not in the future, so one that is due already is set this far ahead. */
const SOON_MS = 2000

/** Starting an interval afresh may delay its next delivery by this much without being made up for. */
const TOLERATED_DELAY_MS = 60_000

/** The rule of a repeating reminder as `schedule.create` takes it. Undefined for one that fires once. */
function ruleOf({ kind, everySeconds, time, timeZone, weekdays, expression }: Reminder): JsonObject | undefined {
  switch (kind) {
    case 'at':
    case 'after':
      return undefined
    case 'every':
      return { every_seconds: everySeconds }
    case 'daily':
      return { daily: { time, time_zone: timeZone } }
    case 'weekly':
      return { weekly: { time, time_zone: timeZone, weekdays } }
    case 'cron':
      return { cron: { expression, time_zone: timeZone } }
    default:
      throw new Error(`dsh-pacer does not know reminders of the kind "${kind}"`)
  }
}

const onceAt = ({ scheduledAt }: Reminder): JsonObject => ({
  at: new Date(Math.max(Date.parse(scheduledAt), Date.now() + SOON_MS)).toISOString(),
})

const saysTheSame = (a: Reminder, b: Reminder): boolean => a.title === b.title && a.prompt === b.prompt

const isCopy = (a: Reminder, b: Reminder): boolean =>
  saysTheSame(a, b) && isDeepStrictEqual(ruleOf(a) ?? a.scheduledAt, ruleOf(b) ?? b.scheduledAt)

/** A new interval counts from now. Unless its next delivery is kept, frequent handoffs would put it off for ever. */
function needsNextDelivery(reminder: Reminder, all: readonly Reminder[]): boolean {
  if (reminder.everySeconds === undefined) return false
  const delayMs = Date.now() + reminder.everySeconds * 1000 - Date.parse(reminder.scheduledAt)
  return delayMs > TOLERATED_DELAY_MS && !all.some((other) => other.kind === 'at' && saysTheSame(other, reminder))
}

/**
 * Each reminder is created before its original is deleted, so a crash loses none, and a second call finishes the move
 * without doubling one. If one cannot move, the others still do, and then this throws.
 */
export async function moveReminders(ctx: DshContext, fromId: string, toId: string): Promise<void> {
  const schedule = optional(ctx, 'schedule')
  if (!schedule) return
  const [originals, copies] = await Promise.all([
    schedule.list({ sessionId: fromId }),
    schedule.list({ sessionId: toId }),
  ])
  const move = async (reminder: Reminder): Promise<void> => {
    const { id, title, prompt } = reminder
    const create = (timing: JsonObject): Promise<unknown> => schedule.create(toId, { title, prompt, ...timing })
    if (!copies.some((copy) => isCopy(copy, reminder))) await create(ruleOf(reminder) ?? onceAt(reminder))
    if (needsNextDelivery(reminder, [...originals, ...copies])) await create(onceAt(reminder))
    await schedule.delete({ sessionId: fromId, id })
  }
  const failed = (await Promise.allSettled(originals.map(move))).find((result) => result.status === 'rejected')
  if (failed) throw failed.reason
}

function timingOf({ kind, everySeconds, scheduledAt }: Reminder): string {
  if (kind === 'at' || kind === 'after') return scheduledAt
  return `${everySeconds === undefined ? kind : `every ${everySeconds} s`}, next ${scheduledAt}`
}

export async function activeReminders(ctx: DshContext, agent: DshAgent): Promise<WorkItem[]> {
  const reminders = (await optional(ctx, 'schedule')?.list({ sessionId: agent.id })) ?? []
  return reminders.map((reminder) => ({
    kind: 'reminder',
    id: reminder.id,
    title: reminder.title,
    purpose: reminder.prompt,
    state: timingOf(reminder),
  }))
}
