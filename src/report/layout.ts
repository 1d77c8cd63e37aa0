/** The report as text and as JSON. What a model, a tool or a provider wrote stands in a fence that it cannot close. */
import { formatDuration } from '../shared/duration.ts'
import type { Language } from '../shared/language.ts'
import { linesOf } from '../shared/run/limits.ts'
import { TEXT as RUN_TEXT } from '../shared/run/text/index.ts'
import { fence, oneLine } from '../shared/text.ts'
import type { RunStatus } from '../shared/wire.ts'
import type { Report } from './report.ts'
import { TEXT } from './text/index.ts'

type Part = string | false | null | undefined
type Words = typeof TEXT.en.report

const TODO_MARKS: Record<string, string> = { completed: '✓', in_progress: '→' }

const stack = (parts: Part[]): string => parts.filter(Boolean).join('\n')

const list = (label: string, lines: string[], hasMore = false): Part =>
  lines.length > 0 && `${label}\n${fence(stack([...lines.map((line) => oneLine(line, 500)), hasMore && '…']))}`

/** The month, day and time of day on dsh's machine, such as `03-14 02:30`. */
const clock = (at: number): string =>
  new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(5, 16).replace('T', ' ')

/** The state and its cause, and what to do next if there is anything. */
export function statusLines({ state, reason, detail, next }: RunStatus, language: Language): [string, string] {
  const words = TEXT[language].report
  const quoted = detail && ` (${detail})`
  return [words.state[state] + reason[language].replace(/[.。]$/, (stop) => quoted + stop), next[language]]
}

function result({ result: { answer, todos, until } }: Report, words: Words): Part[] {
  const done = todos.filter(({ status }) => status === 'completed').length
  const check = until?.last
  const exit = check?.exitCode !== undefined && words.exitCode(check.exitCode)
  return [
    answer && fence(answer),
    list(
      words.todos(done, todos.length),
      todos.map(({ status, content }) => `${TODO_MARKS[status] ?? '○'} ${content}`),
    ),
    check &&
      `${clock(check.at)} · ${words.check[check.outcome]}\n${fence(stack([`$ ${until.command}`, check.output.trimEnd(), exit]))}`,
  ]
}

function changed({ changed: { repositories, files } }: Report, words: Words): Part[] {
  const inGit = repositories.flatMap(({ root, state }) => {
    const name = oneLine(root, 300)
    if (!state) return words.gitFailed(name)
    const { commits, changes, hasMore } = state
    return [
      list(words.commits(name), commits, hasMore.commits),
      list(words.uncommitted(name), changes, hasMore.changes),
    ]
  })
  return [stack([...inGit, list(words.files, files)]) || words.noChanges]
}

function cost({ cost: figures, sessionIds }: Report, language: Language): Part[] {
  const { workedMs, spend, budget, unreadLogs, findings } = figures
  const [words, money] = [TEXT[language].report, RUN_TEXT[language].spend]
  return [
    words.worked(formatDuration(workedMs), sessionIds.length),
    spend.tokens > 0 && money.spend + money.figures(spend),
    ...(budget ? linesOf(budget) : []).map(({ used, total, unpriced }) =>
      unpriced === undefined
        ? words.limit(used, total)
        : words.unkept(RUN_TEXT[language].budget.unkept(total, unpriced)),
    ),
    unreadLogs > 0 && words.unreadLogs(unreadLogs),
    ...findings.map((finding) => finding[language]),
  ]
}

function timeline({ timeline: happenings, timelineOmits }: Report, language: Language): Part[] {
  const words = TEXT[language].report
  const causes: Partial<Record<string, readonly string[]>> = TEXT[language].causes
  const lines = happenings.map(({ kind, at, lastAt, count, detail }) => {
    const reason = kind === 'stop' && causes[detail]?.[0]?.replace(/[.。]$/, '')
    const what = reason ? words.state.stopped + reason : words.happening[kind] + (detail && ` (${detail})`)
    return `${clock(at)}  ${what}${count > 1 ? words.repeats(count, clock(lastAt)) : ''}`
  })
  return [timelineOmits > 0 && words.earlier(timelineOmits), ...lines]
}

/** Everything but the state. A part with nothing in it is left out. */
export function reportBody(report: Report, language: Language): string {
  const words = TEXT[language].report
  const needs = report.needsYou.map(({ kind, at, text }) => `${clock(at)} · ${words.need[kind]}\n${fence(text)}`)
  const sections: [string, Part[]][] = [
    [words.result, result(report, words)],
    [words.needsYou, needs],
    [words.changed, changed(report, words)],
    [words.cost, cost(report, language)],
    [words.timeline, timeline(report, language)],
  ]
  return sections.flatMap(([heading, parts]) => (stack(parts) ? `## ${heading}\n${stack(parts)}` : [])).join('\n\n')
}

export function reportJson(report: Report, language: Language): string {
  const { reason, next, cost: figures } = report
  const findings = figures.findings.map((finding) => finding[language])
  const inLanguage = { reason: reason[language], next: next[language], cost: { ...figures, findings } }
  return JSON.stringify({ type: 'run_report', version: 1, ...report, ...inLanguage })
}
