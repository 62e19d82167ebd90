// Written by `agentlight install`, removed by `agentlight uninstall`.
// It tells agentlight-hook what the agent is doing: types and ids, and for
// showing only, an open request and the session's title.
// It uses only `event`, which the agent does not wait for, so it cannot hold up
// or fail a turn.
import { runHook } from "../send.js"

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

/**
 * Returns what a request asks for. Without metadata or a pattern, the tool's input is not known.
 * @param {Record<string, any>} p the event's properties
 */
const detailOf = ({ questions, metadata = {}, patterns = [] }) => {
  if (questions) return { questions }
  if (metadata.command || metadata.diff) return metadata // the patterns are only parts of it
  return patterns.join() === "*" && Object.keys(metadata).length === 0 ? undefined : { ...metadata, patterns }
}

/**
 * Returns the call that gives a request its answer, for once and never for always.
 * @param {Record<string, any>} p the event's properties
 * @param {string} answer
 */
const replyTo = (p, answer) => {
  const label = p.questions?.[0].options[Number(answer) - 1]?.label
  if (label) return { url: "/question/{id}/reply", path: { id: p.id }, body: { answers: [[label]] } }
  return { url: "/permission/{id}/reply", path: { id: p.id }, body: { reply: answer === "allow" ? "once" : "reject" } }
}

/** @param {{directory: string, client: {_client: {post(call: object): Promise<unknown>}}}} context */
export const Agentlight = async ({ directory, client }) => {
  /** @type {Map<string, string>} each subagent's top session */
  const roots = new Map()
  /** @type {Map<string, boolean>} the sessions that have a row, and whether each is busy */
  const rows = new Map()
  /** @type {Set<string>} calls reported as running; the agent repeats that with all output */
  const running = new Set()
  /** @type {Map<string, string>} */
  const titles = new Map()

  /**
   * @param {string} type
   * @param {Record<string, any>} properties
   */
  const send = (type, properties) => {
    const { sessionID } = properties
    const asks = type.endsWith(".asked")
    const content = { title: titles.get(sessionID), detail: asks ? detailOf(properties) : undefined }
    const payload = { root: roots.get(sessionID), directory, properties: idsOf(properties), ...content }
    // The client has no method of its own for a question.
    runHook("opencode", type, payload, "OPENCODE_PID", asks ? async (answer) => client._client.post(replyTo(properties, answer)) : undefined)
  }

  /** @param {string} sessionID */
  const leave = (sessionID) => {
    rows.delete(sessionID)
    titles.delete(sessionID)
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
    if (type === "session.updated" && rows.has(p.sessionID) && !/^New session - /.test(p.info?.title)) {
      titles.set(p.sessionID, p.info?.title)
    }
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
      } catch {
        // A throw would be printed over the screen.
      }
    },
    dispose: async () => {
      try {
        for (const sessionID of [...rows.keys()]) leave(sessionID)
      } catch {
        // The rows leave with the process anyway.
      }
    },
  }
}
