// The one card that is open: it fetches it, draws it, and sends the user's answer to that very card.

import {act, actionOn, fetchCard, Refusal} from './api.js'
import {drawBody} from './body.js'
import {byId, isVisible, make, setText} from './dom.js'
import {keepFreeText, messages} from './drafts.js'
import {footFor} from './foot.js'
import {tellFailure, tellOutcome} from './light.js'
import {drawRow} from './list.js'
import {showing} from './looks.js'
import {choicesOf, drawQuestions, offersQuestions} from './questions.js'
import {Reading} from './reading.js'
import {joinParts, say} from './words.js'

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
  /** Goes up with each fetch, so that only the last one counts. */
  #fetches = 0
  /**
   * The requests that this page has an answer on its way to, or has answered.
   * @type {Map<string, 'sending' | 'sent'>}
   */
  #answers = new Map()
  #drawnButtons = ''
  #reading = new Reading(() => this.#drawFoot())
  #finished

  /** @param {(row: Row) => void} finished Called once a reply or a dismissal has been taken. */
  constructor(finished) {
    this.#finished = finished
    message.addEventListener('input', () => {
      if (this.row) messages.set(this.row.id, message.value)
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
    // A finish that was only seen keeps its card.
    const wasSeen = before?.state === 'done' && row?.state === 'idle'
    if (row?.id !== before?.id || !wasSeen && (row?.episode !== before?.episode || row?.state !== before?.state)) {
      this.#fetches++
      this.#take(undefined, row?.id === before?.id)
    }
    if (row && (!this.#fresh || cardsChanged || JSON.stringify(row) !== JSON.stringify(before))) void this.#fetch()
    this.#draw()
  }

  /** The stream has dropped, so nothing that is drawn is known to be true. */
  freeze() {
    this.#live = this.#fresh = false
    this.#fetches++
    this.#draw()
  }

  /** A dialog on a screen can change with no news, so a card that depends on one is read again. */
  beat() {
    const byScreen = this.row?.state === 'awaiting_input' && (this.#card?.route ?? 'keys') === 'keys'
    if (this.row && (byScreen || !this.#fresh)) void this.#fetch()
  }

  /** Whether this page has answered the open request, or is doing so. */
  get answeredHere() {
    return this.#answers.has(this.#subject())
  }

  /** What the request was about, in a line. */
  get line() {
    return this.#card?.form === 'screen' ? '' : this.#card?.line
  }

  #subject() {
    return `${this.row?.id} ${this.#card?.digest ?? this.row?.episode}`
  }

  async #fetch() {
    const {row} = this
    const turn = ++this.#fetches
    // A hidden page asks for no content, and fetches it when it is shown.
    const card = row && isVisible() ? await fetchCard(row, '').catch(() => undefined) : undefined
    if (turn !== this.#fetches) return
    // A card of another episode belongs to news that is still on its way.
    const fresh = card !== undefined && (card.row_episode ?? '') === row?.episode
    if (fresh && !this.#fresh) this.#reading.unsettle()
    // Between an answer and the news of it, the daemon has only the pane to show.
    if (fresh && (card.route || !this.answeredHere || !this.#card?.digest)) this.#take(card, true)
    this.#fresh = fresh
    this.#draw()
  }

  /**
   * @param {Card | undefined} card
   * @param {boolean} sameSession
   */
  #take(card, sameSession) {
    const before = this.#card
    const same = card && before && (card.digest ?? JSON.stringify(card.lines)) === (before.digest ?? JSON.stringify(before.lines))
    if (before && !same && !(card && offersQuestions(card)) && !this.#answers.has(`${before.session} ${before.digest}`)) keepFreeText(before)
    this.#card = card
    if (same) return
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
    const draft = messages.get(row?.id ?? '') ?? ''
    if (message.value !== draft) message.value = draft
    this.#drawFoot()
    showing(this.#live && this.#fresh ? row : undefined)
  }

  #drawFoot() {
    const {row} = this
    if (!row) return
    const {steady, allSeen} = this.#reading
    const foot = footFor({row, card: this.#card, mayAnswer: this.#mayAnswer, message: message.value, steady, allSeen})
    const answer = this.#answers.get(this.#subject())
    setText(byId('hint'), answer === 'sending' ? say('request.sending') : foot.hint)
    setText(byId('message-label'), foot.field || byId('message-label').textContent)
    byId('message-box').hidden = !foot.field && document.activeElement !== message
    byId('more').hidden = !foot.unread

    // Each card gets new buttons, so that a press which began on one card cannot end on the next.
    const drawn = JSON.stringify([this.#subject(), foot.offers.map(offer => offer.answer)])
    if (drawn !== this.#drawnButtons) byId('buttons').replaceChildren(...foot.offers.map(offer => this.#newButton(offer)))
    this.#drawnButtons = drawn
    byId('buttons').querySelectorAll('button').forEach((button, at) => {
      button.disabled = !(this.#live && this.#fresh && !answer && foot.offers[at].ready)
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
    this.#answers.set(subject, 'sending')
    byId('card-name').focus({preventScroll: true})
    tellFailure('')
    this.#drawFoot()
    try {
      await act(action)
      if (action.text && messages.get(row.id) === typed) messages.delete(row.id)
      if (answer !== 'dismiss') tellOutcome(joinParts(say(`outcome.${answer}`), row.label, action.verb === 'answer' ? card.line : ''))
      if (action.verb === 'answer') {
        this.#answers.set(subject, 'sent')
      } else {
        this.#answers.delete(subject)
        this.#finished(row)
      }
    } catch (error) {
      this.#answers.delete(subject)
      if (this.#card?.digest !== card.digest) keepFreeText(card)
      const refused = error instanceof Refusal && !error.unconfirmed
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
