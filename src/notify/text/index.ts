import { dictionaryOf } from '../../shared/language.ts'
import * as alert from './alert.ts'
import * as status from './status.ts'

export const TEXT = dictionaryOf({ alert, status })
