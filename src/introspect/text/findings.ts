/**
 * The words of each finding. A sentence states only what the log proves. The model follows advice as an instruction,
 * so a kind has none unless it is safe in every case.
 */
import { formatDuration as time } from '../../shared/duration.ts'
import { formatMoney } from '../../shared/spend/spend.ts'
import { formatCount, plural } from '../../shared/text.ts'
import type { Evidence, FindingKind } from '../../shared/wire.ts'

/** The average waits for the first token with a context of `tokens` or more, and with a smaller one. */
export interface ContextEffect {
  tokens: number
  largeMs: number
  smallMs: number
}

/** `parts` has the count of each part, by its key. */
type Seen = Omit<Evidence, 'parts'> & {
  parts: Record<string, number>
  activeMs: number
  context: ContextEffect | undefined
}

interface Wording {
  sentence: Record<FindingKind, (seen: Seen) => string>
  advice: Partial<Record<FindingKind | 'large-context', string>>
}

const times = (count: number): string => (count === 1 ? 'once' : count === 2 ? 'twice' : plural(count, 'time'))
const percent = (ms: number, wholeMs: number): string => `${Math.floor((ms * 100) / wholeMs)}%`

export const en: Wording = {
  sentence: {
    'repeated-command'({ subject, count, ms, failed }) {
      const failures = failed === 0 ? '' : `, and failed ${failed === count ? 'each time' : times(failed)}`
      return `\`${subject}\` ran ${times(count)} for ${time(ms)}${failures}.`
    },
    'no-progress': ({ subject, count, ms }) =>
      subject
        ? `A call of \`${subject}\` was repeated and failed in the same way ${times(count)}, over ${time(ms)}.`
        : `${plural(count, 'round')} of the goal made no call, or only calls that failed or gave a result seen before.`,
    sleeping: ({ count, ms }) => `${plural(count, 'command')} spent ${time(ms)} in \`sleep\`.`,
    timeout: ({ subject, count, ms, parts: { background } }) =>
      `\`${subject}\` timed out ${count === 1 ? 'after' : `${times(count)}, after a total of`} ${time(ms)}.` +
      (background ? ` It went on in the background${count === 1 ? '' : ` ${times(background)}`}.` : ''),
    'slow-call'({ subject, count, ms, parts }) {
      if (parts.job) return `Waiting for \`${subject}\` took ${time(ms)}, in ${plural(count, 'call')}.`
      return `${count === 1 ? 'One call' : `${count} slow calls`} of \`${subject}\` took ${time(ms)}.`
    },
    'serial-reads': ({ count, ms }) =>
      `${count} reads took one step each, which added ${time(ms)} of waiting for the model.`,
    'first-token': ({ ms, count, activeMs, context }) =>
      `Waiting for the first token took ${time(ms)} in ${plural(count, 'request')}, ${percent(ms, activeMs)} of the active time.` +
      (context
        ? ` The average was ${time(context.largeMs)} with ${formatCount(context.tokens)} tokens of context or more, and ${time(context.smallMs)} with fewer.`
        : ''),
    thinking: ({ ms, activeMs }) => `Thinking took ${time(ms)}, ${percent(ms, activeMs)} of the active time.`,
    'cache-miss'({ count, ms, tokens, extraCost, parts: { change, pause } }) {
      const cameAfter = (some: number, what: string): string => ` ${count === 1 ? 'It' : some} came after ${what}.`
      return (
        `${plural(count, 'request')} missed the prompt cache for ${formatCount(tokens)} tokens${ms >= 1000 ? `, and started ${time(ms)} later` : ''}.` +
        (change ? cameAfter(change, 'a change of the model, its settings or the tools') : '') +
        (pause ? cameAfter(pause, 'a pause of over 5m') : '') +
        (extraCost?.amount ? ` That cost about ${formatMoney(extraCost.amount, extraCost.currency)} more.` : '')
      )
    },
    retries: ({ count, ms }) =>
      `${plural(count, 'model request')} failed and had to be sent again, which took ${time(ms)}.`,
    compaction: ({ count, ms }) => `Compaction ran ${times(count)} for ${time(ms)}.`,
    'repeated-approval': ({ subject, count, ms }) =>
      `\`${subject}\` needed approval ${times(count)}, and waited ${time(ms)}.`,
  },
  advice: {
    'serial-reads': 'Reads that do not depend on each other can share one step.',
    'large-context': 'An earlier handoff keeps the context smaller.',
    thinking: 'A lower reasoning effort is faster for routine work.',
    retries: "Check the provider's status and rate limits.",
    compaction: 'An earlier handoff can take its place.',
  },
}

