// The bar at the top: the light, what became of the last answer, and the tab's title.

import {byId, setText} from './dom.js'
import {say} from './words.js'

const outcomeLife = 10_000

/**
 * @param {Light} lit
 * @param {string} spoken
 */
function drawLamps(lit, spoken) {
  byId('lamps').setAttribute('aria-label', spoken)
  for (const lamp of byId('lamps').children) lamp.classList.toggle('lit', lamp.getAttribute('data-light') === lit)
}

/** @param {News} news */
export function drawLight({light, counts, page}) {
  for (const [name, colour] of Object.entries(page.colours)) document.documentElement.style.setProperty('--' + name, colour)
  document.body.classList.remove('lost')
  drawLamps(light, page.spoken)
  setText(byId('roll-up'), page.in_doubt ? `? ${page.roll_up}` : page.roll_up)
  const count = `${counts.waiting || ''}${page.in_doubt ? '?' : ''}`
  document.title = count ? `(${count}) agentlight` : 'agentlight'
}

/** @param {string} why */
export function drawLost(why) {
  document.body.classList.add('lost')
  drawLamps('off', say('page.lost'))
  setText(byId('roll-up'), `${say('page.lost')}\n${why}`.trim())
  document.title = '(?) agentlight'
}

let fading = 0

/** @param {string} text */
export function tellOutcome(text) {
  setText(byId('outcome'), text)
  clearTimeout(fading)
  fading = setTimeout(() => setText(byId('outcome'), ''), outcomeLife)
}

/**
 * A failure stays until the user closes it or tries again.
 * @param {string} text
 */
export function tellFailure(text) {
  byId('failure').hidden = !text
  setText(byId('failure-text'), text)
}

byId('failure-close').addEventListener('click', () => tellFailure(''))
