/** The settings in force, as the browser sees them. */

/** The keys that the settings card writes. They have the same paths in the patch file. */
export interface Tunables {
  introspect: { minOverrunRatio: number; minOverrunMs: number }
  approval: { mode: 'auto' | 'fixed'; fixedMs: number }
  summary: {
    metric: 'total' | 'context'
    /** Absent while nobody has written it. */
    thresholdTokens?: number | undefined
    dryRun: boolean
    handoff: { confirm: boolean }
  }
}

export interface Thresholds {
  basis: 'fixed' | 'cold' | 'learned'
  grantedMs: number
  rejectedMs: number
  samples: number
}

/** The values in force. A subsystem that is off is null. */
export interface Status {
  version: string
  /** The server's clock, to correct a live timer in a browser whose own clock differs. */
  now: number
  locale: 'auto' | 'zh-CN' | 'en-US'
  introspect: Tunables['introspect'] | null
  approval: (Tunables['approval'] & { thresholds: Thresholds; reportDenials: boolean }) | null
  /** Without `thresholdTokens`, `total` uses `defaultTokens` and `context` uses `thresholdRatio` of the window. */
  summary: (Tunables['summary'] & { defaultTokens: number; thresholdRatio: number }) | null
}
