import { useEffect, useReducer } from 'react'

/** Draws the view again every `everyMs`, for what it reads from the clock. With false it rests. */
export function useRedraw(everyMs: number | false): void {
  const [, redraw] = useReducer((count: number) => count + 1, 0)
  useEffect(() => {
    if (!everyMs) return
    const timer = setInterval(redraw, everyMs)
    return () => clearInterval(timer)
  }, [everyMs])
}
