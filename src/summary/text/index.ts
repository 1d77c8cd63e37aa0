/** The texts of the summary subsystem, by topic. */
import { dictionaryOf } from '../../shared/language.ts'
import * as brief from './brief.ts'
import * as caution from './caution.ts'
import * as command from './command.ts'
import * as draft from './draft.ts'
import * as note from './note.ts'
import * as notice from './notice.ts'
import * as outcome from './outcome.ts'
import * as reason from './reason.ts'
import * as recall from './recall.ts'
import * as refusal from './refusal.ts'
import * as status from './status.ts'
import * as summaryCall from './summary-call.ts'

export const TEXT = dictionaryOf({
  brief,
  caution,
  command,
  draft,
  note,
  notice,
  outcome,
  reason,
  recall,
  refusal,
  status,
  summaryCall,
})
