// Written by `agentlight install`, removed by `agentlight uninstall`.
// It tells agentlight-hook what pi is doing: types and ids, and for showing only, an open dialog's title and the last reply.
// pi waits for each handler, so none of them waits for the hook, and none is a gate.
import { argumentOf, runHook } from "../send.js"

/**
 * @typedef {object} Context
 * @property {string} cwd
 * @property {boolean} hasUI
 * @property {{id: string}} [model]
 * @property {() => boolean} isIdle
 * @property {() => {tokens: number | null, contextWindow: number} | undefined} [getContextUsage]
 * @property {{getSessionId(): string, getSessionName?(): string | undefined}} sessionManager
 */
/** @typedef {Record<string, any>} Event */

/** @param {{on(name: string, handler: (event: Event, context: Context) => void): void, sendUserMessage(text: string): unknown}} pi */
export default function (pi) {
  // The end of a turn does not say how it went, so these are kept from its last model call.
  let stop = ""
  let status = 0
  let reply = ""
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
        if (!more) return
        const session = context.sessionManager.getSessionId()
        const usage = context.getContextUsage?.()
        const about = { session, cwd: context.cwd, interactive: context.hasUI, name: context.sessionManager.getSessionName?.() }
        const fullness = { model: context.model?.id, used: usage?.tokens, window: usage?.contextWindow }
        /** @param {string} line */
        const goOn = async (line) => context.isIdle() && context.sessionManager.getSessionId() === session && pi.sendUserMessage(argumentOf(line))
        runHook("pi", name, { ...about, ...fullness, ...more }, "AGENT_PID", name === "agent_settled" ? goOn : undefined)
      } catch {
        // A throw would be printed over the screen.
      }
    })

  on("session_start", () => ({}))
  on("session_info_changed", () => ({}))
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
    /** @type {Event[]} */
    const parts = last?.role === "assistant" ? last.content : []
    reply = parts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n\n")
    status = Number.parseInt(last?.errorMessage) || 0 // a failure's text starts with its HTTP status
    return status === 429 ? { status } : undefined
  })
  on("agent_settled", (event) => {
    inTurn = false
    return { stop: event.aborted ? "aborted" : stop, status, reply }
  })
  // A compaction within a turn is part of that turn's work.
  for (const name of ["session_before_compact", "session_compact", "session_compact_failed"]) on(name, () => (inTurn ? undefined : {}))
  on("session_shutdown", (event) => (event.reason === "reload" ? undefined : {}))
}
