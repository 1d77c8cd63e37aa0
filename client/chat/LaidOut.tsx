import { type ReactNode, useMemo } from 'react'
import { CodeSpans } from '../ui/CodeSpans.tsx'
import { indent } from '../ui/json.ts'
import { Meter } from '../ui/Meter.tsx'
import { type Block, type TableRow, toBlocks } from './blocks.ts'

/** A quotation is shown letter for letter, unless it is plainly a model's Markdown. */
const IS_MARKDOWN = /^(?:#{2,6} \S|(?:[-*] |\d+\. )?\*\*[^*\n]+\*\*)/m
const FIGURE = /^[<>]?\d.{0,9}$/
const BULLET = /^( *)[-*] /
const INLINE_MARK = /(`[^`]+`|\*\*[^*]+\*\*)/

function Marked({ text }: { text: string }) {
  return text
    .replace(BULLET, '$1• ')
    .split(INLINE_MARK)
    .map((part, index) => {
      if (index % 2 === 0) return part
      return part.startsWith('`') ? (
        <code key={index}>{part.slice(1, -1)}</code>
      ) : (
        <b key={index}>{part.slice(2, -2)}</b>
      )
    })
}

function Table({ rows }: { rows: TableRow[] }) {
  const columns = rows.reduce((most, { cells }) => Math.max(most, cells.length), 0)
  const hasGauges = rows.some(({ gauge }) => gauge !== undefined)
  return (
    <table data-gauges={hasGauges}>
      <tbody>
        {rows.map(({ gauge, cells, startsLate, isPart }, row) => {
          const blanks = Array<string>(columns - cells.length).fill('')
          return (
            <tr key={row} data-part={isPart}>
              {hasGauges && <td>{gauge !== undefined && <Meter value={gauge} />}</td>}
              {(startsLate ? [...blanks, ...cells] : [...cells, ...blanks]).map((cell, column) => (
                <td key={column} data-figure={FIGURE.test(cell)}>
                  {cell}
                </td>
              ))}
            </tr>
          )
        })}
      </tbody>
    </table>
  )
}

interface Props {
  text: string
  isMarkdown?: boolean
  /** Draws a sentence of ours. A quotation, a table and code never go through it. */
  sentence?: (text: string) => ReactNode
}

function BlockView({ block, isMarkdown, sentence }: Omit<Props, 'text'> & { block: Block }) {
  const words = (text: string) => (isMarkdown ? <Marked text={text} /> : <CodeSpans text={text} plain={sentence} />)
  switch (block.kind) {
    case 'heading':
      return <h4>{words(block.text)}</h4>
    case 'code':
      return <pre tabIndex={0}>{indent(block.text)}</pre>
    case 'table':
      return <Table rows={block.rows} />
    case 'quote':
      if (isMarkdown) return <pre tabIndex={0}>{block.text}</pre>
      return (
        <blockquote>{IS_MARKDOWN.test(block.text) ? <LaidOut text={block.text} isMarkdown /> : block.text}</blockquote>
      )
    case 'line':
      return (
        <div data-after-blank={block.afterBlank}>
          <p>{words(block.text)}</p>
          {block.details.length > 0 && (
            <ul>
              {block.details.map((detail, index) => (
                <li key={index}>{words(detail)}</li>
              ))}
            </ul>
          )}
        </div>
      )
  }
}

/** A command's answer or a message to the model. The text itself cannot make a link, an image or HTML. */
export function LaidOut({ text, ...options }: Props) {
  const blocks = useMemo(() => toBlocks(text), [text])
  return (
    <div className="pacer-text">
      {blocks.map((block, index) => (
        <BlockView key={index} block={block} {...options} />
      ))}
    </div>
  )
}
