import assert from 'node:assert/strict'

/** Markdown as a model reads it: each heading outside a fence, with its own lines and its quotations. */
export function sectionsOf(brief) {
  let section = { lines: [], quotes: [] }
  const sections = new Map([['', section]])
  let open
  for (const line of brief.split('\n')) {
    if (open && /^`+$/.test(line) && line.length >= open.fence.length) {
      section.quotes.push(open.lines.join('\n'))
      open = undefined
    } else if (open) open.lines.push(line)
    else if (/^`{3,}$/.test(line)) open = { fence: line, lines: [] }
    else if (line.startsWith('## ')) sections.set(line.slice(3), (section = { lines: [], quotes: [] }))
    else section.lines.push(line)
  }
  assert.equal(open, undefined, 'a fence is left open')
  return sections
}

/** The quotations under one heading; none if there is no such heading. */
export const quotesUnder = (brief, heading) => sectionsOf(brief).get(heading)?.quotes ?? []
