/** `Response.json` with pauses. The trace of a long session has several megabytes. */
import { isObject } from '../json.ts'
import { pause, runInSlices, type Pausable } from '../slices.ts'

const ITEMS_AT_ONCE = 500
const CHUNK_CHARS = 65_536

/** Writes plain data as `JSON.stringify` does. It pauses inside a long list that is reached through objects alone. */
function* writeJson(value: unknown, write: (text: string) => void): Pausable<void> {
  if (Array.isArray(value) && value.length > ITEMS_AT_ONCE) {
    for (let start = 0; start < value.length; start += ITEMS_AT_ONCE) {
      const items = JSON.stringify(value.slice(start, start + ITEMS_AT_ONCE)).slice(1, -1)
      yield write((start === 0 ? '[' : ',') + items)
    }
    return write(']')
  }
  if (!isObject(value)) return write(JSON.stringify(value))
  write('{')
  const fields = Object.entries(value).filter(([, field]) => field !== undefined)
  for (const [index, [key, field]] of fields.entries()) {
    write(`${index === 0 ? '' : ','}${JSON.stringify(key)}:`)
    yield* writeJson(field, write)
  }
  write('}')
}

async function* withPauses(chunks: Buffer[]): AsyncGenerator<Buffer> {
  for (const chunk of chunks) yield await pause().then(() => chunk)
}

/** The body is a stream of chunks, because a body of one piece is copied whole several times, with no pause. */
export async function jsonResponse(value: unknown): Promise<Response> {
  const chunks: Buffer[] = []
  let rest = ''
  const write = (text: string): void => {
    rest += text
    if (rest.length < CHUNK_CHARS) return
    chunks.push(Buffer.from(rest))
    rest = ''
  }
  await runInSlices(writeJson(value, write))
  const body = chunks.length === 0 ? rest : ReadableStream.from(withPauses([...chunks, Buffer.from(rest)]))
  return new Response(body, { headers: { 'content-type': 'application/json' } })
}
