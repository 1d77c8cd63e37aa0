// A group is an async generator of rows, `[name, target, unit, figures]`, and of sentences to print under the table.
// A target is the highest ratio that passes, or undefined for a row that only informs.

/** V8's other threads would put their CPU time into whichever side happens to be running. */
const ONE_THREAD = ['--single-threaded']

const STALL_INPUTS = ['events', 'turn', 'chain', 'paste', 'stored', 'command', 'draft', 'rewording']

/** A group that reads the wall clock `runsAlone`. The others count CPU time or bytes. */
export const GROUPS = {
  turn: { rows: async () => (await import('./turn.js')).turnRows(), flags: ONE_THREAD },
  step: { rows: async () => (await import('./step.js')).stepRows(), flags: ONE_THREAD },
  ...Object.fromEntries(
    STALL_INPUTS.map((input) => [
      `stall-${input}`,
      { rows: async () => (await import('./stall.js')).stallRows(input) },
    ]),
  ),
  facts: { rows: async () => (await import('./services.js')).factRows() },
  chain: { rows: async () => (await import('./chain.js')).chainRows() },
  growth: { rows: async () => (await import('./fold.js')).growthRows() },
  memory: { rows: async () => (await import('./services.js')).memoryRows() },
  nights: { rows: async () => (await import('./nights/index.js')).nightRows() },
  fold: { rows: async () => (await import('./fold.js')).liveFoldRows(), runsAlone: true },
  recall: { rows: async () => (await import('./chain.js')).recallRows(), runsAlone: true },
  week: { rows: async () => (await import('./week.js')).weekRows(), runsAlone: true },
  runs: { rows: async () => (await import('./week.js')).runsRows(), runsAlone: true },
  boot: { rows: async () => (await import('./boot.js')).bootRows(), runsAlone: true },
  tab: { rows: async () => (await import('./tab.js')).tabRows(), runsAlone: true },
}
