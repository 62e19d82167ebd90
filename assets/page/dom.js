// Text reaches the page only as text nodes. The content security policy refuses every way of parsing HTML.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag)
  if (className) element.className = className
  element.append(...children)
  return element
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id))
}

/**
 * Leaves equal text alone, since a screen reader would say it again.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text
}

/** @param {'pairing' | 'invitation' | 'live'} id */
export function showView(id) {
  for (const view of ['pairing', 'invitation', 'live']) byId(view).hidden = view !== id
}

export function isVisible() {
  return document.visibilityState === 'visible'
}
