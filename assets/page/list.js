// The list of sessions. A row's title and first line are content, so each comes by a call of its own.

import {fetchCard} from './api.js'
import {byId, isVisible, make, setText} from './dom.js'
import {joinParts, say} from './words.js'

// A slow host may hold up one call, and the open card needs a connection too.
const callsAtOnce = 2

/**
 * Draws a session's lamp and words, for the list and for the head of its card.
 * @param {Row} row
 * @param {string | undefined} title
 * @param {string | undefined} last A last line in small print.
 */
export function drawRow(row, title, last) {
  const lamp = make('span', 'lamp', row.glyph)
  lamp.dataset.light = row.light
  lamp.setAttribute('aria-hidden', 'true')
  const name = make('span', '', make('b', '', row.label), make('span', 'quiet', row.context && ` · ${row.context}`))
  const words = make('span', 'words', name)
  if (title) words.append(make('span', 'title', title))
  words.append(make('span', 'doing', row.doing))
  if (last) words.append(make('span', 'quiet', last))
  return [lamp, words]
}

/**
 * @typedef {object} Item
 * @property {Row} row
 * @property {HTMLLIElement} element
 * @property {HTMLButtonElement} button
 * @property {Card} [brief]
 * @property {boolean} stale
 * @property {boolean} loading
 * @property {string} drawn
 */

export class List {
  /** @type {Map<string, Item>} */
  #items = new Map()
  #calls = 0
  #choose

  /** @param {(id: string) => void} choose */
  constructor(choose) {
    this.#choose = choose
  }

  /**
   * @param {Pick<Page, 'rows' | 'warnings' | 'more'>} page
   * @param {boolean} cardsChanged
   */
  update({rows = [], warnings = [], more}, cardsChanged) {
    const before = this.#items
    this.#items = new Map(rows.map(row => [row.id, before.get(row.id) ?? this.#newItem(row)]))
    for (const [id, item] of before) if (!this.#items.has(id)) item.element.remove()
    const focused = document.activeElement
    rows.forEach((row, at) => {
      const item = /** @type {Item} */ (this.#items.get(row.id))
      item.stale ||= cardsChanged || row.episode !== item.row.episode || row.light !== item.row.light
      item.row = row
      this.#draw(item)
      const there = byId('rows').children[at] ?? null
      if (there !== item.element) byId('rows').insertBefore(item.element, there)
    })
    // A row that moves loses the focus.
    if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({preventScroll: true})
    byId('warnings').replaceChildren(...warnings.map(warning => make('li', '', `⚠︎ ${warning}`)))
    setText(byId('rows-more'), more ? say('more', {n: more}) : '')
    this.#loadBriefs()
  }

  /** @param {string | undefined} id */
  markOpen(id) {
    for (const item of this.#items.values()) item.button.setAttribute('aria-current', String(item.row.id === id))
  }

  /** @param {string | undefined} id */
  focus(id) {
    (this.#items.get(id ?? '') ?? this.#items.values().next().value)?.button.focus({preventScroll: true})
  }

  /**
   * @param {Row} row
   * @returns {Item}
   */
  #newItem(row) {
    const button = make('button', '')
    button.addEventListener('click', () => this.#choose(row.id))
    return {row, button, element: make('li', '', button), stale: true, loading: false, drawn: ''}
  }

  /** @param {Item} item */
  #draw(item) {
    const {row, brief} = item
    const line = row.light !== 'working' && (brief?.row_episode ?? '') === row.episode ? brief?.line : ''
    const drawn = joinParts(JSON.stringify(row), brief?.title, line)
    if (drawn !== item.drawn) item.button.replaceChildren(...drawRow(row, brief?.title, line))
    item.drawn = drawn
  }

  /** A hidden page asks for no content. */
  #loadBriefs() {
    for (const item of this.#items.values()) {
      if (this.#calls < callsAtOnce && item.stale && !item.loading && isVisible()) void this.#loadBrief(item)
    }
  }

  /** @param {Item} item */
  async #loadBrief(item) {
    this.#calls++
    item.stale = false
    item.loading = true
    item.brief = await fetchCard(item.row, 'brief').catch(() => undefined) // the row is true without it
    item.loading = false
    this.#calls--
    this.#draw(item)
    this.#loadBriefs()
  }
}
