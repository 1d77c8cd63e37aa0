import type { Bilingual, SessionLink } from './common.ts'

/** A notification for the browser's bell. One for a wait is listed only while that is open. */
export interface BellNote {
  key: string
  link: SessionLink
  isWait: boolean
  /** It tells of other sessions too. */
  isOfSeveral: boolean
  title: Bilingual
  text: Bilingual
}
