import { dictionaryOf } from '../../shared/language.ts'
import * as card from './card.ts'
import * as files from './files.ts'
import * as keys from './keys.ts'

export const TEXT = dictionaryOf({ card, files, keys })

export type Texts = typeof TEXT.en