export const zh: Wording = {
  sentence: {
    'repeated-command'({ subject, count, ms, failed }) {
      const failures = failed === 0 ? '' : failed === count ? '，每次都失败' : `，其中 ${failed} 次失败`
      return `\`${subject}\` 运行了 ${count} 次，共 ${time(ms)}${failures}。`
    },
    'no-progress': ({ subject, count, ms }) =>
      subject
        ? `\`${subject}\` 的同一调用以同样的方式失败了 ${count} 次，历时 ${time(ms)}。`
        : `目标有 ${count} 轮没有任何调用，或其调用只有失败和见过的结果。`,
    sleeping: ({ count, ms }) => `${count} 条命令在 \`sleep\` 上花了 ${time(ms)}。`,
    timeout: ({ subject, count, ms, parts: { background } }) =>
      `\`${subject}\` 超时 ${count} 次，共等了 ${time(ms)}。` +
      (background ? `有 ${background} 次转入后台继续运行。` : ''),
    'slow-call': ({ subject, count, ms, parts }) =>
      parts.job
        ? `等待 \`${subject}\` ${count} 次，用时 ${time(ms)}。`
        : `\`${subject}\` 有 ${count} 次调用很慢，用时 ${time(ms)}。`,
    'serial-reads': ({ count, ms }) => `${count} 次读取各占一步，多等了模型 ${time(ms)}。`,
    'first-token': ({ ms, count, activeMs, context }) =>
      `${count} 次请求等待首个 token 共 ${time(ms)}，占有效时间的 ${percent(ms, activeMs)}。` +
      (context
        ? `上下文达到 ${formatCount(context.tokens)} 个 token 时平均等待 ${time(context.largeMs)}，不到时为 ${time(context.smallMs)}。`
        : ''),
    thinking: ({ ms, activeMs }) => `思考用了 ${time(ms)}，占有效时间的 ${percent(ms, activeMs)}。`,
    'cache-miss': ({ count, ms, tokens, extraCost, parts: { change, pause } }) =>
      `${count} 次请求有 ${formatCount(tokens)} 个 token 未命中提示缓存${ms >= 1000 ? `，晚了 ${time(ms)} 才开始输出` : ''}。` +
      (change ? `有 ${change} 次发生在模型、其设置或工具变更之后。` : '') +
      (pause ? `有 ${pause} 次发生在超过 5m 的停顿之后。` : '') +
      (extraCost?.amount ? `因此多花了约 ${formatMoney(extraCost.amount, extraCost.currency)}。` : ''),
    retries: ({ count, ms }) => `${count} 次模型请求失败后重发，用了 ${time(ms)}。`,
    compaction: ({ count, ms }) => `上下文压缩了 ${count} 次，共 ${time(ms)}。`,
    'repeated-approval': ({ subject, count, ms }) => `\`${subject}\` 请求审批 ${count} 次，共等了 ${time(ms)}。`,
  },
  advice: {
    'serial-reads': '互不依赖的读取可以放在同一步里。',
    'large-context': '更早交接可以让上下文保持较小。',
    thinking: '常规工作调低推理强度会更快。',
    retries: '请检查服务商的状态与限流。',
    compaction: '更早交接可以代替压缩。',
  },
}
