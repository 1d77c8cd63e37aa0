/** The release of a button is not reported when it has opened a native menu. */
const LONGEST_PRESS_MS = 1000

/** Runs `act` at once, or, while a mouse button is down, on its release and so just before the click. */
export function afterPress(act: () => void): void {
  if (!document.documentElement.matches(':active')) return act()
  const timer = setTimeout(finish, LONGEST_PRESS_MS)
  window.addEventListener('mouseup', finish, true)

  function finish() {
    clearTimeout(timer)
    window.removeEventListener('mouseup', finish, true)
    act()
  }
}
