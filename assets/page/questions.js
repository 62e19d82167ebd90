// A card's questions as fields, and the choices that the user has made in them.

import {make} from './dom.js'
import {picksFor} from './drafts.js'
import {say} from './words.js'

/** @param {Card} card */
export function offersQuestions(card) {
  return card.form === 'question' && card.whole && Boolean(card.route)
}

/**
 * @param {Card} card
 * @returns {Choice[]}
 */
export function choicesOf(card) {
  return picksFor(card).map(({options, other, text}) => ({options, text: other ? text.trim() : ''}))
}

/**
 * An agent closes its questions on any answer, so an incomplete one is never offered.
 * @param {Card} card
 */
export function isAnswered(card) {
  const choices = choicesOf(card)
  if (card.takes_choices) return choices.every(choice => choice.options.length || choice.text)
  return choices.length === 1 && (card.answers ?? []).includes(choices[0].options.join())
}

/**
 * @param {Card} card
 * @param {() => void} changed
 */
export function drawQuestions(card, changed) {
  const allPicks = picksFor(card)
  return (card.questions ?? []).map((question, at) => {
    const picks = allPicks[at]
    const fields = make('fieldset', '', make('legend', '', question.question))
    /** @type {(label: string, description: string, checked: boolean) => HTMLInputElement} */
    const addOption = (label, description, checked) => {
      const box = Object.assign(make('input', ''), {type: question.multiple ? 'checkbox' : 'radio', name: `question-${at}`, checked})
      fields.append(make('label', 'option', box, make('span', 'words', make('span', '', label), make('span', 'quiet', description))))
      return box
    }
    const boxes = (question.options ?? []).map((label, i) => addOption(label, question.descriptions?.[i] ?? '', picks.options.includes(i + 1)))
    const other = question.free_text && card.takes_choices ? addOption(say('page.other'), '', picks.other) : undefined
    if (other) {
      const words = Object.assign(make('textarea', ''), {rows: 1, value: picks.text, autocomplete: 'off'})
      words.setAttribute('aria-label', `${say('page.other')}: ${question.question}`)
      words.addEventListener('input', () => {
        picks.text = words.value
        other.checked = words.value !== ''
      })
      fields.append(words)
    }
    fields.addEventListener('input', () => {
      picks.options = boxes.flatMap((box, i) => box.checked ? [i + 1] : [])
      picks.other = other?.checked ?? false
      changed()
    })
    return fields
  })
}
