// Draws all of a card that must have been in view before a yes. The daemon has already turned Markdown and diffs into lines.

import {make} from './dom.js'
import {say} from './words.js'

// More would freeze a phone.
const maxLines = 20_000

const fixedWidth = ['code', 'file', 'hunk', 'added', 'removed', 'context']
/** @type {Record<string, string>} */
const signs = {added: '+', removed: '−', context: ' ', hunk: '@@'}

/** @param {Card} card */
export function isWhole(card) {
  return card.whole && (card.lines ?? []).length <= maxLines
}

/**
 * A plan words its answers in its own way.
 * @param {Card} card
 * @param {string} name
 */
export function sayFor(card, name) {
  return say(`${card.form === 'plan' ? 'plan' : 'request'}.${name}`)
}

/**
 * @param {Card} card
 * @param {HTMLElement[]} questions Fields that stand in for the card's lines, if there are any.
 */
export function drawBody(card, questions) {
  /** @type {HTMLElement[]} */
  const parts = (card.facts ?? []).map(fact => make('p', 'fact', ...withValue('fact.', fact)))
  if (questions.length) return [...parts, ...questions]
  if (card.form === 'tool' && card.tool) parts.push(make('p', 'tool', make('b', '', card.tool)))
  const lines = make('div', 'lines')
  for (const line of (card.lines ?? []).slice(0, maxLines)) lines.append(drawLine(line))
  parts.push(lines)
  if (card.grants?.length) {
    const grants = card.grants.flatMap((grant, at) => [at ? ', ' : ' ', ...withValue('grant.', grant)])
    parts.push(make('p', 'grants quiet', sayFor(card, 'grants'), ...grants))
  }
  return parts
}

/**
 * @param {string} prefix
 * @param {Fact} fact
 */
function withValue(prefix, {kind, value = ''}) {
  const [before, after = ''] = say(prefix + kind, {value: '\0'}).split('\0')
  return [before, make('code', '', value), after]
}

/** @param {CardLine} line */
function drawLine({kind = '', depth = 0, marker, change, spans = []}) {
  const sign = kind === 'file' ? say(`file.${change}`) : marker ?? signs[kind] ?? ''
  const text = make('span', 'text')
  for (const span of spans) text.append(drawSpan(span))
  const line = make('div', `line ${kind}`, make('span', 'sign', sign), text)
  line.classList.toggle('mono', fixedWidth.includes(kind))
  if (depth) line.style.setProperty('--depth', String(depth - (marker ? 1 : 0)))
  if (kind === 'heading') {
    line.setAttribute('role', 'heading')
    line.setAttribute('aria-level', '3')
  }
  return line
}

/** @param {Span} span */
function drawSpan({text, bold, italic, code}) {
  /** @type {Node | string} */
  let node = text
  if (code) node = make('code', '', node)
  if (italic) node = make('i', '', node)
  if (bold) node = make('b', '', node)
  return node
}
