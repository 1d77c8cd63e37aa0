import type { Bilingual, RefusalCode } from '../../src/shared/wire.ts'

/** The server's refusal, `unreachable` when dsh gave no answer, or `not-running` when dsh runs without our server half. */
export interface Failure {
  code: RefusalCode | 'unreachable' | 'not-running'
  message: Bilingual
}

/** dsh answered that it has no route of ours. */
export class NotRunning extends Error {}

const NOT_RUNNING: Bilingual = {
  en: 'dsh-pacer is switched off or did not start. dsh’s terminal gives the cause, which is usually a mistake in the pacer row of the profile’s cordis.patch.yml.',
  zh: 'dsh-pacer 已关闭或未能启动。原因见 dsh 的终端输出，通常是 profile 的 cordis.patch.yml 中 pacer 一项写错了。',
}

export function unreachable(error: unknown): Failure {
  if (error instanceof NotRunning) return { code: 'not-running', message: NOT_RUNNING }
  const cause = error instanceof Error ? error.message : String(error)
  return { code: 'unreachable', message: { en: `dsh did not answer (${cause}).`, zh: `dsh 没有响应（${cause}）。` } }
}
