import { spawn } from "node:child_process"
import { homedir } from "node:os"

const hook = "@HOOK@"
const program = hook.startsWith("~/") ? homedir() + hook.slice(1) : hook
/** With this many events waiting, a tool call that is already over makes room for each new one. */
const maxQueued = 256
/** A hook takes milliseconds. After this long, the next one starts without it. */
const patienceMs = 3000
/** After this long, a hook that neither ended nor began to wait for the user is killed. */
const hungMs = 30000

/** @typedef {{run: () => Promise<unknown>, call?: string}} Job */

/** @type {Job[]} the events whose hooks have not started */
let queue = []
let draining = false

const drain = async () => {
  draining = true
  await Promise.resolve() // the agent's own handler returns first
  for (let job = queue.shift(); job; job = queue.shift()) await job.run().catch(() => {})
  draining = false
}

/**
 * Names the tool call whose progress an event tells of. Any other event has none, and is never dropped.
 * @param {Record<string, any>} payload
 * @returns {string | undefined}
 */
const callOf = (payload) => payload.call ?? payload.properties?.part?.callID

/** Drops the oldest call whose start and end both still wait. A lone start or end would leave the light wrong. */
const shed = () => {
  const seen = new Set()
  const finished = queue.find(({ call }) => call && seen.size === seen.add(call).size)
  if (finished) queue = queue.filter(({ call }) => call !== finished.call)
}

/**
 * Returns what follows the word of an answer: a text, or the choices for each question.
 * @param {string} line the answer as the hook prints it
 * @returns {any}
 */
export const argumentOf = (line) => (line.includes(" ") ? JSON.parse(line.slice(line.indexOf(" "))) : undefined)

/**
 * Runs the hook after the ones before it, since the order of events matters.
 * It returns at once, and nothing that goes wrong reaches the agent.
 * @param {string} agent
 * @param {string} event
 * @param {object} payload
 * @param {string} pidVariable names this process to the hook
 * @param {(answer: string) => Promise<unknown>} [answered] gets the user's answer or next prompt, should they give one in agentlight
 */
export const runHook = (agent, event, payload, pidVariable, answered) => {
  const input = JSON.stringify(payload)
  const run = () =>
    new Promise((settle) => {
      const child = spawn(program, answered ? [agent, event, "answer"] : [agent, event], {
        stdio: ["pipe", answered ? "pipe" : "ignore", "ignore"],
        env: { ...process.env, [pidVariable]: String(process.pid) },
        windowsHide: true,
      })
      const timers = [setTimeout(settle, patienceMs), setTimeout(() => child.kill("SIGKILL"), hungMs)]
      const release = () => settle(timers.forEach(clearTimeout))
      child.on("error", release).on("exit", release)
      // A hook that begins to wait says so. It may wait for a day, and the next one need not wait with it.
      let printed = ""
      child.stdout?.setEncoding("utf8")
      child.stdout?.on("error", () => {}).on("data", (data) => {
        printed += data
        if (!printed.startsWith("waiting\n")) return
        release()
        for (const handle of /** @type {{unref?(): void}[]} */ ([child, child.stdout])) handle.unref?.() // nor need the agent's exit
      })
      child.on("close", () => {
        const answer = /^waiting\n([^\n]+)\n$/.exec(printed)?.[1]
        if (answer) answered?.(answer).catch(() => {})
      })
      child.stdin?.on("error", () => {}).end(input)
    })
  if (queue.length >= maxQueued) shed()
  queue.push({ run, call: callOf(payload) })
  if (!draining) void drain()
}

/**
 * Calls a function after a while. The wait keeps no agent from ending, and a throw does not reach the agent.
 * @param {() => void} call
 * @param {number} ms
 */
export const later = (call, ms) =>
  setTimeout(() => {
    try {
      call()
    } catch {
      // It would be printed over the screen, or end the agent.
    }
  }, ms).unref()
