// The table of all runs, and the transcript of one.

export function verdictOf({ error, checks, cap }) {
  if (error) return `not judged: ${error}`
  const verdicts = Object.entries(checks).map(([name, passed]) => `${name}: ${passed ? 'yes' : 'no'}`)
  return [...verdicts, ...(cap ? [`reached the cap on ${cap}`] : [])].join('; ')
}

function show(block) {
  if (block.type === 'tool_use') return `> ${block.name} ${JSON.stringify(block.input)}`
  return block.type === 'tool_result' ? block.content.map(show).join('\n') : (block.text ?? block.thinking)
}

/** The conversation as the model last read it, its last reply, and the workspace. */
export function transcriptOf(result) {
  const { sent, reply } = result.last ?? {}
  const calls = reply?.tools.map(({ name, args }) => show({ type: 'tool_use', name, input: args }))
  const parts = [
    ['verdict', verdictOf(result)],
    ...(sent?.messages ?? []).map(({ role, content }) => [role, ...content.map(show)]),
    ...(reply ? [['assistant', reply.reasoning, reply.text, ...calls]] : []),
    ...Object.entries(result.files).map(([name, { text }]) => [`file ${name}`, text]),
  ]
  return parts.map(([title, ...lines]) => `=== ${title}\n${lines.filter(Boolean).join('\n')}\n`).join('\n')
}

/** A Markdown table of the runs that passed each check, out of those that were judged. */
export function tableOf(tasks, results) {
  const rows = Object.entries(tasks).flatMap(([name, { checks }]) => {
    const arms = ['with', 'without'].map((arm) => results.filter((run) => run.task === name && run.arm === arm))
    const judged = arms.map((runs) => runs.filter(({ error }) => !error))
    const share = (label, groups, counts) => [
      name,
      label,
      ...groups.map((runs) => `${runs.filter(counts).length}/${runs.length}`),
    ]
    const ifAny = (label, groups, counts) => (groups.flat().some(counts) ? [share(label, groups, counts)] : [])
    return [
      ...Object.keys(checks).map((check) => share(check, judged, (run) => run.checks[check])),
      ...ifAny('(reached a cap)', judged, (run) => run.cap),
      ...ifAny('(not judged)', arms, (run) => run.error),
    ]
  })
  const head = ['Task', 'The model', 'With', 'Without']
  const widths = head.map((_, column) => Math.max(...[head, ...rows].map((row) => row[column].length)))
  const line = (row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`
  return [head, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n')
}
