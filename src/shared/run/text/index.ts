import { dictionaryOf } from '../../language.ts'
import * as budget from './budget.ts'
import * as headless from './headless.ts'
import * as spend from './spend.ts'
import * as unlogged from './unlogged.ts'

export const TEXT = dictionaryOf({ budget, headless, spend, unlogged })
