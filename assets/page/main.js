// Joins the parts, and decides which session's card is open.

import {hasToken} from './api.js'
import {OpenCard} from './card.js'
import {byId, showView} from './dom.js'
import {drawLight, drawLost, tellFailure, tellOutcome} from './light.js'
import {List} from './list.js'
import {drawOrphans, hideOrphans} from './orphans.js'
import {onTypedCode, pairWith} from './pairing.js'
import {Stream} from './stream.js'
import {joinParts, say} from './words.js'

/**
 * The last news, while the stream stands.
 * @type {News | undefined}
 */
let latest
/** The session that a link or the user asked for. It is opened as soon as it has a row. */
let wanted = ''
/**
 * The requests whose cards the user has closed, and which therefore do not open by themselves.
 * @type {Set<string>}
 */
const putAside = new Set()

const list = new List(choose)
const card = new OpenCard(finished)
const stream = new Stream({news: takeNews, lost, unpaired})

/** @param {Row} row */
const nameOf = row => `${row.id} ${row.episode}`
/** @param {Row | undefined} row */
const isRequest = row => row?.state === 'awaiting_input'

/** @param {News} news */
function takeNews(news) {
  const cardsChanged = !latest || latest.card_changes !== news.card_changes
  latest = news
  showView('live')
  drawLight(news)
  const wasOpen = card.row
  openBest(stillOpen(news.page.rows ?? []), cardsChanged)
  drawOrphans(news.page.rows ?? [], wasOpen)
  list.update(news.page, cardsChanged)
  list.markOpen(card.row?.id)
}

/**
 * Returns the open card's row as it is now, unless the card closes because its request is over.
 * @param {Row[]} rows
 */
function stillOpen(rows) {
  const before = card.row
  const row = rows.find(({id}) => id === before?.id)
  if (!before || row && !(isRequest(before) && row.episode !== before.episode)) return row
  // A newer request may only have covered this one, so nothing is said to be settled then.
  const notice = isRequest(row) ? [say('page.changed'), before.label] : [say(row ? 'page.over' : 'page.gone'), before.label, card.line]
  if (!card.answeredHere) tellOutcome(joinParts(...notice))
  return isRequest(row) ? row : undefined
}

/**
 * A card that is open stays, so that none is swapped while the user reads or types. Otherwise the most urgent request opens.
 * @param {Row | undefined} open
 * @param {boolean} cardsChanged
 */
function openBest(open, cardsChanged) {
  if (!latest) return
  const rows = latest.page.rows ?? []
  const asked = rows.find(({id}) => id === wanted)
  if (wanted && !asked) tellOutcome(say('page.gone'))
  wanted = ''
  const row = asked ?? open ?? rows.find(row => isRequest(row) && !putAside.has(nameOf(row)))
  const hadFocus = byId('card').contains(document.activeElement)
  card.show(row, Boolean(latest.page.may_answer), cardsChanged)
  list.markOpen(row?.id)
  byId('next').hidden = !row || !rows.some(other => isRequest(other) && other !== row)
  if (asked) {
    scrollTo(0, 0)
    byId('card-name').focus({preventScroll: true})
  } else if (hadFocus && !row) {
    byId('roll-up').focus({preventScroll: true})
  }
}

/** @param {string} id */
function choose(id) {
  wanted = id
  openBest(card.row, false)
}

function close() {
  const {row} = card
  if (!row || !latest) return
  putAside.add(nameOf(row))
  openBest(undefined, false)
  if (!card.row) list.focus(row.id)
}

/** @param {Row} row The row that has taken a reply or a dismissal. */
function finished(row) {
  // A quick agent may have asked for something meanwhile, and that card stays. Or the reply has ended its session.
  if (card.row?.id === row.id && !isRequest(card.row)) close()
  if (latest) drawOrphans(latest.page.rows ?? [])
}

function openNextRequest() {
  const requests = (latest?.page.rows ?? []).filter(isRequest)
  const next = requests[(requests.findIndex(({id}) => id === card.row?.id) + 1) % requests.length]
  if (next) choose(next.id)
}

/** @param {string} why */
function lost(why) {
  latest = undefined
  card.freeze()
  drawLost(why)
}

/** Nothing that was shown stays in the page. What the user typed does, in case they pair again. */
function unpaired() {
  card.show(undefined, false, false)
  list.update({}, false)
  hideOrphans()
  tellOutcome('')
  tellFailure('')
  document.title = 'agentlight'
  showView('pairing')
}

function connect() {
  if (!hasToken()) return unpaired()
  if (byId('pairing').hidden) showView('live')
  stream.start()
}

/** @param {string} code */
async function useCode(code) {
  // After a failure the old token may still do, as when a link is opened again from the history.
  if (await pairWith(code) === 'invited') stream.stop()
  else connect()
}

/** A link brings a code, a session, or both. Neither stays in the address. */
function followLink() {
  const fragment = new URLSearchParams(location.hash.slice(1))
  history.replaceState(null, '', location.pathname)
  wanted = fragment.get('session') ?? ''
  const code = fragment.get('code')
  if (code) void useCode(code)
  else connect()
}

history.scrollRestoration = 'manual'
onTypedCode(useCode)
byId('card-close').addEventListener('click', close)
byId('next').addEventListener('click', openNextRequest)
addEventListener('keydown', event => event.key === 'Escape' && !event.isComposing && close())
addEventListener('hashchange', followLink)
// Another tab has paired this browser.
addEventListener('storage', () => byId('invitation').hidden && connect())
followLink()
