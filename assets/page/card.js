// The one card that is open: it fetches it, draws it, and sends the user's answer to that very card.

import {act, actionOn, fetchCard, Refusal} from './api.js'
import {drawBody} from './body.js'
import {byId, isVisible, make, setText} from './dom.js'
import {hasEarlierMessage, keepFreeText, messageFor, setMessage, takeBackFreeText} from './drafts.js'
import {footFor} from './foot.js'
import {tellFailure, tellOutcome} from './light.js'
import {drawRow} from './list.js'
import {showing} from './looks.js'
import {choicesOf, drawQuestions, offersQuestions} from './questions.js'
import {Reading} from './reading.js'
import {joinParts, say} from './words.js'

const rereadAfter = 3000

const message = /** @type {HTMLTextAreaElement} */ (byId('message'))

export class OpenCard {
  /** @type {Row | undefined} */
  row
  /** @type {Card | undefined} */
  #card
  /** Whether the stream stands, and whether the card was fetched since it last did not. */
  #live = false
  #fresh = false
  #mayAnswer = false
  /**
   * The fetch that is under way, and whether news since it began calls for another.
   * @type {{again: boolean} | undefined}
   */
  #loading
  #rereading = 0
  /** Why the last fetch failed. */
  #trouble = ''
  /**
   * The sessions to which something is on its way.
   * @type {Set<string>}
   */
  #sending = new Set()
  /**
   * The requests that have taken an answer from this page.
   * @type {Set<string>}
   */
  #answered = new Set()
  /** An answer may have reached the open session, which has shown nothing since but what is left of that request. */
  #justAnswered = false
  #drawnButtons = ''
  #reading = new Reading(() => this.#drawFoot())
  #finished

