import { createRequire } from 'node:module'
import { pathToFileURL } from 'node:url'

// pnpm links every package of the pinned host here, not only the one that test/dsh names.
const { resolve } = createRequire(new URL('../dsh/node_modules/.pnpm/node_modules/', import.meta.url))

/** Imports `@deepseek-ai/<name>` from the pinned host, such as `cordis` or `dsh-llm`. */
export const hostPackage = (name) => import(pathToFileURL(resolve(`@deepseek-ai/${name}`)).href)
