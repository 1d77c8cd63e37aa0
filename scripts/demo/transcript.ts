import { styleText } from 'node:util'
import { formatDuration } from '../../src/shared/duration.ts'
import { isOurs, textOf } from '../../test/rig/events.ts'
import type { Host } from '../../test/rig/host.ts'
import type { SessionEvent } from '../../test/rig/session.ts'

type Style = Parameters<typeof styleText>[0]

const LABEL_WIDTH = 9
const MAX_TOLD_LINES = 5
const WIDTH = Math.max(40, Math.min(process.stdout.columns || 100, 120) - LABEL_WIDTH - 4)

/** Breaks lines at spaces, or after commas in compact JSON. */
function wrap(text: string): string[] {
  const line = new RegExp(`.{1,${WIDTH}}$|.{1,${WIDTH - 1}}(?: |,(?! ))|.{1,${WIDTH}}`, 'gu')
  return text.split('\n').flatMap((paragraph) => paragraph.match(line)?.map((part) => part.trimEnd()) ?? [''])
}

function print(label: string, text: string, style: Style, gutter = ''): void {
  for (const [index, line] of wrap(text).entries()) {
    const head = styleText('dim', (index === 0 ? label : '').padStart(LABEL_WIDTH))
    console.log(`${head}  ${styleText(style, (gutter + line).trimEnd())}`)
  }
}

function told(text: string): void {
  print('dsh-pacer', 'told the model:', 'yellow')
  const lines = wrap(text)
  const rest = lines.length > MAX_TOLD_LINES ? ['… (Chat has the rest)'] : []
  print('', [...lines.slice(0, MAX_TOLD_LINES), ...rest].join('\n'), 'yellow', '│ ')
}

/** The argument that best says what a call does. */
function gist(json: unknown): string {
  const args = JSON.parse(String(json)) as Record<string, unknown>
  if (typeof args.estimateMs === 'number') return formatDuration(args.estimateMs)
  return [args.command, args.file_path].find((value) => typeof value === 'string') ?? ''
}

/** Prints every session's events as they arrive. */
export class Transcript {
  readonly #host: Host
  readonly #timer = setInterval(() => this.#flush(), 50)
  /** When each kind of event last happened, by session. */
  readonly #began = new Map<string, number>()
  #printed = 0

  constructor(host: Host) {
    this.#host = host
  }

  heading(title: string): void {
    this.#flush()
    console.log(`\n${styleText('bold', title)}`)
  }

  stop(): void {
    clearInterval(this.#timer)
    this.#flush()
  }

  #flush(): void {
    const fresh = this.#host.api.events.slice(this.#printed)
    this.#printed += fresh.length
    for (const { sessionId, event } of fresh) this.#show(sessionId, event)
  }

  #show(sessionId: string, event: SessionEvent): void {
    const { type, time, data } = event
    const since = (start: string) => formatDuration(time - (this.#began.get(`${sessionId} ${start}`) ?? time))
    this.#began.set(`${sessionId} ${type}`, time)
    switch (type) {
      case 'user/message':
        if ((data.source as { kind: string }).kind === 'user') print('person', textOf(event), 'cyan')
        return isOurs(event) ? told(textOf(event)) : undefined
      case 'assistant/message': {
        const text = textOf(event)
        return text ? print('model', text, 'reset') : undefined
      }
      case 'tool/call':
        return print('tool', `${String(data.name)} ${gist(data.arguments)}`, 'dim')
      case 'llm/retry':
        return print('provider', `${(data.failure as { message: string }).message}; retry ${String(data.retry)}`, 'red')
      case 'command/run':
        return print('person', `/${String(data.name)}${String(data.args ?? '')}`, 'cyan')
      case 'command/done':
        return print('dsh-pacer', String(data.text), 'green')
      case 'turn/end':
        return print('', `turn ${String(data.turn)} took ${since('turn/start')}`, 'dim')
    }
  }
}
