/** Says why a press did nothing, above the whole page and over a dialog too. Escape or a click elsewhere closes it. */
export function toast(text: string): void {
  const box = document.createElement('p')
  Object.assign(box, { className: 'pacer pacer-notice', popover: 'auto', role: 'alert', textContent: text })
  Object.assign(box.dataset, { pacer: 'toast', tone: 'warn' })
  box.addEventListener('toggle', () => box.matches(':popover-open') || box.remove())
  // A modal dialog makes all that is outside it inert.
  const parent = document.querySelector('dialog:modal') ?? document.body
  parent.append(box)
  box.showPopover()
}
