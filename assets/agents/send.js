import { spawn } from "node:child_process"
import { homedir } from "node:os"

const hook = "@HOOK@"
const program = hook.startsWith("~/") ? homedir() + hook.slice(1) : hook
const maxQueued = 256

let queue = Promise.resolve()
let queued = 0

/**
 * Runs the hook after the ones before it, since the order of events matters.
 * It returns at once, and nothing that goes wrong reaches the agent.
 * @param {string} agent
 * @param {string} event
 * @param {object} payload
 * @param {string} pidVariable names this process to the hook
 */
export const runHook = (agent, event, payload, pidVariable) => {
  if (queued >= maxQueued) return
  const input = JSON.stringify(payload)
  queued++
  queue = queue
    .then(
      () =>
        new Promise((settle) => {
          const child = spawn(program, [agent, event], {
            stdio: ["pipe", "ignore", "ignore"],
            env: { ...process.env, [pidVariable]: String(process.pid) },
            windowsHide: true,
          })
          child.on("error", settle).on("exit", settle)
          child.stdin?.on("error", () => {}).end(input)
        }),
    )
    .catch(() => {})
    .then(() => void queued--)
}
