/** The kinds of JSON file of which a session can have one. */
import Schema from '@deepseek-ai/schemastery'
import type { Files } from '../ports/host.ts'
import { causeOf } from '../text.ts'

export const VERSION = 1

export interface StoredKind<T> {
  /** Undefined if the session has no such file. If it is damaged, the error names it. */
  read(files: Files, sessionId: string): T | undefined
  write(files: Files, sessionId: string, value: T): Promise<void>
}

/** `fields` gives the schemas by which a file is checked. It is not called before there is one. */
export function storedKind<T extends object>(folder: string[], fields: () => Record<string, Schema>): StoredKind<T> {
  const pathOf = (sessionId: string): string[] => [...folder, `${sessionId}.json`]
  return {
    read(files, sessionId) {
      const text = files.read(pathOf(sessionId))
      if (text === undefined) return undefined
      const check = Schema.object({ version: Schema.const(VERSION).required(), ...fields() }).required() as Schema
      try {
        const { version: _, ...value } = check(JSON.parse(text)) as T & { version: number }
        return value as T
      } catch (error) {
        throw new Error(`${files.locate(pathOf(sessionId))} is damaged: ${causeOf(error)}`, { cause: error })
      }
    },
    write: (files, sessionId, value) => files.write(pathOf(sessionId), JSON.stringify({ version: VERSION, ...value })),
  }
}
