// Written by `agentlight install`, removed by `agentlight uninstall`.
// It tells agentlight-hook what opencode is doing: types and ids, never content.
// It uses only `event`, which opencode does not wait for, so it cannot hold up
// or fail a turn.
import { spawn } from "node:child_process"
import { homedir } from "node:os"

const hook = "@HOOK@"
const program = hook.startsWith("~/") ? homedir() + hook.slice(1) : hook
const maxQueued = 256

/**
 * Copies the fields that the hook reads, and nothing else.
 * @param {Record<string, any>} p the event's properties
 * @returns {object}
 */
const idsOf = (p) => ({
  sessionID: p.sessionID ?? p.info?.id,
  id: p.id,
  requestID: p.requestID,
  reply: p.reply,
  permission: p.permission,
  status: { type: p.status?.type },
  tool: { callID: p.tool?.callID },
  part: {
    type: p.part?.type,
    auto: p.part?.auto,
    tool: p.part?.tool,
    callID: p.part?.callID,
    state: { status: p.part?.state?.status },
  },
  error: {
    name: p.error?.name,
    data: {
      statusCode: p.error?.data?.statusCode,
      responseHeaders: { "retry-after": p.error?.data?.responseHeaders?.["retry-after"] },
    },
  },
})

/** @param {{directory: string}} context */
export const Agentlight = async ({ directory }) => {
  /** @type {Map<string, string>} each subagent's top session */
  const roots = new Map()
  /** @type {Map<string, boolean>} the sessions that have a row, and whether each is busy */
  const rows = new Map()
  /** @type {Set<string>} calls reported as running; opencode repeats that with all output */
  const running = new Set()
  let queue = Promise.resolve()
  let queued = 0

  /**
   * Runs the hook after the ones before it, since the order of events matters.
   * @param {string} type
   * @param {Record<string, any>} properties
   */
  const send = (type, properties) => {
    if (queued >= maxQueued) return
    const ids = idsOf(properties)
    const payload = JSON.stringify({ root: roots.get(properties.sessionID), directory, properties: ids })
    queued++
    queue = queue
      .then(
        () =>
          new Promise((settle) => {
            const child = spawn(program, ["opencode", type], {
              stdio: ["pipe", "ignore", "ignore"],
              env: { ...process.env, OPENCODE_PID: String(process.pid) },
              windowsHide: true,
            })
            child.on("error", settle).on("exit", settle)
            child.stdin?.on("error", () => {}).end(payload)
          }),
      )
      .catch(() => {})
      .then(() => void queued--)
  }

  /** @param {string} sessionID */
  const leave = (sessionID) => {
    rows.delete(sessionID)
    send("session.deleted", { sessionID })
  }

  // Neither /new nor a resume tells of the session that the user left.
  const leaveIdle = () => {
    for (const [sessionID, busy] of rows) if (!busy) leave(sessionID)
  }

  /**
   * @param {string} type
   * @param {Record<string, any>} p
   */
  const observe = (type, p) => {
    if (type === "session.created" && p.info?.parentID) {
      roots.set(p.sessionID, roots.get(p.info.parentID) ?? p.info.parentID)
    } else if (type === "session.created") {
      leaveIdle()
      rows.set(p.sessionID, true)
    } else if (type === "session.status" && !roots.has(p.sessionID)) {
      const busy = p.status?.type !== "idle"
      if (busy && !rows.has(p.sessionID)) {
        leaveIdle()
        send("session.created", p) // resumed
      }
      if (busy || rows.has(p.sessionID)) rows.set(p.sessionID, busy)
    } else if (type === "message.part.updated") {
      const state = p.part?.state?.status
      if (state === "running") {
        if (running.has(p.part.callID)) return
        running.add(p.part.callID)
      } else if (state === "completed" || state === "error") {
        running.delete(p.part.callID)
      } else if (p.part?.type !== "compaction") return
    } else if (!/^(permission|question)\.|^session\.(status|error|deleted)$/.test(type)) return
    if (p.sessionID ?? p.info?.id) send(type, p)
  }

  return {
    /** @param {{event: {type: string, properties?: Record<string, any>}}} input */
    event: async ({ event }) => {
      try {
        observe(event.type, event.properties ?? {})
      } catch {}
    },
    dispose: async () => {
      try {
        for (const sessionID of [...rows.keys()]) leave(sessionID)
      } catch {}
    },
  }
}
