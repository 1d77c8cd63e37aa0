import { dictionaryOf } from '../../language.ts'
import * as accepts from './accepts.ts'
import * as errors from './errors.ts'

export const TEXT = dictionaryOf({ accepts, errors })

export type Texts = typeof TEXT.en
