import { PACER_TEXT } from './pacer-command-text.ts'
import type { Settings } from './settings/index.ts'
import { formatDuration } from './shared/duration.ts'
import type { Area, Health } from './shared/health.ts'
import type { Language } from './shared/language.ts'
import type { Command, Subsystem } from './shared/ports/host.ts'
import type { Session } from './shared/ports/session.ts'
import { oneLine } from './shared/text.ts'
import { BUNDLE_NAME, SUBSYSTEMS } from './shared/wire.ts'

const indent = (line: string): string => `  ${oneLine(line, 1000)}`

export function pacerCommand(
  version: string,
  subsystems: Record<Exclude<Area, 'bundle'>, Subsystem | undefined>,
  settings: Pick<Settings, 'describe'>,
  health: Health,
  language: Language,
): Command {
  const text = PACER_TEXT[language]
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
      const sections = await Promise.all(SUBSYSTEMS.map((area) => section(area, session)))
      const limits = limitsOf('bundle')
      const { lines = [], problems = [] } =
        (await settings.describe(session).catch(health.reporter('bundle').fault)) ?? {}
      const errors = [
        ...health.errors.map(
          ({ area, cause, at, count }) => text.error(area, formatDuration(Date.now() - at), count) + cause,
        ),
        ...problems.map((problem) => text.problem + problem[language]),
      ].map(indent)
      return [
        `${BUNDLE_NAME} ${version}`,
        ...sections.flat(),
        ...(lines.length > 0 ? [text.settings, ...lines.map((line) => indent(line[language]))] : []),
        ...(limits.length > 0 ? [text.bundle, ...limits] : []),
        ...(errors.length > 0 ? [text.errors, ...errors] : [text.noErrors]),
      ].join('\n')
    },
  }
}
