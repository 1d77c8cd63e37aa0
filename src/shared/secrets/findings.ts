/** What a search of one log has shown about secrets. It is held in memory only. */
import type { Answer } from '../log/content.ts'
import type { Pausable } from '../slices.ts'
import { isDistinctive, KnownValues } from './known.ts'
import { secretsByLabel } from './labels.ts'
import { CHINESE_NAMES, KEYWORDS } from './names.ts'
import { PIECE_CHARS, searchInPieces } from './pieces.ts'
import { PLACE_HINTS, secretsByPlace } from './places.ts'
import { secretReply } from './replies.ts'
import type { Finder } from './values.ts'

const TEXTS_PER_STEP = 50
const LEAD_CHARS = 200

/** Each pattern must start with a plain character. Grouped by that one, they are searched for about twice as fast. */
function anyOf(patterns: string[]): RegExp {
  const groups = [...Map.groupBy(patterns, (pattern) => pattern.charAt(0))]
  return new RegExp(
    groups.map(([first, some]) => `${first}(?:${some.map((one) => one.slice(1)).join('|')})`).join('|'),
    'i',
  )
}

/** Whole logs are searched, and this rules out most of their texts. */
const HINT = anyOf([...KEYWORDS, ...CHINESE_NAMES, ...PLACE_HINTS])

/** The text before a value that makes it the name of something. */
const NAMES_A_THING = new RegExp(
  [
    // A setting or an option: `POSTGRES_DB: `, `"username": "`, `--host `.
    String.raw`(?:^[\s\d:+-]*|["'_.;&?]|--)(?:db|database|(?:db|user|host)?name|user|host|schema|table|bucket|service|project|namespace)(?:["']?\s?[:=]\s*|(?<=--\w+) )["']?$`,
    // A statement of SQL, or an option of a database's client.
    String.raw`(?:\b(?:create|drop|alter) (?:database|schema|user|role|table)(?: if(?: not)? exists)?|\b(?:psql|pg_\w+) .*-d) ["'\`]?$`,
    // A part of a path, or the path or the host of an address.
    String.raw`(?:(?:^|[\s"'=(])[.~]{0,2}/|://[^\s/]*/)(?:[\w.-]+/)*$|://[^\s/]*@$`,
  ].join('|'),
  'i',
)

/** Words and numbers, as people name things. Anything else is a secret wherever it stands. */
const couldBeName = (value: string): boolean =>
  /^[A-Z]?[a-z]+(?:[A-Z][a-z]+)*\d*(?:[_.-](?:[a-z]+\d*|\d+))*$/.test(value) && isDistinctive(value)

/** The secrets that a label or a place gives away. */
export const byContext: Finder = function* (text) {
  if (!HINT.test(text)) return
  yield* secretsByLabel(text)
  yield* secretsByPlace(text)
}

function isUsedAsName(text: string, start: number, end: number): boolean {
  const near = text.slice(Math.max(0, start - LEAD_CHARS), start)
  const lead = near.slice(near.lastIndexOf('\n') + 1)
  if (!NAMES_A_THING.test(lead)) return false
  return ![...byContext(lead + text.slice(start, end + 1))].some((range) => range && range[1] > lead.length)
}

export class Findings {
  /** Each was labelled as a secret somewhere. */
  readonly values = new Set<string>()
  /** Each was the whole reply to a question for a secret. */
  readonly replies = new Set<string>()
  /** Values that are labelled as secrets, and that the log also uses as ordinary names. */
  readonly names = new Set<string>();

  /** Adds to `values` and `replies`. Most texts are short and hold no hint, so these cost one test each. */
  *readLabels(texts: Iterable<string | Answer>): Pausable<void> {
    let count = 0
    for (const text of texts) {
      if (typeof text !== 'string') {
        const reply = secretReply(text)
        if (reply) for (const found of [this.values, this.replies]) found.add(reply)
      } else if (text.length > PIECE_CHARS || HINT.test(text)) {
        yield* searchInPieces(text, [byContext], (range) => {
          const value = text.slice(...range)
          // A slice would keep the whole text in memory, so the value is copied.
          if (!this.values.has(value) && isDistinctive(value)) this.values.add(structuredClone(value))
        })
      }
      if (++count % TEXTS_PER_STEP === 0) yield
    }
  }

  /** Adds to `names` those of `values` that `texts` use as names. It reads no text if none of them could be one. */
  *readNames(texts: Iterable<string | Answer>, values: readonly Set<string>[]): Pausable<void> {
    const sought = new KnownValues()
    for (const some of values) for (const value of some) yield couldBeName(value) ? sought.add(value) : undefined
    if (sought.isEmpty) return
    const { names } = this
    function* learn(piece: string): Generator<undefined> {
      for (const range of sought.findIn(piece)) {
        if (range && isUsedAsName(piece, ...range)) names.add(structuredClone(piece.slice(...range)))
        yield
      }
    }
    for (const text of texts) if (typeof text === 'string') yield* searchInPieces(text, [learn], () => undefined)
  }
}
