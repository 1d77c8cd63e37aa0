/** Each kind of cost as the rows of a list, longest first. */
import type { ReactNode } from 'react'
import { formatCost } from '../../src/shared/spend/spend.ts'
import {
  type ApprovalCost,
  type Buckets,
  type CommandCost,
  type ModelSplit,
  type SessionShare,
  type SubagentCost,
  TOOL_PREFIX,
  type ToolCost,
  type WaitCost,
  type WorkspaceShare,
} from '../../src/shared/wire.ts'
import { t } from '../text/index.ts'
import { count, folderName, notes, tokensNote, timed } from '../ui/words.ts'
import { totalMs } from './buckets.ts'

export interface CostRow {
  name: ReactNode
  /** The name is a tool's or a command's. */
  isCode?: boolean
  note?: string
  ms: number
  /** With these, the row's bar is split. */
  buckets?: Buckets
}

/** It is empty for a log that tells no part from another. */
export function modelRows({ otherMs, ...named }: ModelSplit): CostRow[] {
  const row = (part: keyof ModelSplit, ms: number): CostRow => ({ name: t(`model.${part}`), ms })
  const rows = Object.entries(named).map(([part, ms]) => row(part as keyof ModelSplit, ms))
  if (rows.every(({ ms }) => ms === 0)) return []
  return [...rows.toSorted((a, b) => b.ms - a.ms), row('otherMs', otherMs)]
}

/** Our own tools answer at once, and would fill the list of a short session. */
export function toolRows(tools: ToolCost[]): CostRow[] {
  return tools
    .filter(({ name }) => !name.startsWith(TOOL_PREFIX))
    .map(({ name, calls, ms }) => ({ name, isCode: true, note: count('calls', Math.max(1, calls)), ms }))
}

export function commandRows(commands: CommandCost[]): CostRow[] {
  return commands.map(({ label, calls, failed, ms, waitMs, subagentMs = 0 }) => ({
    name: label,
    isCode: true,
    note: notes(
      calls > 0 && count('calls', calls),
      failed > 0 && t('commands.failed', { n: failed }),
      waitMs > 0 && timed('commands.waited', waitMs),
      subagentMs > 0 && timed('sessions.subagents', subagentMs),
    ),
    ms,
  }))
}

export function waitRows(waits: WaitCost[]): CostRow[] {
  return waits.map(({ subject, outcome, count: times, ms }) => ({
    name: subject,
    isCode: true,
    note: notes(t(`waited.${outcome}`), times > 1 && count('times', times)),
    ms,
  }))
}

export function subagentRows(subagents: SubagentCost[]): CostRow[] {
  return subagents.map(({ task, tokens, ms, spend }) => ({
    name: task || t('subagents.unnamed'),
    note: notes(tokensNote(tokens), formatCost(spend)),
    ms,
  }))
}

export function approvalRows(approvals: ApprovalCost[]): CostRow[] {
  return approvals.map(({ label, count: times, ms }) => ({
    name: label,
    isCode: true,
    note: count('times', times),
    ms,
  }))
}

export function workspaceRows(workspaces: WorkspaceShare[]): CostRow[] {
  return workspaces.map((share) => ({
    name: share.path === null ? t('workspaces.none') : folderName(share.path),
    note: notes(count('sessions', share.sessions), tokensNote(share.tokens), formatCost(share.spend)),
    ms: totalMs(share),
    buckets: share,
  }))
}

export function sessionRows(sessions: SessionShare[], nameOf: (session: SessionShare) => ReactNode): CostRow[] {
  return sessions.map((share) => ({
    name: nameOf(share),
    note: notes(
      share.workspace && folderName(share.workspace),
      count('turns', share.turns),
      tokensNote(share.tokens),
      share.subagents.ms > 0 && timed('sessions.subagents', share.subagents.ms),
      formatCost(share.spend),
    ),
    ms: totalMs(share),
    buckets: share,
  }))
}
