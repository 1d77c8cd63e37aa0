/** The first line of `run-time.ts`. */
import { plural } from '../shared/text.ts'

type Headline = (total: string, steps: number, agents: number, parts: string[]) => string

export const RUN_TIME_TEXT: Record<'en' | 'zh', Headline> = {
  en: (total, steps, agents, parts) =>
    `Time: ${total} in ${plural(steps, 'step')}${agents > 1 ? ` of ${agents} agents` : ''}. ${parts.join(', ')}`,
  zh: (total, steps, agents, parts) =>
    `用时：${total}，${agents > 1 ? `${agents} 个智能体` : ''}共 ${steps} 步。${parts.join('，')}`,
}
