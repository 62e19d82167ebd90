// Written by `agentlight install`, removed by `agentlight uninstall`.
// It tells agentlight-hook what oh-my-pi is doing: types and ids, and for showing only, what a dialog asks and the last reply.
// oh-my-pi waits for each handler, so none of them waits for the hook, and none returns a decision.
import { argumentOf, later, runHook } from "../send.js"

/**
 * @typedef {object} Context
 * @property {string} cwd
 * @property {string} mode
 * @property {{id: string}} [model]
 * @property {() => boolean} isIdle
 * @property {() => {tokens: number | null, contextWindow: number} | undefined} getContextUsage
 * @property {{getSessionId(): string, getSessionFile(): string | undefined, getHeader(): {parentSession?: string} | null}} sessionManager
 */
/** @typedef {Record<string, any>} Event */
/** @typedef {(name: string, facts?: object) => void} Send */

/** @type {Map<string | undefined, {root: string, mode: string}>} the main session for each session's file; a subagent may load this module anew */
const roots = (/** @type {any} */ (globalThis)[Symbol.for("agentlight.roots")] ??= new Map())

/** How long a finish waits for a goal's next turn, which oh-my-pi starts after 800 ms unless the goal has stalled or the user types. */
const goalGapMs = 3000

/** @param {Event | undefined} message */
const textOf = (message) =>
  Array.isArray(message?.content) ? message.content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n\n") : ""

/** @param {{on(name: string, handler: (event: Event, context: Context) => void): void, sendUserMessage(text: string): unknown}} omp */
export default function (omp) {
  /** @type {Map<string, unknown>} the inputs of the open calls, which a request does not repeat */
  const inputs = new Map()
  let current = ""
  /** Set from a usage limit until the model answers again, so that the retries between are one stop. */
  let limited = false
  let compactsByHand = false
  let pursuesGoal = false
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let heldFinish

  /**
   * @param {string} name
   * @param {(send: Send, event: Event, context: Context) => void} handle
   */
  const on = (name, handle) =>
    omp.on(name, (event, context) => {
      try {
        if (!("getAsyncJobSnapshot" in context)) return // pi, which can share this folder
        const sessions = context.sessionManager
        const session = sessions.getSessionId()
        // A fork names a parent too, but it has the user's screen.
        const parent = context.mode === "print" ? sessions.getHeader()?.parentSession : undefined
        const main = (parent && roots.get(parent)) || { root: session, mode: context.mode }
        roots.set(sessions.getSessionFile(), main)
        /** @param {string} line */
        const goOn = async (line) => context.isIdle() && sessions.getSessionId() === session && omp.sendUserMessage(argumentOf(line))
        /** @type {Send} */
        const send = (told, facts) => {
          clearTimeout(heldFinish) // whatever follows a turn tells more than its end
          const usage = told === "agent_end" ? context.getContextUsage() : undefined
          const about = { session, ...main, cwd: context.cwd, model: context.model?.id, used: usage?.tokens, window: usage?.contextWindow }
          runHook("omp", told, { ...about, ...facts }, "AGENT_PID", told === "agent_end" && main.root === session ? goOn : undefined)
        }
        // /new, /resume and a branch change the id with no shutdown.
        if (current && current !== session) {
          send("session_shutdown", { session: current, root: current })
          pursuesGoal = false
        }
        current = session
        handle(send, event, context)
      } catch {
        // A throw would be printed over the screen.
      }
    })

  /** @param {Event} event */
  const callOf = (event) => ({ tool: event.toolName, call: event.toolCallId })

  for (const name of ["session_start", "session_switch", "session_branch"]) on(name, (send) => send("session_start"))
  on("session_shutdown", (send) => send("session_shutdown"))
  on("before_agent_start", (send) => {
    limited = false
    send("before_agent_start")
  })
  on("agent_start", (send) => limited || send("agent_start"))
  on("after_provider_response", (send, event) => {
    if (limited && event.status === 200) send("agent_start")
    limited &&= event.status !== 200
  })
  on("tool_execution_start", (send, event) => {
    inputs.set(event.toolCallId, event.args)
    send("tool_execution_start", { ...callOf(event), input: event.toolName === "ask" ? event.args : undefined })
  })
  on("tool_approval_requested", (send, event) => send("tool_approval_requested", { ...callOf(event), input: inputs.get(event.toolCallId) }))
  on("tool_approval_resolved", (send, event) => send("tool_approval_resolved", callOf(event)))
  on("tool_execution_end", (send, event) => {
    inputs.delete(event.toolCallId)
    send("tool_execution_end", callOf(event))
  })
  on("agent_end", (send, event) => {
    const last = event.messages?.findLast((/** @type {Event} */ message) => message.role === "assistant")
    const stop = last?.stopReason
    const wasLimited = limited
    limited = stop === "error" && last.errorStatus === 429
    // It goes on by itself after a retry, and when its subagents are done.
    if (limited ? wasLimited : event.willContinue) return
    const finish = () => send("agent_end", { stop, status: last?.errorStatus, error: last?.errorMessage, reply: textOf(last) })
    if (pursuesGoal && stop === "stop") heldFinish = later(finish, goalGapMs)
    else finish()
  })
  on("goal_updated", (_, event) => (pursuesGoal = event.goal?.status === "active"))
  on("auto_retry_end", (send, event) => {
    if (/cancel/i.test(event.finalError ?? "")) send("agent_end", { stop: "aborted" }) // Esc during the wait
  })
  // A handler for session_before_compact would switch off its compaction in the background, which also fires session.compacting.
  on("input", (_, event) => (compactsByHand = /^\/compact\b/.test(event.text)))
  on("session.compacting", (send) => {
    if (compactsByHand) send("compaction_start")
    compactsByHand = false
  })
  on("auto_compaction_start", (send, event) => event.reason === "idle" && send("compaction_start"))
  on("session_compact", (send) => send("compaction_end"))
  on("auto_compaction_end", (send) => send("compaction_end"))
}
