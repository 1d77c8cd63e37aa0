/** The summary call's input when it cannot be the conversation itself: the newest of the log, free of secrets, within a size. */
import { onlyReads, startsSubagent, waitsForPerson } from '../../shared/events.ts'
import type { Call, LogEntry } from '../../shared/log-entry.ts'
import { keepEnd, keepEnds, oneLine } from '../../shared/text.ts'
import { estimateTokens } from './brief.ts'
import { judgeOutcome } from './exit-code.ts'
import { type Facts, isRequest } from './facts.ts'
import { newGoalIn } from './summary-instruction.ts'

const MAX_CALL_CHARS = 200
const MAX_OUTPUT_CHARS = 400
/** A skill is long, and says nothing of what happened. */
const MAX_INSTRUCTION_CHARS = 1000
const MIN_ITEM_CHARS = 60

export type Redact = (text: string) => Promise<string>

interface TranscriptInput {
  entries: readonly LogEntry[]
  /** Already redacted. */
  facts: Facts
  earlierSummary: string | undefined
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

async function textOf(entry: LogEntry, max: number, redact: Redact): Promise<string | undefined> {
  const quote = async (label: string, text: string, most = max): Promise<string | undefined> =>
    text.trim() === '' ? undefined : item(label, await redact(text), Math.min(max, most))
  switch (entry.kind) {
    case 'call': {
      const outcome = judgeOutcome(entry.outcome, entry.name, entry.isCommand ? entry.subject : undefined)
      const call = `TOOL ${entry.name} (${outcome === 'unclear' ? 'exit code hidden' : outcome})`
      // On rc.8 a subagent's result is the output of the call that started it.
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

async function within({ entries, facts, earlierSummary, redact }: TranscriptInput, maxChars: number): Promise<string> {
  const part = (divisor: number): number => Math.floor(maxChars / divisor)
  const [first] = facts.said
  const current = facts.said.findLast(isRequest)
  const newGoal = newGoalIn(facts)
  const compaction = entries.findLast((entry) => entry.kind === 'compaction')
  const earlier = await redact(compaction?.summary ?? earlierSummary ?? '')
  const head = [
    first && item('FIRST PROMPT', first.text, part(8)),
    earlier && item('EARLIER SUMMARY', earlier, part(4)),
    // A long turn pushes its own request out, and the notes would then be about the first prompt.
    current && current !== first && !newGoal ? item('LATEST REQUEST', current.text, part(8)) : undefined,
    facts.goal && item(`DSH GOAL (${facts.goal.phase})`, facts.goal.objective, part(8)),
  ]
  const goal = newGoal && item("USER'S GOAL FOR THE NEXT AGENT", newGoal.text, part(8))

  let room = [...head, goal].reduce((left, line) => left - (line ? line.length + 1 : 0), maxChars)
  const newestFirst: string[] = []
  for (const entry of entries.toReversed()) {
    if (room <= MIN_ITEM_CHARS) break
    const text = await textOf(entry, Math.min(room - 1, Math.max(part(8), MIN_ITEM_CHARS)), redact)
    if (!text) continue
    newestFirst.push(text)
    room -= text.length + 1
  }
  return [...head, ...newestFirst.toReversed(), goal].filter(Boolean).join('\n')
}

/** How many tokens a number of characters makes depends on the language, so the transcript is measured and made again. */
export async function transcriptOf(
  input: TranscriptInput,
  { maxChars, maxTokens }: { maxChars: number; maxTokens: number },
): Promise<string> {
  const transcript = await within(input, maxChars)
  const tokens = estimateTokens(transcript)
  if (tokens <= maxTokens || transcript === '') return transcript
  const share = Math.min(0.95, maxTokens / tokens)
  return transcriptOf(input, { maxChars: Math.floor(transcript.length * share), maxTokens })
}
