/** The summary call's input when it cannot be the conversation itself: the newest of the log, free of secrets, within a size. */
import { onlyReads, startsSubagent, waitsForPerson } from '../../../shared/log/tools.ts'
import type { Call, Entry } from '../../log/entry.ts'
import { keepEnd, oneLine } from '../../../shared/text.ts'
import { keepEnds } from '../../cut-middle.ts'
import { judgeOutcome } from '../facts/exit-code.ts'
import { estimateTokens } from '../render/tokens.ts'

const MAX_CALL_CHARS = 200
const MAX_OUTPUT_CHARS = 400
/** A skill is long, and says nothing of what happened. */
const MAX_INSTRUCTION_CHARS = 1000
const MIN_ITEM_CHARS = 60

const GAP = '[older entries left out]'

export type Redact = (text: string) => Promise<string>

interface TranscriptInput {
  entries: readonly Entry[]
  /** The id of the brief that the log opens with. */
  briefId?: string | undefined
  /** Both goals are free of secrets already. */
  dshGoal?: { objective: string; phase: string } | undefined
  newGoal?: string
  redact: Redact
}

/** Indented, so that no line of the text can pass for another speaker's. */
const item = (label: string, text: string, max: number): string =>
  keepEnds(`${label}: ${text.replaceAll(/\r\n?|\n/g, '\n  ')}`, max).replaceAll(/\n(?! {2})/g, ' ')

/** The successor can read a file again, and the person's answer is an entry of its own. */
const hasTellingOutput = ({ name, outcome, changedFiles, readFiles }: Call): boolean =>
  outcome !== 'ok' || !(onlyReads(name) || waitsForPerson(name) || changedFiles.length + readFiles.length > 0)

/** A call or a job on one line, and under it the end of its output if there is room. */
function withOutput(call: string, output: string, max: number): string {
  const line = oneLine(call, Math.min(max, MAX_CALL_CHARS))
  const room = max - line.length - 1
  if (output.trim() === '' || room < MIN_ITEM_CHARS) return line
  return `${line}\n${item('  OUTPUT', keepEnd(output.trim(), Math.min(MAX_OUTPUT_CHARS, room >> 1)), room)}`
}

async function textOf(entry: Entry, max: number, redact: Redact): Promise<string | undefined> {
  const quote = async (label: string, text: string, most = max): Promise<string | undefined> =>
    text.trim() === '' ? undefined : item(label, await redact(text), Math.min(max, most))
  switch (entry.kind) {
    case 'call': {
      const outcome = judgeOutcome(entry)
      const call = `TOOL ${entry.name} (${outcome === 'unclear' ? 'exit code hidden' : outcome})`
      // A subagent that the agent waited for has its result as the call's output.
      if (startsSubagent(entry.name))
        return quote(call, `${oneLine(await redact(entry.subject), MAX_CALL_CHARS)}\nOUTPUT: ${entry.output}`)
      const output = hasTellingOutput(entry) ? await redact(entry.output) : ''
      return withOutput(`${call}: ${await redact(entry.subject)}`, output, max)
    }
    case 'job':
      return withOutput(`JOB (${entry.outcome}): ${await redact(entry.command)}`, await redact(entry.output), max)
    case 'answers':
      return quote('USER ANSWERED', entry.answers.map(({ question, text }) => `(${question}) ${text}`).join('\n'))
    case 'message':
      return entry.from === 'person' ? quote('USER', entry.text) : undefined
    case 'assistant':
      return quote('AGENT', entry.text)
    case 'subagent-result':
      return quote('SUBAGENT REPORTED', entry.text)
    case 'plan':
      return quote(`PLAN (${entry.review})`, entry.text)
    case 'instruction':
      return quote(`INSTRUCTION (${entry.source})`, entry.text, MAX_INSTRUCTION_CHARS)
    default:
      return undefined
  }
}

const isByPerson = (entry: Entry): boolean =>
  entry.kind === 'answers' || (entry.kind === 'message' && entry.from === 'person')

/** What the session began with: a brief, a subagent's task or the person's first message. */
async function openingOf({ entries, briefId, redact }: TranscriptInput, maxChars: number): Promise<string | undefined> {
  const isHandedOver = (entry: Entry): boolean =>
    entry.kind === 'notice' ? entry.id === briefId : entry.kind === 'message' && entry.from === 'task'
  const handedOver = entries.findLast(isHandedOver)
  const first = handedOver ?? entries.find(({ kind }) => kind === 'message')
  if (!first || !('text' in first)) return undefined
  const [label, share] = handedOver ? ['TAKEN OVER WITH', 3] : ['FIRST PROMPT', 8]
  return item(label, await redact(first.text), Math.floor(maxChars / share))
}

/** The newest items that fit, oldest first. */
async function newest(
  entries: readonly Entry[],
  redact: Redact,
  { room, maxItem }: { room: number; maxItem: number },
): Promise<{ items: Map<Entry, string>; isWhole: boolean }> {
  const items: [Entry, string][] = []
  let left = room
  let index = entries.length - 1
  for (; index >= 0 && left > MIN_ITEM_CHARS; index--) {
    const entry = entries[index] as Entry
    const text = await textOf(entry, Math.min(left - 1, Math.max(maxItem, MIN_ITEM_CHARS)), redact)
    if (!text) continue
    items.push([entry, text])
    left -= text.length + 1
  }
  return { items: new Map(items.toReversed()), isWhole: index < 0 }
}

const sizeOf = (lines: Iterable<string | undefined>): number =>
  [...lines].reduce((sum, line) => sum + (line ? line.length + 1 : 0), 0)

async function within(input: TranscriptInput, maxChars: number): Promise<string> {
  const { entries, dshGoal, newGoal, redact } = input
  const part = (divisor: number): number => Math.floor(maxChars / divisor)
  const compaction = entries.findLast((entry) => entry.kind === 'compaction')
  const head = [
    await openingOf(input, maxChars),
    compaction && item('EARLIER SUMMARY', await redact(compaction.summary), part(5)),
    dshGoal && item(`DSH GOAL (${dshGoal.phase})`, dshGoal.objective, part(12)),
  ]
  const goal = newGoal && item("USER'S GOAL FOR THE NEXT AGENT", newGoal, part(12))
  const room = maxChars - sizeOf([...head, goal, GAP])

  // The person's words have room of their own, or a long turn would push out the message that withdrew an instruction.
  const maxItem = part(8)
  const said = await newest(entries.filter(isByPerson), redact, { room: Math.floor(room / 3), maxItem })
  const others = entries.filter((entry) => !said.items.has(entry))
  const rest = await newest(others, redact, { room: room - sizeOf(said.items.values()), maxItem })
  const items = entries.flatMap((entry) => said.items.get(entry) ?? rest.items.get(entry) ?? [])
  return [...head, !rest.isWhole && GAP, ...items, goal].filter(Boolean).join('\n')
}

/** How many tokens a number of characters makes depends on the language, so the transcript is measured and made again. */
export async function transcriptOf(
  input: TranscriptInput,
  { maxChars, maxTokens }: { maxChars: number; maxTokens: number },
): Promise<string> {
  const transcript = await within(input, maxChars)
  const tokens = estimateTokens(transcript)
  if (tokens <= maxTokens || maxChars <= GAP.length) return transcript
  const share = Math.min(0.95, maxTokens / tokens)
  return transcriptOf(input, { maxChars: Math.floor(transcript.length * share), maxTokens })
}
