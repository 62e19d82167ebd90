// Decides what the foot of a card offers. The daemon judges every answer again.

import {isWhole, sayFor} from './body.js'
import {isAnswered, offersQuestions} from './questions.js'
import {say} from './words.js'

/**
 * @typedef {object} Situation
 * @property {Row} row
 * @property {Card | undefined} card It is undefined until it has arrived.
 * @property {boolean} mayAnswer
 * @property {string} message
 * @property {boolean} steady
 * @property {boolean} allSeen
 *
 * @typedef {object} Offer
 * @property {string} answer One of a card's answers, or reply or dismiss.
 * @property {string} label
 * @property {boolean} ready
 *
 * @typedef {object} Foot
 * @property {Offer[]} offers
 * @property {string} hint
 * @property {string} field The label of the field for text, or nothing if there is none.
 * @property {boolean} unread A yes waits for the rest of the card to be read.
 */

/**
 * @param {Situation} now
 * @returns {Foot}
 */
export function footFor(now) {
  const foot = now.row.state === 'awaiting_input' ? forRequest(now) : forReply(now)
  if (now.row.state === 'awaiting_input' ? now.row.unsure : now.row.light !== 'working') {
    foot.offers.push({answer: 'dismiss', label: say('menu.dismiss'), ready: now.steady})
  }
  if (now.message) foot.field ||= say('page.kept')
  return foot
}

/**
 * @param {Situation} now
 * @returns {Foot}
 */
function forRequest({card, mayAnswer, steady, allSeen}) {
  if (!card) return {offers: [], hint: '', field: '', unread: false}
  const answers = card.route ? card.answers ?? [] : []
  /** @type {Offer[]} */
  const offers = []
  /** @type {(answer: string, ready: boolean) => number} */
  const offer = (answer, ready) => offers.push({answer, label: answer === 'choose' ? say('request.choose') : sayFor(card, answer), ready: steady && ready})
  if (offersQuestions(card)) offer('choose', allSeen && isAnswered(card))
  if (isWhole(card) && answers.includes('allow')) offer('allow', allSeen)
  const unread = offers.length > 0 && !allSeen
  if (answers.includes('deny') && !card.takes_choices) offer('deny', true)
  if (isWhole(card) && answers.includes('allow-session')) offer('allow-session', allSeen)
  const field = card.takes_message && offers.some(({answer}) => answer === 'deny') ? say(card.form === 'plan' ? 'page.feedback' : 'page.reason') : ''
  return {offers, hint: whyNoYes(card, mayAnswer), field, unread}
}

/**
 * @param {Card} card
 * @param {boolean} mayAnswer
 */
function whyNoYes(card, mayAnswer) {
  if (!mayAnswer) return say('page.answers-off')
  if (card.lack === 'terminal') return say('page.terminal')
  // The reason is in English, but only it names the machine or the setting.
  if (!card.route) return card.no_route ?? say('request.lack.dialog')
  return isWhole(card) ? '' : say('page.partial')
}

/**
 * @param {Situation} now
 * @returns {Foot}
 */
function forReply({row, card, mayAnswer, message, steady}) {
  if (row.light === 'working') return {offers: [], hint: '', field: '', unread: false}
  if (!mayAnswer) return {offers: [], hint: say('page.answers-off'), field: '', unread: false}
  const offers = [{answer: 'reply', label: say('page.send'), ready: steady && Boolean(card) && message.trim() !== ''}]
  const hint = card?.lack === 'terminal' ? say('page.terminal') : card?.no_route ?? ''
  return {offers, hint, field: say('page.reply'), unread: false}
}
