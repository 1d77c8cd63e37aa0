import { createRequire } from 'node:module'
import { pathToFileURL } from 'node:url'

/** pnpm links every package of the pinned host here, not only the one that test/dsh names. */
export const HOST_MODULES = new URL('../dsh/node_modules/.pnpm/node_modules/', import.meta.url)

const { resolve } = createRequire(HOST_MODULES)

/** Imports `@deepseek-ai/<name>` from the pinned host, such as `cordis` or `dsh-llm`. */
export const hostPackage = (name) => import(pathToFileURL(resolve(`@deepseek-ai/${name}`)).href)
