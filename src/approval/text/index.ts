import { dictionaryOf } from '../../shared/language.ts'
import * as notice from './notice.ts'
import * as status from './status.ts'

export const TEXT = dictionaryOf({ notice, status })
