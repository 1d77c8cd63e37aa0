import { BUNDLE_NAME, type RefusalCode, type Reply } from '../../src/shared/wire.ts'
import { pick, t } from '../text/index.ts'

export interface Failure {
  /** The server's refusal, `unreachable` when dsh gave no answer, or `not-running` when dsh runs without our server half. */
  code: RefusalCode | 'unreachable' | 'not-running'
  text: string
}

export type Answer<T> = { ok: true; value: T } | ({ ok: false } & Failure)

export const noAnswer = (cause: string): Answer<never> => ({
  ok: false,
  code: 'unreachable',
  text: t('unreachable', { cause }),
})

/** Never rejects. The path is relative because the desktop app serves the page from its own scheme. dsh authenticates it. */
export async function post<T>(endpoint: string, payload: unknown): Promise<Answer<T>> {
  const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(payload) }
  const response = await fetch(`api/${BUNDLE_NAME}/${endpoint}`, request).catch((error: Error) => error)
  if (response instanceof Error) return noAnswer(response.message)
  // A refusal of ours is JSON with `ok`, whatever its status; dsh's own 401, 403 and 404 are not.
  const reply = (await response.json().catch(() => null)) as Reply<T> | null
  if (reply?.ok) return reply
  if (reply?.message?.en) return { ok: false, code: reply.code, text: pick(reply.message) }
  if (response.status === 404) return { ok: false, code: 'not-running', text: t('not-running') }
  return noAnswer(`HTTP ${response.status}`)
}
