export function percent(part: number, whole: number): string {
  const share = whole > 0 ? (100 * part) / whole : 0
  return share > 0 && share < 1 ? '<1%' : `${Math.round(share)}%`
}

/** A CSS length for `part` of `whole`, never past 100%. */
export const extent = (part: number, whole: number): string => `${whole > 0 ? Math.min(100, (100 * part) / whole) : 0}%`
