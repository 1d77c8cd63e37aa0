import { testShortForms } from './short-forms.js'

testShortForms('files')
