/** The whole report of a run. Its fields are those of `/pacer report --json`. */
import { asList, asObject, parseObject } from '../shared/json.ts'
import type { Todo } from '../shared/log/content.ts'
import type { Call, EventOf, PacerEvent } from '../shared/log/events.ts'
import type { Session } from '../shared/ports/session.ts'
import type { Changes, Workspace } from '../shared/ports/workspace.ts'
import type { RunHost } from '../shared/run/index.ts'
import { keepStart, oneLine } from '../shared/text.ts'
import type { AwayEntry, AwayRecord, Bilingual, BudgetUse, RunStatus, Spend, Wait } from '../shared/wire.ts'
import type { Reading, RunReader } from './reader.ts'
import type { TEXT } from './text/index.ts'

const MAX_TEXT_CHARS = 100_000
const MAX_HAPPENINGS = 30
const TOP_FINDINGS = 3
/** The answer is looked for in this many of the last replies. */
const KEPT_REPLIES = 20

/** What other parts of the bundle know of a run. The entry joins them to the report. */
export interface ReportSources {
  /** Changes with the bundle's version and the prices, after which a log gives another row. */
  edition: string
  changes(logs: readonly Session[], workspace: Workspace, directory: string | undefined): Promise<Changes>
  /** The most costly first. There are none while introspect is switched off. */
  findings(session: Session): Promise<{ text: Bilingual }[]>
}

interface Need {
  kind: keyof typeof TEXT.en.report.need
  at: number
  text: string
}

interface Happening extends Pick<AwayEntry, 'at' | 'lastAt' | 'count'> {
  kind: keyof typeof TEXT.en.report.happening
  detail: string
}

export interface Report extends RunStatus {
  /** The session that has the work, and the whole chain, oldest first. */
  sessionId: string
  sessionIds: string[]
  result: { answer: string; todos: Todo[]; until: NonNullable<AwayRecord['until']> | null }
  needsYou: Need[]
  changed: Changes
  cost: { workedMs: number; spend: Spend; budget: BudgetUse | null; unreadLogs: number; findings: Bilingual[] }
  timeline: Happening[]
  /** How many earlier entries the timeline lacks. */
  timelineOmits: number
}

/** Every value of a call's arguments, each after its name, so that nothing of a request is hidden. */
function linesOf(value: unknown, name: string): string[] {
  if (Array.isArray(value)) return asList(value).flatMap((item) => linesOf(item, name))
  if (typeof value !== 'object' || value === null) return [`${name}: ${String(value)}`]
  return Object.entries(asObject(value)).flatMap(([key, field]) => linesOf(field, key))
}

const requestText = (tool: string, call: Call | undefined): string =>
  [tool, ...linesOf(parseObject(call?.args), '')].join('\n')

/** What the logs show of a run's course, of what the person was asked, and of the session that has the work. */
async function scan(host: RunHost, { run, current }: Reading, entries: AwayEntry[], signal?: AbortSignal) {
  const happenings: Happening[] = []
  const open: Need[] = []
  /** The call of each withdrawal and of each open wait. */
  const calls = new Map<AwayEntry | Wait | undefined, Call | undefined>()
  /** Since the person's last message. A nudged turn may have no answer of its own. */
  let replies: EventOf<'usage'>[] = []
  let directory: string | undefined
  for (const log of run.logs) {
    const withdrawn = entries.filter((entry) => entry.kind === 'withdrawn' && entry.sessionId === log.id)
    const waits = new Map(host.agentOf(log)?.isIdle() === false ? host.run.turnsOf(log).waits.all : [])
    const place = run.chain.ids.indexOf(log.id)
    if (place < 0 && withdrawn.length === 0 && waits.size === 0) continue
    let hasBegun = false
    const add = (kind: Happening['kind'], at: number, detail = ''): void => {
      if (place >= 0 && hasBegun) happenings.push({ kind, at, lastAt: at, count: 1, detail })
    }
    const visit = (event: PacerEvent): void => {
      if (event.kind === 'turn-start' && !event.inherited && !hasBegun) {
        hasBegun = true
        add(place === 0 ? 'start' : 'handoff', event.time)
      } else if (event.kind === 'retry-start') add('retry', event.time)
      else if (event.kind === 'turn-end') {
        if (event.reason === 'error') add('error', event.time, event.failure?.code)
        else if (event.reason === 'interrupted' || event.atShutdown) add('cut-off', event.time)
      } else if (event.kind === 'asked') calls.set(waits.get(event.id), event.call)
      else if (event.kind === 'call') {
        calls.set(waits.get(event.id), event)
        // Some providers give many calls the same id, so it is the last one before the withdrawal.
        for (const entry of withdrawn)
          if ('callId' in entry && entry.callId === event.id && event.time <= entry.at) calls.set(entry, event)
      } else if (log !== current) return
      else if (event.kind === 'directory') directory = event.path
      else if (event.kind === 'input' && event.fromPerson) replies = []
      else if (event.kind === 'usage' && event.source === 'reply') replies.push(event)
    }
    await log.visitEvents(visit, 0, signal)
    for (const wait of waits.values())
      open.push({ kind: wait.kind, at: wait.since, text: requestText(wait.tool, calls.get(wait)) })
  }
  const answer =
    replies
      .slice(-KEPT_REPLIES)
      .findLast((reply) => reply.text().trim() !== '')
      ?.text() ?? ''
  return { happenings, needsYou: [...open, ...needsIn(entries, calls)], answer, directory }
}

