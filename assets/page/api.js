// The calls to the daemon. The token is all that the page ever stores.

const tokenKey = 'agentlight-token'
// The daemon gives up on an action after 25 s, and on a card sooner.
const callWait = 30_000

/** The daemon's own no. Any other error leaves open whether the call arrived. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {{error: string, unpaired?: boolean, unconfirmed?: boolean}} reply
   */
  constructor(status, reply) {
    super(reply.error)
    this.status = status
    this.unpaired = Boolean(reply.unpaired)
    this.unconfirmed = Boolean(reply.unconfirmed)
  }
}

/**
 * @param {string} path
 * @param {{signal?: AbortSignal, body?: object, headers?: Record<string, string>}} [options] With a body it is a POST.
 */
export async function call(path, {signal = AbortSignal.timeout(callWait), body, headers} = {}) {
  const response = await fetch(path, {
    method: body ? 'POST' : 'GET', body: body && JSON.stringify(body), signal, cache: 'no-store', redirect: 'error',
    headers: {...headers, 'Content-Type': 'application/json', 'Agentlight-Token': localStorage.getItem(tokenKey) ?? ''},
  })
  // A proxy answers with pages of its own, and may even call them a success.
  if (!/json/.test(response.headers.get('Content-Type') ?? '')) throw new Error(`HTTP ${response.status}`)
  if (response.ok) return response
  const reply = await response.json()
  throw typeof reply.error === 'string' && response.status !== 502 && response.status !== 504 ? new Refusal(response.status, reply) : new Error(`HTTP ${response.status}`)
}

export function hasToken() {
  return localStorage.getItem(tokenKey) !== null
}

/**
 * Spends a code. It either pairs this browser, or brings an invitation for a phone.
 * @param {string} code
 * @returns {Promise<Invitation | undefined>}
 */
export async function spend(code) {
  const {token, invitation} = await (await call('pair', {body: {code}})).json()
  if (token) localStorage.setItem(tokenKey, token)
  return invitation
}

/**
 * @param {Row} row
 * @param {'' | 'brief'} scope
 * @returns {Promise<Card>}
 */
export async function fetchCard(row, scope) {
  return (await call('v1/card?' + new URLSearchParams({session: row.id, episode: row.episode, scope}))).json()
}

let stamp = 0

/** @param {number} daemonClock */
export function noteStamp(daemonClock) {
  stamp = daemonClock
}

/**
 * Sends an action once. Its ticket lets the daemon drop a copy, or one that the network held back.
 * @param {Action} action
 */
export async function act(action) {
  await call('v1/do', {body: action, headers: {'Agentlight-Ticket': `${stamp}-${crypto.randomUUID()}`}})
}

/**
 * @param {Action['verb']} verb
 * @param {Row} row
 * @returns {Action}
 */
export function actionOn(verb, row) {
  return {verb, session: row.id, episode: row.episode, state: row.state, pid: row.pid}
}
