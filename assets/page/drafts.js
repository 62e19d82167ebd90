// What the user has typed or ticked. It outlives every redraw and reconnect, but it is a prompt, so it stays in memory.

/** @typedef {{options: number[], other: boolean, text: string}} Picks */

/**
 * One text for each session, which serves as a reason or as a reply, and the card for which it was begun.
 * @type {Map<string, {text: string, begunFor: string | undefined}>}
 */
const messages = new Map()

/** @type {Map<string, Picks>} */
const picks = new Map()

/**
 * @param {Card} card
 * @returns {Picks[]} One for each question, to be changed in place.
 */
export function picksFor(card) {
  return (card.questions ?? []).map((question, at) => {
    const key = JSON.stringify([card.session, card.episode, at, question])
    const found = picks.get(key) ?? {options: [], other: false, text: ''}
    picks.set(key, found)
    return found
  })
}

/**
 * A request has an episode of its own. A finish loses its episode once it is seen, so its words stand for it.
 * @param {Card} card
 */
function nameOf(card) {
  return card.digest ? card.episode : JSON.stringify(card.lines ?? [])
}

/** @param {string | undefined} session */
export function messageFor(session) {
  return messages.get(session ?? '')?.text ?? ''
}

/**
 * @param {string} session
 * @param {string} text
 * @param {Card} [card] The card that is shown, once it has arrived.
 */
export function setMessage(session, text, card) {
  if (text) messages.set(session, {text, begunFor: messages.get(session)?.begunFor ?? (card && nameOf(card))})
  else messages.delete(session)
}

/** @param {Card} card */
export function hasEarlierMessage(card) {
  const begunFor = messages.get(card.session)?.begunFor
  return begunFor !== undefined && begunFor !== nameOf(card)
}

/** @param {Card} card */
function freeTextOf(card) {
  return picksFor(card).map(({text}) => text).filter(Boolean).join('\n')
}

/**
 * Keeps the free text of questions that have gone unanswered, so that it can still go as a reply.
 * @param {Card} card
 */
export function keepFreeText(card) {
  const message = messageFor(card.session)
  const text = freeTextOf(card)
  if (!message.includes(text)) setMessage(card.session, message ? `${message}\n${text}` : text, card)
}

/**
 * Undoes keepFreeText for questions that have come back, unless the user has changed the text since.
 * @param {Card} card
 */
export function takeBackFreeText(card) {
  if (messageFor(card.session) === freeTextOf(card)) setMessage(card.session, '')
}

// A reload or a stray swipe back would lose what the open card's fields hold.
addEventListener('beforeunload', event => {
  if ([...document.querySelectorAll('textarea')].some(field => field.value)) event.preventDefault()
})