function happeningOf(entry: AwayEntry): Happening {
  const { kind, at, lastAt, count } = entry
  const detail = entry.kind === 'outage' ? entry.code : entry.kind === 'stop' ? entry.cause : ''
  return { kind, at, lastAt, count, detail }
}

function foldRepeats(happenings: Happening[]): Happening[] {
  const folded: Happening[] = []
  for (const one of happenings.toSorted((a, b) => a.at - b.at)) {
    const last = folded.at(-1)
    if (last?.kind === one.kind && last.detail === one.detail)
      Object.assign(last, { count: last.count + one.count, lastAt: one.lastAt })
    else folded.push({ ...one })
  }
  return folded
}

function needsIn(entries: AwayEntry[], calls: ReadonlyMap<unknown, Call | undefined>): Need[] {
  return entries.flatMap((entry): Need[] => {
    const { at } = entry
    if (entry.kind === 'choice') return [{ kind: 'choice', at, text: entry.text }]
    if (entry.kind !== 'withdrawn') return []
    return [{ kind: `withdrawn-${entry.what}`, at, text: requestText(entry.tool, calls.get(entry)) }]
  })
}

export async function reportOf(
  { host, reader, sources }: { host: RunHost; reader: RunReader; sources: ReportSources },
  reading: Reading,
  signal?: AbortSignal,
): Promise<Report> {
  const { run, current, status, todos } = reading
  const { logs } = run
  const known = current ?? logs[0]
  const startedAt = (current && host.run.turnsOf(current).counted.startedAt) ?? 0
  const away = reader.awayOf(run.currentId)
  const entries = away?.timeline ?? []
  const { happenings, needsYou, answer, directory } = await scan(host, reading, entries, signal)
  const { state, since } = status
  const end: Happening[] =
    state === 'finished' ? [{ kind: 'finish', at: since, lastAt: since, count: 1, detail: '' }] : []
  const timeline = foldRepeats([...happenings, ...entries.map(happeningOf), ...end])
  const [changed, findings] = known
    ? await Promise.all([
        sources.changes(logs, host.workspaceOf(known), directory ?? known.directory),
        sources.findings(known),
      ])
    : [{ repositories: [], files: [] }, []]
  const { workedMs, spend, unreadLogs } = run
  // The limits of /away are lifted as it ends, and the morning still asks how much of them was used.
  const isOfLastTurn = (away?.ended?.at ?? 0) >= startedAt
  const budget = (isOfLastTurn && away?.budgetAtEnd) || run.budget
  const texts = {
    result: { answer, todos, until: away?.until ?? null },
    needsYou,
    changed,
    timeline: timeline.slice(-MAX_HAPPENINGS),
  }
  const extra = needsYou.map(({ text }) => text)
  const shown = known ? await (await host.secrets.of(known, { opened: logs, extra, signal })).clean(texts) : texts
  return {
    ...status,
    sessionId: current?.id ?? run.currentId,
    sessionIds: run.chain.ids,
    result: { ...shown.result, answer: keepStart(shown.result.answer, MAX_TEXT_CHARS) },
    needsYou: shown.needsYou.map((need) => ({ ...need, text: keepStart(need.text, MAX_TEXT_CHARS) })),
    changed: shown.changed,
    cost: {
      workedMs,
      spend,
      budget: budget ? { limits: budget.limits, used: budget.used, unpriced: budget.unpriced } : null,
      unreadLogs,
      findings: findings.slice(0, TOP_FINDINGS).map(({ text }) => text),
    },
    timeline: shown.timeline.map((one) => ({ ...one, detail: oneLine(one.detail, 60) })),
    timelineOmits: timeline.length - shown.timeline.length + (away?.dropped ?? 0),
  }
}
