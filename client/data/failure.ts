import type { Bilingual, RefusalCode } from '../../src/shared/wire.ts'

/** The server's refusal, or `unreachable` when it gave no answer. */
export interface Failure {
  code: RefusalCode | 'unreachable'
  message: Bilingual
}

export function unreachable(error: unknown): Failure {
  const cause = error instanceof Error ? error.message : String(error)
  return { code: 'unreachable', message: { en: `dsh did not answer (${cause}).`, zh: `dsh 没有响应（${cause}）。` } }
}
