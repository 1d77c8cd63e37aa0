import { findValues, secretsFrom } from '../../shared/secrets/secrets.ts'

export { SECRET_MARKER } from '../../shared/secrets/secrets.ts'

export type Redact = (text: string) => Promise<string>

/** A redactor remembers what it finds, because an agent repeats a password without its label. */
export async function loadRedactor(enabled: boolean): Promise<Redact> {
  if (!enabled) return async (text) => text
  const found = new Set<string>()
  let secrets = await secretsFrom([])
  return async (text) => {
    const before = found.size
    for (const value of await findValues([text])) found.add(value)
    if (found.size > before) secrets = await secretsFrom([found])
    return secrets.clean(text)
  }
}
