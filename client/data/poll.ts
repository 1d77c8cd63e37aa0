/**
 * Calls `ask` now, and again after each delay that it resolves to, until the signal aborts. Nothing is asked again
 * while the page is hidden. When the person comes back to it, `ask` is called at once, since dsh tells a page nothing
 * of what another one did.
 */
export function poll(ask: () => Promise<number | undefined>, signal: AbortSignal): void {
  let timer: number | undefined
  let isAsking = false
  async function run(): Promise<void> {
    clearTimeout(timer)
    isAsking = true
    const delayMs = await ask()
    isAsking = false
    if (delayMs !== undefined) timer = setTimeout(again, delayMs)
  }
  const again = () => signal.aborted || document.hidden || isAsking || run()
  window.addEventListener('focus', again, { signal })
  document.addEventListener('visibilitychange', again, { signal })
  void run()
}
