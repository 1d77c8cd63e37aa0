/**
 * Calls `ask` after `firstMs`, and again after each delay that it resolves to, until the returned function is called.
 * Nothing is asked again while the page is hidden. When the person comes back to it, `ask` is called at once, since
 * dsh tells a page nothing of what another one did.
 */
export function poll(ask: () => Promise<number | undefined>, firstMs?: number): () => void {
  const stopped = new AbortController()
  const { signal } = stopped
  let timer: number | undefined
  let isAsking = false
  async function run(): Promise<void> {
    clearTimeout(timer)
    isAsking = true
    const delayMs = await ask()
    isAsking = false
    if (delayMs !== undefined && !signal.aborted) timer = setTimeout(again, delayMs)
  }
  const again = () => document.hidden || isAsking || run()
  window.addEventListener('focus', again, { signal })
  document.addEventListener('visibilitychange', again, { signal })
  if (firstMs === undefined) void run()
  else timer = setTimeout(again, firstMs)
  return () => {
    stopped.abort()
    clearTimeout(timer)
  }
}
