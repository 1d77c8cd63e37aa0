/** All that a brief is written from, and its assembly. It starts nothing and stores nothing. */
import type { Attachment } from '../../shared/log/content.ts'
import type { Agent } from '../../shared/ports/agent.ts'
import type { Secrets } from '../../shared/secrets/secrets.ts'
import { runInSlices } from '../../shared/slices.ts'
import type { DraftChanges } from '../../shared/wire.ts'
import type { Entry } from '../log/entry.ts'
import { TEXT } from '../text/index.ts'
import type { Facts } from './facts/facts.ts'
import { type BriefInput, renderBrief, type Summary } from './render/brief.ts'
import { estimateTokens } from './render/tokens.ts'

const MAX_ATTACHMENTS = 20
const MAX_IMAGES = 8

/** A successor gets one image for this many tokens that its brief may take. */
const TOKENS_PER_IMAGE = 2000

/** One reading of the chain, from which the brief can be assembled with any summary. Its `facts` are free of secrets. */
export interface Material extends Omit<BriefInput, 'summary' | 'hasAttachments'> {
  agent: Agent
  /** The id of the brief that the log opens with. */
  briefId: string | undefined
  /** How many tokens the brief may take. */
  maxTokens: number
  changes: DraftChanges
  /** The log, secrets included. */
  entries: Entry[]
  /** The facts before the person's changes, secrets included. The ids of the changes refer to these. */
  logged: Facts
  /** Those of the messages that the person has left in, oldest first. */
  attachments: Attachment[]
  redact: Secrets['clean']
}

export interface Brief {
  text: string
  /** Newest first. A brief in fewer tokens goes without them. */
  attachments: Attachment[]
  /** The same brief in fewer tokens, or as short as it can be. */
  within(this: void, maxTokens: number): Promise<string>
}

function newestAttachments({ attachments, maxTokens }: Material): Attachment[] {
  const distinct = new Map(attachments.toReversed().map((one) => [JSON.stringify(one.reference), one]))
  let imagesLeft = Math.min(MAX_IMAGES, Math.floor(maxTokens / TOKENS_PER_IMAGE))
  return [...distinct.values()].filter(({ isImage }) => !isImage || imagesLeft-- > 0).slice(0, MAX_ATTACHMENTS)
}

/** Calls no model. It rejects with a Refusal if the brief cannot be made to fit. */
export async function assembleBrief(material: Material, summary: Summary | undefined): Promise<Brief> {
  const attachments = newestAttachments(material)
  const render = (maxTokens: number, hasAttachments = false): Promise<string> =>
    runInSlices(renderBrief({ ...material, summary, hasAttachments }, maxTokens))
  const text = await render(material.maxTokens, attachments.length > 0)
  const tokens = estimateTokens(text)
  if (tokens >= material.maxTokens) throw TEXT.refusal((t) => t.brief.tooLong(tokens, material.maxTokens))
  return { text, attachments, within: render }
}
