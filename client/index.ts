import { BUNDLE_NAME, TOOL_VERBS } from '../src/shared/wire.ts'
import { Retries } from './away/Retries.tsx'
import { watchBell } from './bell/bell.ts'
import { ToolBubble } from './bubble/ToolBubble.tsx'
import { SubagentBriefRow } from './chat/BriefRow.tsx'
import { CommandRow, DockedAnswer, noteAnswer } from './chat/commands.tsx'
import { MessageRow } from './chat/MessageRow.tsx'
import { TurnSign } from './chat/TurnSign.tsx'
import { invalidate, status, watchStatus } from './data/server.ts'
import { hearHandoff } from './handoff/drafts.ts'
import { HandedOff } from './handoff/HandedOff.tsx'
import { SessionHeader } from './header/SessionHeader.tsx'
import { createChatSlots } from './host/chat-slots.tsx'
import { contained, type Context, type Dispose } from './host/context.ts'
import { followSessions } from './host/sessions.ts'
import { createSlots } from './host/slots.tsx'
import { watchCalls } from './runs/calls.ts'
import { RunsIcon, RunsPage } from './runs/RunsPage.tsx'
import { ConfigNotices } from './settings/ConfigNotices.tsx'
import { Settings } from './settings/Settings.tsx'
import { stoppable } from './store.ts'
import { IntrospectionTab } from './tab/IntrospectionTab.tsx'
import { t, TEXT, translateWith } from './text/index.ts'
import chatStyles from './chat/chat.css'
import handoffStyles from './handoff/handoff.css'
import headerStyles from './header/header.css'
import hostStyles from './host/host.css'
import runsStyles from './runs/runs.css'
import chartStyles from './tab/chart.css'
import tabStyles from './tab/tab.css'
import baseStyles from './ui/base.css'
import formStyles from './ui/form.css'

/** Empty on purpose: a missing service that is named here stops all of dsh. */
export const inject = []

export function apply(ctx: Context): void {
  ctx.inject(['slots', 'locale', 'sessions'], (inner) => {
    contained('the Web UI', () => mount(inner))
  })
}

function addStyles(): Dispose {
  const style = document.createElement('style')
  style.dataset.plugin = BUNDLE_NAME
  style.append(
    baseStyles,
    formStyles,
    tabStyles,
    chartStyles,
    headerStyles,
    handoffStyles,
    runsStyles,
    chatStyles,
    hostStyles,
  )
  document.head.append(style)
  return () => style.remove()
}

function mount(ctx: Context<'slots' | 'locale' | 'sessions'>): void {
  translateWith(ctx.locale.bind(BUNDLE_NAME))
  ctx.effect(addStyles)
  ctx.effect(() => ctx.locale.register(BUNDLE_NAME, TEXT))
  contained('the list of sessions', () => followSessions(ctx))
  for (const watch of [watchStatus, watchBell, watchCalls]) ctx.effect(() => stoppable(watch))
  ctx.on('connection/reset', invalidate)

  const slots = createSlots(ctx)
  const chat = createChatSlots(ctx, slots)
  const command = (name: string): Dispose[] => [chat.command(name, CommandRow), chat.onAnswer(name, noteAnswer)]

  /** Holds the slots only while the subsystem is on, so that dsh shows no empty tab and draws its own tool rows. */
  function whileOn(subsystem: 'introspect' | 'summary' | 'away', fill: () => Dispose[]): void {
    let clear: Dispose | undefined
    const update = () => {
      const isOn = status.get().data?.[subsystem]
      if (!isOn) clear?.()
      clear = isOn ? (clear ?? ctx.effect(fill)) : undefined
    }
    ctx.effect(() => status.subscribe(update))
    update()
  }

  whileOn('introspect', () => [
    slots.session('tab', IntrospectionTab),
    ...TOOL_VERBS.map((verb) => slots.tool(verb, ToolBubble)),
    chat.turnEnd(TurnSign),
    ...command('time'),
  ])
  whileOn('summary', () => [
    slots.session('dock', HandedOff),
    ...command('handoff'),
    chat.onAnswer('handoff', hearHandoff),
  ])
  whileOn('away', () => [chat.turnEnd(Retries, 'pacer-retries'), ...command('away')])
  ctx.effect(() => command('pacer'))
  ctx.effect(() => slots.session('dock', DockedAnswer, 'pacer-answer'))
  // A message stays in the log after its subsystem is switched off, and so does its row.
  chat.messages(MessageRow)
  chat.subagentTask(SubagentBriefRow)
  ctx.effect(() => slots.session('header', SessionHeader))
  ctx.effect(() => slots.aboveComposer(ConfigNotices))
  ctx.effect(() => slots.page('pacer-runs', () => t('runs'), RunsPage, RunsIcon))
  slots.settings(Settings)
}
