// Tells the daemon when the user has looked at a request or a stop, which quiets its alerts.

import {act, actionOn} from './api.js'
import {byId, isVisible} from './dom.js'

// A page that was left in front at an empty desk must not swallow the push to the phone.
const presentFor = 60_000

let lastInput = Date.now()
let told = ''
/** @type {Row | undefined} */
let shown

function tell() {
  const {top, bottom} = byId('card').getBoundingClientRect()
  const inView = isVisible() && document.hasFocus() && bottom > 0 && top < innerHeight
  const name = `${shown?.id} ${shown?.episode}`
  if (!shown?.episode || name === told || !inView || Date.now() - lastInput > presentFor) return
  told = name
  act(actionOn('mark', shown)).catch(() => { told = '' })
}

/** @param {Row | undefined} row The row whose card is drawn and live. */
export function showing(row) {
  shown = row
  tell()
}

for (const event of ['focus', 'pointerdown', 'pointermove', 'keydown', 'wheel', 'hashchange']) {
  addEventListener(event, () => {
    lastInput = Date.now()
    tell()
  }, {passive: true})
}
addEventListener('scroll', tell, {passive: true})
