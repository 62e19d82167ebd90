// Written by `agentlight install`, removed by `agentlight uninstall`.
// It tells agentlight-hook what pi is doing: types and ids, and for showing only, an open dialog's title.
// pi waits for each handler, so none of them waits for the hook, and none is a gate.
import { runHook } from "../send.js"

/** @typedef {{cwd: string, mode?: string, hasUI: boolean, sessionManager: {getSessionId(): string}}} Context */
/** @typedef {Record<string, any>} Event */

/** @param {{on(name: string, handler: (event: Event, context: Context) => void): void}} pi */
export default function (pi) {
  // The end of a turn does not say how it went, so these are kept from its last model call.
  let stop = ""
  let status = 0
  /** @type {string[]} the open dialogs, which have no ids of their own */
  const dialogs = []
  let opened = 0
  let inTurn = false

  /**
   * @param {string} name
   * @param {(event: Event) => object | void} facts returns what to send, if anything
   */
  const on = (name, facts) =>
    pi.on(name, (event, context) => {
      try {
        if ("getAsyncJobSnapshot" in context) return // oh-my-pi, which can share this folder
        const more = facts(event)
        const session = { session: context.sessionManager.getSessionId(), cwd: context.cwd, interactive: context.hasUI }
        if (more) runHook("pi", name, { ...session, ...more }, "AGENT_PID")
      } catch {
        // A throw would be printed over the screen.
      }
    })

  on("session_start", () => ({}))
  on("before_agent_start", () => ({}))
  on("agent_start", () => {
    inTurn = true
    return {}
  })
  on("tool_execution_start", (event) => ({ tool: event.toolName, call: event.toolCallId }))
  on("tool_execution_end", (event) => ({ tool: event.toolName, call: event.toolCallId }))
  on("ui_prompt_start", (event) => {
    dialogs.push(`${process.pid}-${Date.now()}-${++opened}`)
    return { kind: event.kind, request: dialogs.at(-1), title: event.title }
  })
  on("ui_prompt_end", () => ({ request: dialogs.shift() }))
  on("agent_end", (event) => {
    const last = event.messages?.at(-1)
    stop = last?.stopReason ?? ""
    status = Number.parseInt(last?.errorMessage) || 0 // a failure's text starts with its HTTP status
    return status === 429 ? { status } : undefined
  })
  on("agent_settled", (event) => {
    inTurn = false
    return { stop: event.aborted ? "aborted" : stop, status }
  })
  // A compaction within a turn is part of that turn's work.
  for (const name of ["session_before_compact", "session_compact", "session_compact_failed"]) on(name, () => (inTurn ? undefined : {}))
  on("session_shutdown", (event) => (event.reason === "reload" ? undefined : {}))
}
