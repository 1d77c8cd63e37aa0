// Made-up credentials, assembled here so that no file holds one in a form that a scanner would report.
import { createHash } from 'node:crypto'

const digest = (seed, encoding) => createHash('sha512').update(seed).digest(encoding)

export const hex = (length, seed = 'hex') => digest(seed, 'hex').slice(0, length)
export const alphanumeric = (length, seed = 'text') =>
  `a1B${digest(seed, 'base64').replaceAll(/\W/g, '')}`.slice(0, length)
export const deepseekKey = (seed) => ['sk', hex(32, seed)].join('-')
export const githubToken = (seed) => ['ghp', alphanumeric(36, seed)].join('_')
