import { testShortForms } from './short-forms.js'

testShortForms('neighbours')
