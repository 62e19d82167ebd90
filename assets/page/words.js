// The phrases of assets/words, in the browser's language.

/** @type {{language: string, phrases: Record<string, string>}} */
const {language, phrases} = await (await fetch('words')).json()

/**
 * @param {string} key
 * @param {Record<string, string | number>} [places]
 */
export function say(key, places = {}) {
  return (phrases[key] ?? '').replace(/\{(\w+)\}/g, (_, name) => String(places[name] ?? ''))
}

/** @param {...(string | undefined)} parts */
export function joinParts(...parts) {
  return parts.filter(Boolean).join(' · ')
}

document.documentElement.lang = language
for (const element of document.querySelectorAll('[data-say]')) element.textContent = say(element.getAttribute('data-say') ?? '')
for (const element of document.querySelectorAll('[data-label]')) element.setAttribute('aria-label', say(element.getAttribute('data-label') ?? ''))
