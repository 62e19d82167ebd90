// Shows the text that the user was typing for a session whose row has gone, since no card would show it again.

import {byId, make} from './dom.js'
import {messageFor, setMessage} from './drafts.js'
import {joinParts, say} from './words.js'

/** @type {Map<string, HTMLElement>} */
const items = new Map()

/**
 * @param {Row[]} rows
 * @param {Row} [wasOpen] The row whose card was open before this news.
 */
export function drawOrphans(rows, wasOpen) {
  /** @param {string} session */
  const isOrphan = session => messageFor(session) !== '' && !rows.some(({id}) => id === session)
  for (const session of items.keys()) if (!isOrphan(session)) removeOrphan(session)
  if (wasOpen && isOrphan(wasOpen.id)) addOrphan(wasOpen)
}

export function hideOrphans() {
  for (const session of items.keys()) removeOrphan(session)
}

/** @param {Row} row */
function addOrphan({id, label}) {
  const field = Object.assign(make('textarea', ''), {value: messageFor(id), readOnly: true})
  const discard = make('button', 'cross', '×')
  discard.setAttribute('aria-label', say('page.close'))
  discard.addEventListener('click', () => {
    setMessage(id, '')
    removeOrphan(id)
  })
  const item = make('li', '', make('label', 'quiet', joinParts(label, say('page.kept')), field), discard)
  items.set(id, item)
  byId('orphans').append(item)
}

/** @param {string} session */
function removeOrphan(session) {
  items.get(session)?.remove()
  items.delete(session)
}
