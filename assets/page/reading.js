// Knows whether every line of the open card has been in view, and whether the card has stood still.

import {byId, isVisible} from './dom.js'

const steadyFor = 500
// While the page moves, a line counts once it has stayed in view this long. The End key and a hard fling pass over lines faster.
const glance = 100
// Positions come in fractions of a pixel.
const slack = 2
// The body's padding, which holds no text.
const margin = 12

const [top, body, foot, more] = ['top', 'card-body', 'card-foot', 'more'].map(byId)

export class Reading {
  steady = false
  allSeen = false
  /** A pinch has zoomed the ends of the lines out of view, so scrolling is no reading. */
  cutOff = false
  /** The last press began before the card last came to stand still. */
  #pressedEarly = false
  /** How far down the body has been in view, from its start and with nothing skipped. */
  #seenTo = 0
  /**
   * The part of the body that was in view when it was last measured.
   * @type {{from: number, to: number} | undefined}
   */
  #lastView
  #glancing = 0
  #width = 0
  #timer = 0
  #changed

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed
    for (const view of [window, visualViewport]) {
      view?.addEventListener('scroll', () => this.#measureSoon(), {passive: true})
      view?.addEventListener('resize', () => this.unsettle())
    }
    // Whatever moves the buttons, or brings the page to the front, may put one under a finger that is already on its way.
    const resized = new ResizeObserver(() => {
      document.documentElement.style.setProperty('--top', `${top.offsetHeight}px`)
      document.documentElement.style.setProperty('--foot', `${foot.offsetHeight}px`)
      this.unsettle()
    })
    for (const part of [top, byId('card-head'), body, foot]) resized.observe(part)
    document.addEventListener('visibilitychange', () => this.unsettle())
    addEventListener('focus', () => this.unsettle())
    // So neither a double tap nor a run of taps that was meant for the last card gets through.
    byId('buttons').addEventListener('pointerdown', () => this.steady || this.unsettle())
    // A browser gives a tap to whatever is under the finger as it lifts, even if that was not there when it came down.
    addEventListener('pointerdown', () => { this.#pressedEarly = !this.steady })
    addEventListener('pointerup', () => this.steady && this.#pressedEarly && this.unsettle())
    more.addEventListener('click', () => this.#scrollOn())
  }

  /** Begins a new card. */
  restart() {
    this.#seenTo = 0
    this.#lastView = undefined
    this.allSeen = false
    this.unsettle()
  }

  unsettle() {
    this.steady = false
    this.#pressedEarly = true
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => {
      this.steady = isVisible()
      this.#measure()
      this.#changed()
    }, steadyFor)
    requestAnimationFrame(() => this.#measure())
    this.#changed()
  }

  /** The part of the window that neither bar, nor a phone's keyboard, covers. */
  #room() {
    const from = visualViewport?.offsetTop ?? 0
    return {
      from: Math.max(from, top.getBoundingClientRect().bottom),
      to: Math.min(from + (visualViewport?.height ?? innerHeight), foot.getBoundingClientRect().top),
    }
  }

  #measureSoon() {
    if (this.#glancing) return
    this.#glancing = setTimeout(() => {
      this.#glancing = 0
      this.#measure()
    }, glance)
  }

  #measure() {
    const {top: start, bottom: end, left, right, width, height} = body.getBoundingClientRect()
    if (!isVisible() || !width) return
    const was = {allSeen: this.allSeen, cutOff: this.cutOff}
    const {offsetLeft, width: inView} = visualViewport ?? {offsetLeft: 0, width: innerWidth}
    this.cutOff = left + margin < offsetLeft || right - margin > offsetLeft + inView
    // Lines lie elsewhere once they are wrapped anew.
    if (width !== this.#width) this.#seenTo = this.allSeen ? height : 0
    this.#width = width
    const {from, to} = this.#room()
    // The button that leads on covers some lines, and goes once the last is in view.
    const reach = end <= to + slack || more.hidden ? to : Math.min(to, more.getBoundingClientRect().top)
    const stayed = this.#stayedInView({from: from - start, to: reach - start})
    if (!this.cutOff && stayed.from <= this.#seenTo + slack) this.#seenTo = Math.max(this.#seenTo, Math.min(stayed.to, height))
    this.allSeen = this.#seenTo + slack >= height
    if (this.allSeen !== was.allSeen || this.cutOff !== was.cutOff) this.#changed()
  }

  /**
   * Narrows the part of the body that is in view to what was so a glance ago too.
   * @param {{from: number, to: number}} view
   */
  #stayedInView(view) {
    const last = this.#lastView ?? view
    this.#lastView = view
    if (view.from === last.from) return view
    this.#measureSoon()
    return {from: Math.max(view.from, last.from), to: Math.min(view.to, last.to)}
  }

  /** Scrolls to the first line that has not been in view, and no further than to the card's end. */
  #scrollOn() {
    const {top: start, bottom: end} = body.getBoundingClientRect()
    const {from, to} = this.#room()
    const overlap = 24
    scrollBy(0, Math.min(start + this.#seenTo - from - overlap, Math.max(end - to, 0)))
  }
}
