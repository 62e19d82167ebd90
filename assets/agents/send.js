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
 * @param {(answer: string) => Promise<unknown>} [answered] gets the user's answer, should they give one in agentlight
 */
export const runHook = (agent, event, payload, pidVariable, answered) => {
  if (queued >= maxQueued) return
  const input = JSON.stringify(payload)
  queued++
  queue = queue
    .then(
      () =>
        new Promise((settle) => {
          const child = spawn(program, answered ? [agent, event, "answer"] : [agent, event], {
            stdio: ["pipe", answered ? "pipe" : "ignore", "ignore"],
            env: { ...process.env, [pidVariable]: String(process.pid) },
            windowsHide: true,
          })
          child.on("error", settle).on("exit", settle)
          // A hook that begins to wait says so, and the next one need not wait with it.
          let printed = ""
          child.stdout?.setEncoding("utf8").on("error", () => {}).on("data", (data) => settle((printed += data)))
          child.on("close", () => {
            const answer = /^waiting\n([^\n]+)\n$/.exec(printed)?.[1]
            if (answer) answered?.(answer).catch(() => {})
          })
          child.stdin?.on("error", () => {}).end(input)
        }),
    )
    .catch(() => {})
    .then(() => void queued--)
}