  /** @param {(row: Row) => void} finished Called once a reply or a dismissal has been taken. */
  constructor(finished) {
    this.#finished = finished
    message.addEventListener('input', () => {
      if (this.row) setMessage(this.row.id, message.value, this.#card)
      this.#drawFoot()
    })
  }

  /**
   * Follows the news. No row closes the card.
   * @param {Row | undefined} row
   * @param {boolean} mayAnswer
   * @param {boolean} cardsChanged
   */
  show(row, mayAnswer, cardsChanged) {
    const before = this.row
    this.row = row
    this.#mayAnswer = mayAnswer
    this.#live = true
    byId('card').hidden = !row
    if (row?.id !== before?.id || row?.state !== 'awaiting_input') this.#justAnswered = false
    // A finish that was only seen keeps its card.
    const wasSeen = before?.state === 'done' && row?.state === 'idle'
    if (row?.id !== before?.id || !wasSeen && (row?.episode !== before?.episode || row?.state !== before?.state)) {
      this.#dropFetch()
      this.#take(undefined, row?.id === before?.id)
    }
    if (row && (!this.#fresh || cardsChanged || JSON.stringify(row) !== JSON.stringify(before))) void this.#fetch()
    this.#draw()
  }

  /** The stream has dropped, so nothing that is drawn is known to be true. */
  freeze() {
    this.#live = this.#fresh = false
    this.#dropFetch()
    this.#draw()
  }

  /** Whether this page has answered the open request, may have, or is doing so. */
  get answeredHere() {
    return this.#isSpent() || this.#justAnswered
  }

  /** What the request was about, in a line. */
  get line() {
    return this.#card?.form === 'screen' ? '' : this.#card?.line
  }

  #subject(card = this.#card) {
    return `${card?.session} ${card?.digest ?? this.row?.episode}`
  }

  /** Whether the card takes no further answer now. */
  #isSpent(card = this.#card) {
    return this.#sending.has(card?.session ?? this.row?.id ?? '') || this.#answered.has(this.#subject(card))
  }

  #dropFetch() {
    this.#loading = undefined
    this.#trouble = ''
    clearTimeout(this.#rereading)
  }

  /** One fetch runs at a time. If each made way for the next, none would arrive over a slow link. */
  async #fetch() {
    const {row} = this
    // A hidden page asks for no content, and fetches it when it is shown.
    if (!row || !isVisible()) return
    if (this.#loading) {
      this.#loading.again = true
      return
    }
    clearTimeout(this.#rereading)
    const loading = this.#loading = {again: false}
    let trouble = ''
    const card = await fetchCard(row, '').catch(error => { trouble = error instanceof Refusal ? error.message : say('page.lost') })
    if (loading !== this.#loading) return
    this.#loading = undefined
    this.#trouble = trouble
    // A card of another episode belongs to news that is still on its way.
    const fresh = card !== undefined && (card.row_episode ?? '') === row.episode
    if (fresh && !this.#fresh) this.#reading.unsettle()
    // Between an answer and the news of it, the daemon has only the pane to show.
    if (fresh && (card.route || !this.#isSpent() || !this.#card?.digest)) this.#take(card, true)
    this.#fresh = fresh
    this.#draw()
    // A dialog on a screen can change with no news.
    const byScreen = row.state === 'awaiting_input' && (card?.route ?? 'keys') === 'keys'
    if (loading.again) void this.#fetch()
    else if (byScreen || !fresh) this.#rereading = setTimeout(() => this.#fetch(), rereadAfter)
  }

  /**
   * @param {Card | undefined} card
   * @param {boolean} sameSession
   */
  #take(card, sameSession) {
    const before = this.#card
    const same = card && before && (card.digest ?? JSON.stringify(card.lines)) === (before.digest ?? JSON.stringify(before.lines))
    this.#card = card
    if (same) return
    if (card?.route && card.form !== 'screen') this.#justAnswered = false
    if (before && !this.#isSpent(before)) keepFreeText(before)
    if (card && offersQuestions(card)) takeBackFreeText(card)
    this.#fresh = false
    // The focus never comes to rest on a button by itself, and typing never runs on into another session.
    const focused = document.activeElement
    if (byId('card').contains(focused) && !(focused === message && sameSession)) byId('card-name').focus({preventScroll: true})
    const questions = card && offersQuestions(card) ? drawQuestions(card, () => this.#drawFoot()) : []
    byId('card-body').replaceChildren(...card ? drawBody(card, questions) : [])
    if (card?.digest) scrollTo(0, 0)
    this.#reading.restart()
  }

  #draw() {
    const {row} = this
    const others = this.#card?.others ? say('page.others', {n: this.#card.others}) : ''
    byId('card-name').replaceChildren(...row ? drawRow(row, this.#card?.title, others) : [])
    const draft = messageFor(row?.id)
    if (message.value !== draft) message.value = draft
    this.#drawFoot()
    showing(this.#live && this.#fresh ? row : undefined)
  }

  #drawFoot() {
    const {row} = this
    if (!row) return
    const {steady, allSeen, cutOff} = this.#reading
    const foot = footFor({row, card: this.#card, mayAnswer: this.#mayAnswer, message: message.value, steady, allSeen})
    const sending = message.readOnly = this.#sending.has(row.id)
    setText(byId('hint'), sending ? say('request.sending') : this.#trouble || (foot.unread && cutOff ? say('page.zoomed') : foot.hint))
    setText(byId('earlier'), this.#card && !sending && hasEarlierMessage(this.#card) ? say('page.earlier') : '')
    setText(byId('message-label'), foot.field || byId('message-label').textContent)
    byId('message-box').hidden = !foot.field && document.activeElement !== message
    byId('more').hidden = !foot.unread || cutOff

    // Each card gets new buttons, so that a press which began on one card cannot end on the next.
    const drawn = JSON.stringify([this.#subject(), foot.offers.map(offer => offer.answer)])
    if (drawn !== this.#drawnButtons) byId('buttons').replaceChildren(...foot.offers.map(offer => this.#newButton(offer)))
    this.#drawnButtons = drawn
    byId('buttons').querySelectorAll('button').forEach((button, at) => {
      button.disabled = !(this.#live && this.#fresh && !this.#isSpent() && foot.offers[at].ready)
    })
  }

  /** @param {import('./foot.js').Offer} offer */
  #newButton({answer, label}) {
    const button = make('button', ['allow', 'choose', 'reply'].includes(answer) ? 'yes' : '', label)
    button.dataset.answer = answer
    button.addEventListener('click', () => this.row && this.#card && this.#send(answer, this.row, this.#card))
    return button
  }

  /**
   * @param {string} answer
   * @param {Row} row
   * @param {Card} card
   */
  async #send(answer, row, card) {
    const subject = this.#subject()
    const typed = message.value
    const action = actionFor(answer, row, card, typed.trim())
    this.#sending.add(row.id)
    this.#justAnswered = action.verb === 'answer'
    byId('card-name').focus({preventScroll: true})
    tellFailure('')
    this.#drawFoot()
    try {
      await act(action)
      this.#sending.delete(row.id)
      if (action.text && messageFor(row.id) === typed) setMessage(row.id, '')
      if (answer !== 'dismiss') tellOutcome(joinParts(say(`outcome.${answer}`), row.label, action.verb === 'answer' ? card.line : ''))
      if (action.verb === 'answer') this.#answered.add(subject)
      else this.#finished(row)
    } catch (error) {
      this.#sending.delete(row.id)
      if (this.#card?.digest !== card.digest) keepFreeText(card)
      const refused = error instanceof Refusal && !error.unconfirmed
      if (refused) this.#justAnswered = false
      tellFailure(`${joinParts(say(refused ? 'notice.failed' : 'outcome.unknown'), row.label)}\n${error instanceof Refusal ? error.message : say('page.unknown')}`)
    }
    this.#reading.unsettle()
    this.#draw()
    if (this.#live) void this.#fetch()
  }
}

/**
 * @param {string} answer
 * @param {Row} row
 * @param {Card} card
 * @param {string} text
 * @returns {Action}
 */
function actionFor(answer, row, card, text) {
  if (answer === 'reply') return {...actionOn('prompt', row), text}
  if (answer === 'dismiss') return actionOn('dismiss', row)
  return {
    verb: 'answer', session: card.session, episode: card.episode, digest: card.digest, answer,
    choices: answer === 'choose' ? choicesOf(card) : undefined, text: answer === 'deny' && card.takes_message ? text : undefined,
  }
}
