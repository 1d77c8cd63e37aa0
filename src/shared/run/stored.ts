import type { Files } from '../ports/host.ts'
import { causeOf } from '../text.ts'

/** Undefined if there is no such file. If `check` refuses its JSON, the error names the file. */
export function readStored<T>(files: Files, path: string[], check: (json: unknown) => T): T | undefined {
  const text = files.read(path)
  try {
    return text === undefined ? undefined : check(JSON.parse(text))
  } catch (error) {
    throw new Error(`${files.locate(path)} is damaged: ${causeOf(error)}`, { cause: error })
  }
}
