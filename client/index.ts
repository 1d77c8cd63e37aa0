import { BUNDLE_NAME, type SessionLink, TOOL_VERBS } from '../src/shared/wire.ts'
import { Retries } from './away/Retries.tsx'
import { ToolBubble } from './bubble/ToolBubble.tsx'
import { SubagentBriefRow } from './chat/BriefRow.tsx'
import { CommandRow, DockedAnswer, noteAnswer } from './chat/commands.tsx'
import { MessageRow } from './chat/MessageRow.tsx'
import { TurnSign } from './chat/TurnSign.tsx'
import { createBell } from './data/bell.ts'
import { createDrafts } from './data/drafts.ts'
import { createServer } from './data/server.ts'
import { HandedOff } from './handoff/HandedOff.tsx'
import { SessionHeader } from './header/SessionHeader.tsx'
import { channel } from './host/channel.ts'
import { createChatSlots } from './host/chat-slots.tsx'
import { contained, type Context, type Dispose } from './host/context.ts'
import { openSession, runHints } from './host/sessions.ts'
import { createSlots } from './host/slots.tsx'
import { runsViews } from './runs/RunsPage.tsx'
import { createCalls } from './runs/calls.ts'
import { ConfigNotices } from './settings/ConfigNotices.tsx'
import { Settings } from './settings/Settings.tsx'
import { IntrospectionTab } from './tab/IntrospectionTab.tsx'
import { t, TEXT, translateWith } from './text/index.ts'
import { pick } from './ui/words.ts'
import awayStyles from './away/away.css'
import bubbleStyles from './bubble/bubble.css'
import chatStyles from './chat/chat.css'
import handoffStyles from './handoff/handoff.css'
import headerStyles from './header/header.css'
import chatRowStyles from './host/chat-rows.css'
import headerRowStyles from './host/header-row.css'
import runsStyles from './runs/runs.css'
import settingsStyles from './settings/settings.css'
import chartStyles from './tab/chart.css'
import tabStyles from './tab/tab.css'
import baseStyles from './ui/base.css'

/** Empty on purpose: a missing service that is named here stops all of dsh. */
export const inject = []

export function apply(ctx: Context): void {
  ctx.inject(['slots', 'locale', 'sessions'], (inner) => {
    contained('the Web UI', () => mount(inner))
  })
}

const STYLES = [
  baseStyles,
  bubbleStyles,
  tabStyles,
  chartStyles,
  headerStyles,
  headerRowStyles,
  handoffStyles,
  settingsStyles,
  awayStyles,
  runsStyles,
  chatStyles,
  chatRowStyles,
]

function addStyles(): Dispose {
  const style = document.createElement('style')
  style.dataset.plugin = BUNDLE_NAME
  style.textContent = STYLES.join('')
  document.head.append(style)
  return () => style.remove()
}

function mount(ctx: Context<'slots' | 'locale' | 'sessions'>): void {
  translateWith(ctx.locale.bind(BUNDLE_NAME))
  const open = (link: SessionLink) => openSession(ctx, link)
  const server = createServer(channel)
  const bell = createBell({ server, pick, openSession: open })
  const drafts = createDrafts(server)
  const slots = createSlots(ctx, { server, bell, drafts, openSession: open })

  const chat = createChatSlots(ctx, slots)
  const command = (name: string): Dispose[] => [chat.command(name, CommandRow), chat.onAnswer(name, noteAnswer)]

  ctx.effect(() => chat.onAnswer('handoff', (id, _, { refused, text }) => refused && drafts(id).hearRefusal(text)))
  ctx.effect(addStyles)
  ctx.effect(() => ctx.locale.register(BUNDLE_NAME, TEXT))
  ctx.effect(server.watch)
  ctx.effect(bell.watch)
  ctx.on('connection/reset', server.invalidate)

  /** Holds the slots only while the subsystem is on, so that dsh shows no empty tab and draws its own tool rows. */
  function whileOn(subsystem: 'introspect' | 'summary' | 'away', fill: () => Dispose[]): void {
    let clear: Dispose | undefined
    const update = () => {
      const isOn = server.status.get().data?.[subsystem]
      if (!isOn) clear?.()
      clear = isOn ? (clear ?? ctx.effect(fill)) : undefined
    }
    ctx.effect(() => server.status.subscribe(update))
  }

  whileOn('introspect', () => [
    slots.session('tab', IntrospectionTab),
    ...TOOL_VERBS.map((verb) => slots.tool(verb, ToolBubble)),
    chat.turnEnd(TurnSign),
    ...command('time'),
  ])
  whileOn('summary', () => [slots.session('dock', HandedOff), ...command('handoff')])
  whileOn('away', () => [chat.turnEnd(Retries, 'pacer-retries'), ...command('away')])
  ctx.effect(() => command('pacer'))
  ctx.effect(() => slots.session('dock', DockedAnswer, 'pacer-answer'))
  // A message stays in the log after its subsystem is switched off, and so does its row.
  chat.messages(MessageRow)
  chat.subagentTask(SubagentBriefRow)
  ctx.effect(() => slots.session('header', SessionHeader))
  ctx.effect(() => slots.aboveComposer(ConfigNotices))
  slots.settings(Settings)

  const calls = createCalls(server, runHints(ctx))
  ctx.effect(calls.watch)
  ctx.effect(() => slots.page('pacer-runs', () => t('runs'), ...runsViews(calls)))
}
