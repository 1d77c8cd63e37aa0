// Checks that a view can be read in a narrow window: nothing is cut off, overlaps or is squeezed into a column.
import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'

export const PHONE_WIDTH = 390

/** dsh animates its columns after a resize, so a layout is judged only once it has had this long to settle. */
const SETTLE_MS = 10_000

/**
 * Runs in the page. Lists what is wrong with the visible texts and controls inside `roots`.
 * Whatever lies inside an element that matches `mayBeCut` may run past that element's edge.
 */
function findLayoutFaults(roots, mayBeCut) {
  const SLACK_PX = 1
  const CONTROLS = 'button, input, select, textarea, [role="switch"]'
  const isVisible = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true })
  const quoted = (text) => JSON.stringify(text.trim().slice(0, 40))

  function textsIn(root) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT)
    const texts = []
    while (walker.nextNode()) {
      const { data, parentElement } = walker.currentNode
      const range = document.createRange()
      // A space at the end of a wrapped line hangs over the edge, so each word is measured by itself.
      const boxes = [...data.matchAll(/\S+/g)].flatMap(({ 0: word, index }) => {
        range.setStart(walker.currentNode, index)
        range.setEnd(walker.currentNode, index + word.length)
        return [...range.getClientRects()]
      })
      if (boxes.length > 0) texts.push({ name: quoted(data), text: data, element: parentElement, boxes })
    }
    return texts
  }

  function controlsIn(root) {
    return [...root.querySelectorAll(CONTROLS)].map((element) => ({
      name: `the control ${quoted(element.ariaLabel ?? (element.textContent || element.id))}`,
      element,
      boxes: [element.getBoundingClientRect()],
    }))
  }

  /** Cuts the boxes down to what their ancestors show. Scrolling down to something is no fault; sideways, it is. */
  function clip(item) {
    let { boxes } = item
    let isCut = false
    let isExcused = false
    let scrollsDown = false
    const parent = item.text ? item.element : item.element.parentElement
    for (let holder = parent; holder; holder = holder.parentElement) {
      const { overflowX, overflowY, position } = getComputedStyle(holder)
      const frame = holder.getBoundingClientRect()
      // Text for screen readers alone sits in a box of one pixel.
      if (position === 'absolute' && frame.width <= 1 && frame.height <= 1) return { ...item, boxes: [], isCut: false }
      isExcused ||= mayBeCut !== undefined && holder.matches(mayBeCut)
      scrollsDown ||= overflowY === 'auto' || overflowY === 'scroll'
      const [clipsX, clipsY] = [overflowX !== 'visible', overflowY !== 'visible']
      const isInView = roots.some((root) => root.contains(holder))
      boxes = boxes.map((box) => {
        const left = clipsX ? Math.max(box.left, frame.left) : box.left
        const right = clipsX ? Math.min(box.right, frame.right) : box.right
        const top = clipsY ? Math.max(box.top, frame.top) : box.top
        const bottom = clipsY ? Math.min(box.bottom, frame.bottom) : box.bottom
        const lostX = box.right - box.left - (right - left) > SLACK_PX
        const lostY = !scrollsDown && bottom - top < (box.bottom - box.top) * 0.75
        isCut ||= !isExcused && (lostX || lostY)
        // What is scrolled out of a frame around the whole view is still compared with its neighbours.
        return isInView ? { left, right, top, bottom } : { left, right, top: box.top, bottom: box.bottom }
      })
      // A dialog is not clipped by what it was opened from.
      if (position === 'fixed') break
    }
    isCut ||= boxes.some(({ left, right }) => right > left && (left < -SLACK_PX || right > innerWidth + SLACK_PX))
    return { ...item, boxes, isCut }
  }

  function isSqueezed({ text, boxes }) {
    const lines = new Set(boxes.map(({ top }) => Math.round(top))).size
    return text !== undefined && !text.trim().includes('\n') && lines >= 3 && text.trim().length / lines <= 2
  }

  /** A glyph's box is taller than its ink, so boxes may share a little of their height. */
  function collide(a, b) {
    const width = Math.min(a.right, b.right) - Math.max(a.left, b.left)
    const height = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top)
    return width > SLACK_PX && height > Math.max(0, Math.min(a.bottom - a.top, b.bottom - b.top) / 3)
  }

  function overlap(a, b) {
    const holds = (control, other) => !control.text && control.element.contains(other.element)
    return !holds(a, b) && !holds(b, a) && a.boxes.some((one) => b.boxes.some((other) => collide(one, other)))
  }

  const outermost = roots.filter((root) => !roots.some((other) => other !== root && other.contains(root)))
  const found = outermost.flatMap((root) => [...textsIn(root), ...controlsIn(root)])
  const items = found.filter(({ element }) => isVisible(element)).map(clip)
  if (items.length === 0) return ['the view shows nothing']
  return items.flatMap((item, index) => [
    ...(item.isCut ? [`${item.name} is cut off`] : []),
    ...(isSqueezed(item) ? [`${item.name} is squeezed into a column`] : []),
    ...items.slice(index + 1).flatMap((other) => (overlap(item, other) ? `${item.name} overlaps ${other.name}` : [])),
  ])
}

/** The faults in everything that `view` matches, as the page is now. */
export const layoutFaults = (view, { mayBeCut } = {}) => view.evaluateAll(findLayoutFaults, mayBeCut)

/**
 * Narrows the window to `width`, asserts that nothing in `view` overlaps or is cut off, and restores the window.
 * `view` is a locator, and may match several elements. Pass one of dsh's own, such as `ui.header`, to check ours
 * against its neighbours too. `mayBeCut` is a selector for what is shortened or scrolls sideways by design.
 */
export async function assertFits(view, { width = PHONE_WIDTH, mayBeCut } = {}) {
  const page = view.page()
  const before = page.viewportSize()
  await page.setViewportSize({ ...before, width })
  const deadline = Date.now() + SETTLE_MS
  let faults
  do {
    await page.evaluate(async () => {
      for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame)
      const moving = document.getAnimations().filter((animation) => animation instanceof CSSTransition)
      await Promise.allSettled(moving.map(({ finished }) => finished))
    })
    faults = await layoutFaults(view, { mayBeCut })
    if (faults.length > 0) await sleep(200)
  } while (faults.length > 0 && Date.now() < deadline)
  await page.setViewportSize(before)
  assert.deepEqual(faults, [], `at ${width} px:\n${faults.join('\n')}`)
}
