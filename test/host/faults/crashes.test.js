import { testShortForms } from './short-forms.js'

testShortForms('crashes')
