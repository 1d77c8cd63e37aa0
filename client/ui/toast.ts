/** The browser itself closes a popover at Escape, and then leaves a dialog open. A shortcut may be copying the words. */
const movesOn = ({ key, ctrlKey, metaKey }: KeyboardEvent): boolean => key !== 'Escape' && !ctrlKey && !metaKey

/** Says why a press did nothing, above the whole page and over a dialog too. A key or a click elsewhere closes it. */
export function toast(text: string): void {
  const box = document.createElement('p')
  Object.assign(box, { className: 'pacer pacer-notice', popover: 'auto', role: 'alert', textContent: text })
  Object.assign(box.dataset, { pacer: 'toast', tone: 'warn' })
  const onKey = (event: KeyboardEvent) => movesOn(event) && close()
  function close(): void {
    box.remove()
    window.removeEventListener('keydown', onKey, true)
  }
  window.addEventListener('keydown', onKey, true)
  box.addEventListener('toggle', () => box.matches(':popover-open') || close())
  // A modal dialog makes all that is outside it inert.
  const parent = document.querySelector('dialog:modal') ?? document.body
  parent.append(box)
  box.showPopover()
}
