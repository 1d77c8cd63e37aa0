import { dictionaryOf } from '../../shared/language.ts'
import * as causes from './causes.ts'
import * as report from './report.ts'

export const TEXT = dictionaryOf({ causes, report })
