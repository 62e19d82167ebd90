// What the user has typed or ticked. It outlives every redraw and reconnect, but it is a prompt, so it stays in memory.

/** @typedef {{options: number[], other: boolean, text: string}} Picks */

/**
 * One text for each session, which serves as a reason or as a reply.
 * @type {Map<string, string>}
 */
export const messages = new Map()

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
 * Keeps the free text of questions that have gone unanswered, so that it can still go as a reply.
 * @param {Card} card
 */
export function keepFreeText(card) {
  for (const {text} of picksFor(card)) {
    const message = messages.get(card.session) ?? ''
    if (!message.includes(text)) messages.set(card.session, message ? `${message}\n${text}` : text)
  }
}
