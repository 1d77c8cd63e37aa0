/** Makes what the command is given. It may leave the machine, so secrets are removed whatever `summary.redactSecrets` says. */
import type { Host } from '../shared/ports/host.ts'
import type { Session } from '../shared/ports/session.ts'
import { findSecrets, SECRET_MARKER, type Secrets } from '../shared/secrets/secrets.ts'
import { oneLine } from '../shared/text.ts'

const MAX_TITLE_CHARS = 100
const MAX_TEXT_CHARS = 500

export type ContentPorts = Pick<Host, 'liveSession' | 'titleOf'>

const collapse = (text: string): string => text.replaceAll(/\s+/g, ' ').trim()

/** A long error is cut before it comes here, and the word at the cut may be half of a secret. */
const withoutCutWords = (text: string): string => text.replaceAll(/(?<![!-~]|\[secret )[!-~]{8,}…/g, '…')

async function firstPromptOf(session: Session): Promise<string> {
  let prompt = ''
  await session.visitEvents((event) => {
    if (event.kind === 'input' && event.fromPerson) prompt ||= event.text?.() ?? ''
  }, 0)
  return prompt
}

/** Until a model has written one, dsh's title is the start of the first prompt, and may end in half of a secret. */
async function cleanTitle(title: string, prompt: string, secrets: Secrets): Promise<string> {
  if (!collapse(prompt).startsWith(title)) return secrets.clean(title)
  const cleaned = collapse(await secrets.clean(prompt))
  return cleaned.startsWith(title) ? title : cleaned.slice(0, cleaned.indexOf(SECRET_MARKER) + SECRET_MARKER.length)
}

/** Each is one line. The title is empty for a session that has none. It reads the whole log, with pauses. */
export async function contentOf(
  host: ContentPorts,
  sessionId: string,
  text: string,
): Promise<{ title: string; text: string }> {
  const session = host.liveSession(sessionId)
  const found = await host.titleOf(sessionId)
  const title = collapse(typeof found === 'object' ? (found.title ?? '') : '')
  function* texts(): Iterable<string> {
    yield* [title, text]
    if (session) yield* session.textsFrom(0).texts
  }
  const secrets = await findSecrets(texts())
  const prompt = session && title ? await firstPromptOf(session) : ''
  return {
    title: oneLine(await cleanTitle(title, prompt, secrets), MAX_TITLE_CHARS),
    text: oneLine(await secrets.clean(withoutCutWords(text)), MAX_TEXT_CHARS),
  }
}
