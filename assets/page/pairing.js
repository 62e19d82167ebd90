// What a browser sees before it is paired, and the QR code that the desk shows to a phone.

import {Refusal, spend} from './api.js'
import {byId, showView} from './dom.js'
import {say} from './words.js'

const field = /** @type {HTMLInputElement} */ (byId('code'))

/**
 * Spends a code, and shows what came of it unless that is a pairing.
 * @param {string} code
 * @returns {Promise<'paired' | 'invited' | 'failed'>}
 */
export async function pairWith(code) {
  byId('pair-failure').textContent = ''
  try {
    const invitation = await spend(code)
    field.value = ''
    if (invitation) showInvitation(invitation)
    return invitation ? 'invited' : 'paired'
  } catch (error) {
    byId('pair-failure').textContent = explain(error)
    return 'failed'
  }
}

/** @param {unknown} error */
function explain(error) {
  if (!(error instanceof Refusal)) return say('pair.unreachable')
  if (error.status === 429) return say('pair.wait')
  return error.status === 422 ? say('pair.wrong') : error.message
}

/** @param {(code: string) => void} use */
export function onTypedCode(use) {
  byId('pair-form').addEventListener('submit', event => {
    event.preventDefault()
    use(field.value)
  })
}

let expiry = 0

/** @param {Invitation} invitation */
function showInvitation({link, code, qr, seconds, local}) {
  const canvas = /** @type {HTMLCanvasElement} */ (byId('qr'))
  canvas.width = canvas.height = qr.length
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'))
  qr.forEach((row, y) => row.forEach((dark, x) => {
    pen.fillStyle = dark ? 'black' : 'white'
    pen.fillRect(x, y, 1, 1)
  }))
  byId('invitation-code').textContent = code
  byId('invitation-link').textContent = link
  byId('invitation-local').hidden = !local
  /** @param {boolean} over */
  const setOver = over => {
    byId('invitation-open').hidden = over
    byId('invitation-over').textContent = over ? say('invite.over') : ''
  }
  setOver(false)
  clearTimeout(expiry)
  expiry = setTimeout(() => setOver(true), seconds * 1000)
  showView('invitation')
}
