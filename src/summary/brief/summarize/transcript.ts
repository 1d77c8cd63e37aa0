/** The summary call's input when it cannot be the conversation itself: the newest of the log, free of secrets, within a size. */
import { onlyReads, startsSubagent } from '../../../shared/log/tools.ts'
import { type CallEntry, type Entry, type EntryContent, isByPerson } from '../../log/entry.ts'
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

/** Gives one text of an entry as the model may see it. */
export type Show = (text: string, entry: EntryContent) => Promise<string>

interface TranscriptInput {
  entries: readonly Entry[]
  /** The id of the brief that the log opens with. */
  briefId?: string | undefined
  /** Both goals are free of secrets already. */
  dshGoal?: { objective: string; phase: string } | undefined
  newGoal?: string
  show: Show
}

/** Indented, so that no line of the text can pass for another speaker's. */
const item = (label: string, text: string, max: number): string =>
  keepEnds(`${label}: ${text.replaceAll(/\r\n?|\n/g, '\n  ')}`, max).replaceAll(/\n(?! {2})/g, ' ')

const outcomeOf = (call: CallEntry): string => judgeOutcome(call).replace('unclear', 'exit code hidden')

/** The successor can read a file again, and a job that has ended has its output there. */
function hasTellingOutput({ name, outcome, jobOutputs, changedFiles, readFiles }: CallEntry): boolean {
  if (jobOutputs) return outcome === 'running'
  return outcome !== 'ok' || !(onlyReads(name) || changedFiles.length + readFiles.length > 0)
}

/** A call on one line, and under it the end of its output if there is room. */
function withOutput(call: string, output: string, max: number): string {
  const line = oneLine(call, Math.min(max, MAX_CALL_CHARS))
  const room = max - line.length - 1
  if (output.trim() === '' || room < MIN_ITEM_CHARS) return line
  return `${line}\n${item('  OUTPUT', keepEnd(output.trim(), Math.min(MAX_OUTPUT_CHARS, room >> 1)), room)}`
}

async function textOf(entry: Entry, max: number, show: Show): Promise<string | undefined> {
  const quote = async (label: string, text: string, most = max): Promise<string | undefined> =>
    text.trim() === '' ? undefined : item(label, await show(text, entry), Math.min(max, most))
  switch (entry.kind) {
    case 'job-end': {
      const { call } = entry
      return withOutput(
        `JOB (${outcomeOf(call)}): ${await show(call.subject, call)}`,
        await show(call.output, call),
        max,
      )
    }
    case 'call': {
      const call = `TOOL ${entry.name} (${entry.jobOutputs ? 'running' : outcomeOf(entry)})`
      const subject = await show(entry.subject, entry)
      const output = hasTellingOutput(entry) ? await show(entry.output, entry) : ''
      // A subagent that the agent waited for has its result as the call's output.
      if (startsSubagent(entry.name)) return item(call, `${oneLine(subject, MAX_CALL_CHARS)}\nOUTPUT: ${output}`, max)
      return withOutput(`${call}: ${subject}`, output, max)
    }
    case 'answer':
      return item('USER ANSWERED', `(${await show(entry.question, entry)}) ${await show(entry.text, entry)}`, max)
    case 'person':
      return quote('USER', entry.text)
    case 'agent':
      return quote('AGENT', entry.text)
    case 'subagent':
      return quote('SUBAGENT REPORTED', entry.text)
    case 'plan':
      return quote(`PLAN (${entry.review})`, entry.text)
    case 'instruction':
      return quote(`INSTRUCTION (${entry.source})`, entry.text, MAX_INSTRUCTION_CHARS)
    default:
      return undefined
  }
}

/** The newest items that fit, oldest first. */
async function newest(
  entries: readonly Entry[],
  show: Show,
  { room, maxItem }: { room: number; maxItem: number },
): Promise<{ items: Map<Entry, string>; isWhole: boolean }> {
  const items: [Entry, string][] = []
  let left = room
  let index = entries.length - 1
  for (; index >= 0 && left > MIN_ITEM_CHARS; index--) {
    const entry = entries[index] as Entry
    const text = await textOf(entry, Math.min(left - 1, Math.max(maxItem, MIN_ITEM_CHARS)), show)
    if (!text) continue
    items.push([entry, text])
    left -= text.length + 1
  }
  return { items: new Map(items.toReversed()), isWhole: index < 0 }
}

const sizeOf = (lines: Iterable<string | undefined>): number =>
  [...lines].reduce((sum, line) => sum + (line ? line.length + 1 : 0), 0)

async function within(input: TranscriptInput, maxChars: number): Promise<string> {
  const { entries, briefId, dshGoal, newGoal, show } = input
  const part = (divisor: number): number => Math.floor(maxChars / divisor)
  const quote = async (label: string, entry: Entry | undefined, divisor: number): Promise<string | undefined> =>
    entry && 'text' in entry ? item(label, await show(entry.text, entry), part(divisor)) : undefined
  // The session began with a brief, a subagent's task or the person's first message.
  const brief = entries.findLast((entry) => (entry.kind === 'notice' ? entry.id === briefId : entry.kind === 'task'))
  const prompt = entries.find(({ kind }) => kind === 'person')
  const compaction = entries.findLast(({ kind }) => kind === 'compaction')
  const head = [
    await (brief ? quote('TAKEN OVER WITH', brief, 3) : quote('FIRST PROMPT', prompt, 8)),
    await quote('EARLIER SUMMARY', compaction, 5),
    dshGoal && item(`DSH GOAL (${dshGoal.phase})`, dshGoal.objective, part(12)),
  ]
  const goal = newGoal && item("USER'S GOAL FOR THE NEXT AGENT", newGoal, part(12))
  const room = maxChars - sizeOf([...head, goal, GAP])

  // The person's words have room of their own, or a long turn would push out the message that withdrew an instruction.
  const maxItem = part(8)
  const said = await newest(entries.filter(isByPerson), show, { room: Math.floor(room / 3), maxItem })
  const others = entries.filter((entry) => !said.items.has(entry))
  const rest = await newest(others, show, { room: room - sizeOf(said.items.values()), maxItem })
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
