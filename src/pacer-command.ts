import { formatDuration } from './shared/duration.ts'
import type { Area, Health } from './shared/health.ts'
import type { Language } from './shared/language.ts'
import type { Command, Subsystem } from './shared/ports/host.ts'
import type { Session } from './shared/ports/session.ts'
import { oneLine } from './shared/text.ts'
import { BUNDLE_NAME } from './shared/wire.ts'

const TEXT = {
  en: {
    description: "Show what dsh-pacer is doing, and why it isn't",
    state: { on: ': on', off: ': off', limited: ': limited' },
    bundle: 'bundle: limited',
    noErrors: 'No errors.',
    errors: 'Recent errors:',
    error: (area: string, ago: string, count: number) => `${area}, ${ago} ago${count > 1 ? `, ${count} times` : ''}: `,
  },
  zh: {
    description: '查看 dsh-pacer 的状态，以及某件事为何没有发生',
    state: { on: '：开启', off: '：关闭', limited: '：受限' },
    bundle: '插件整体：受限',
    noErrors: '没有错误。',
    errors: '最近的错误：',
    error: (area: string, ago: string, count: number) => `${area}，${ago} 前${count > 1 ? `，共 ${count} 次` : ''}：`,
  },
}

const indent = (line: string): string => `  ${oneLine(line, 1000)}`

export function pacerCommand(
  version: string,
  subsystems: Record<Exclude<Area, 'bundle'>, Subsystem | undefined>,
  health: Health,
  language: Language,
): Command {
  const text = TEXT[language]
  const limitsOf = (area: Area): string[] => health.limitsOf(area).map((why) => indent(why[language]))

  async function section(area: keyof typeof subsystems, session: Session): Promise<string[]> {
    const subsystem = subsystems[area]
    let details: string[] = []
    try {
      details = ((await subsystem?.describe(session)) ?? []).map((line) => line[language])
    } catch (error) {
      health.reporter(area).fault(error)
    }
    const limits = limitsOf(area)
    return [
      area + text.state[limits.length > 0 ? 'limited' : subsystem ? 'on' : 'off'],
      ...limits,
      ...details.map(indent),
    ]
  }

  return {
    name: 'pacer',
    description: text.description,
    async run(_input, session) {
      const sections = await Promise.all(
        (['introspect', 'approval', 'summary'] as const).map((area) => section(area, session)),
      )
      const limits = limitsOf('bundle')
      const errors = health.errors.map(({ area, cause, at, count }) =>
        indent(text.error(area, formatDuration(Date.now() - at), count) + cause),
      )
      return [
        `${BUNDLE_NAME} ${version}`,
        ...sections.flat(),
        ...(limits.length > 0 ? [text.bundle, ...limits] : []),
        ...(errors.length > 0 ? [text.errors, ...errors] : [text.noErrors]),
      ].join('\n')
    },
  }
}
