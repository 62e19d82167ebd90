// Follows the daemon's news, and tells at once when it no longer does.

import {call, noteStamp, Refusal} from './api.js'
import {isVisible} from './dom.js'

// The daemon speaks at least every three seconds.
const silenceLimit = 7000
const firstPause = 250

/**
 * @typedef {object} Listener
 * @property {(news: News) => void} news
 * @property {(why: string) => void} lost
 * @property {() => void} unpaired
 */

export class Stream {
  /** @type {AbortController | undefined} */
  #connection
  /** Either the wait for the next word, or that for the next try. */
  #timer = 0
  #pause = firstPause
  #wanted = false
  #listener
  #tabs = new BroadcastChannel('agentlight')

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener
    // A phone that wakes cannot tell whether its connection lived, so it never assumes so.
    const wake = () => this.#wanted && isVisible() && this.start()
    document.addEventListener('visibilitychange', wake)
    document.addEventListener('resume', wake)
    addEventListener('pageshow', event => event.persisted && wake())
    addEventListener('online', wake)
    addEventListener('offline', () => this.#connection?.abort())
    // A browser has six connections for all tabs of one address, so a hidden tab leaves its own to a newer one.
    this.#tabs.onmessage = () => isVisible() || this.#hangUp()
  }

  start() {
    this.#wanted = true
    this.#pause = firstPause
    this.#tabs.postMessage('started')
    this.#hangUp()
    void this.#connect()
  }

  stop() {
    this.#wanted = false
    this.#hangUp()
  }

  #hangUp(why = '') {
    clearTimeout(this.#timer)
    this.#connection?.abort()
    this.#connection = undefined
    this.#listener.lost(why)
  }

  async #connect() {
    const connection = this.#connection = new AbortController()
    const failure = await this.#read(connection).catch(error => error)
    if (this.#connection !== connection) return
    if (failure instanceof Refusal && failure.unpaired) {
      this.stop()
      this.#listener.unpaired()
      return
    }
    this.#hangUp(failure instanceof Refusal ? failure.message : '')
    this.#timer = setTimeout(() => this.#connect(), this.#pause)
    this.#pause = Math.min(2 * this.#pause, isVisible() ? 3000 : 60_000)
  }

  /** @param {AbortController} connection */
  async #read(connection) {
    const expectMore = () => {
      clearTimeout(this.#timer)
      this.#timer = setTimeout(() => connection.abort(), silenceLimit)
    }
    expectMore()
    const {body} = await call('v1/watch', {signal: connection.signal})
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader()
    for (let rest = ''; reader;) {
      const {value, done} = await reader.read()
      if (done || this.#connection !== connection) return
      expectMore()
      const lines = (rest + value).split('\n')
      rest = lines.pop() ?? ''
      for (const line of lines) this.#hear(JSON.parse(line))
    }
  }

  /** @param {News} news */
  #hear(news) {
    this.#pause = firstPause
    noteStamp(news.page.stamp)
    // A line with only a stamp says that nothing has changed.
    if (news.version) this.#listener.news(news)
  }
}
