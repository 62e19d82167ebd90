// Written by `agentlight install`, removed by `agentlight uninstall`.
// It tells agentlight-hook what the agent is doing: types and ids, and for
// showing only, an open request, the last reply and the session's title.
// It uses only `event`, which the agent does not wait for, so it cannot hold up
// or fail a turn.
import { argumentOf, later, runHook } from "../send.js"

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
  status: { type: p.status?.type, limit: /(usage|rate).limit|quota|too many requests/i.test(p.status?.message ?? "") || undefined },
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
 * @param {Record<string, any>} [input] that of its call
 */
const detailOf = ({ questions, metadata = {}, patterns = [] }, input = {}) => {
  if (questions) return { questions }
  // The patterns are only parts of these. Only the call says in which folder a command runs.
  if (metadata.command) return { workdir: input.workdir, description: input.description, ...metadata }
  if (metadata.diff) return metadata
  if (patterns.join() !== "*" || Object.keys(metadata).length > 0) return { ...metadata, patterns }
  return Object.keys(input).length > 0 ? input : undefined
}

/**
 * Returns the call that gives a request its answer. Its "always" lasts only until the agent ends.
 * @param {Record<string, any>} p the event's properties
 * @param {string} line the answer as the hook prints it
 */
const replyTo = (p, line) => {
  const [word] = line.split(" ", 1)
  const argument = argumentOf(line)
  if (word === "choose") return { url: "/question/{id}/reply", path: { id: p.id }, body: { answers: argument } }
  const reply = { allow: "once", "allow-session": "always" }[word] ?? "reject"
  return { url: "/permission/{id}/reply", path: { id: p.id }, body: { reply, message: argument } }
}

/**
 * What a session's latest messages tell.
 * @typedef {object} Talk
 * @property {object} [settings] those of the last prompt. Without them the next would leave plan mode.
 * @property {string} [message] the id of the model's last message
 * @property {Map<string, string>} texts the parts of that message
 * @property {string} [provider]
 * @property {string} [model]
 * @property {number} [used] tokens
 */

/**
 * @param {Talk} talk
 * @param {Record<string, any>} info a message, new or changed
 */
const follow = (talk, { id, role, agent, model, variant, providerID, modelID, summary, tokens }) => {
  if (talk.message && id < talk.message) return // ids rise with time
  if (id !== talk.message) talk.texts.clear()
  if (role === "user") {
    talk.settings = { agent, model: model && { providerID: model.providerID, modelID: model.modelID }, variant: variant ?? model?.variant }
    return
  }
  const used = summary ? tokens?.output : tokens?.input + tokens?.cache?.read + tokens?.cache?.write
  Object.assign(talk, { message: id, provider: providerID, model: modelID, used: used || talk.used })
}

/**
 * @typedef {object} Client
 * @property {{post(call: object): Promise<unknown>}} _client
 * @property {{promptAsync(call: object): Promise<unknown>}} session
 * @property {{providers(): Promise<{data?: {providers: Record<string, any>[]}}>}} config
 */

/** How long a finish waits for the next turn of one of Kilo's goals, should the goal neither go on nor pause. */
const goalGapMs = 30_000

/** @param {{directory: string, client: Client}} context */
export const Agentlight = async ({ directory, client }) => {
  /** @type {Map<string, string>} each subagent's top session */
  const roots = new Map()
  /** @type {Map<string, boolean>} the sessions that have a row, and whether each is busy */
  const rows = new Map()
  /** @type {Map<string, Record<string, any>>} the input of each call reported as running; the agent repeats that with all output */
  const running = new Map()
  /** @type {Map<string, string>} */
  const titles = new Map()
  /** @type {Map<string, Talk>} */
  const talks = new Map()
  /** @type {Map<string, number> | undefined} the size of each model's context */
  let windows

  /** @type {Map<string, ReturnType<typeof setTimeout> | undefined>} the sessions with an active goal, and the timer of a finish that is held */
  const goals = new Map()

  const learnWindows = async () => {
    const sizes = (windows = new Map())
    for (const { id, models } of (await client.config.providers()).data?.providers ?? []) {
      for (const [model, { limit }] of Object.entries(models)) sizes.set(`${id}/${model}`, limit?.context)
    }
  }

  /**
   * @param {string} type
   * @param {Record<string, any>} properties
   */
  const send = (type, properties) => {
    const { sessionID } = properties
    const asks = type.endsWith(".asked")
    const detail = asks ? detailOf(properties, running.get(properties.tool?.callID)) : undefined
    const talk = talks.get(sessionID)
    const ends = talk && properties.status?.type === "idle"
    const reply = ends ? [...talk.texts.values()].join("\n\n") : undefined
    const content = { title: titles.get(sessionID), detail, offers: asks ? properties.always : undefined, reply }
    const fullness = { model: talk?.model, used: talk?.used, window: windows?.get(`${talk?.provider}/${talk?.model}`) }
    const payload = { root: roots.get(sessionID), directory, properties: idsOf(properties), ...content, ...fullness }
    /** @param {string} line */
    const answer = async (line) => client._client.post(replyTo(properties, line)) // the client has no method of its own for a question
    /** @param {string} line */
    const goOn = async (line) =>
      rows.get(sessionID) === false &&
      client.session.promptAsync({ path: { id: sessionID }, body: { ...talk?.settings, parts: [{ type: "text", text: argumentOf(line) }] } })
    runHook("opencode", type, payload, "OPENCODE_PID", asks ? answer : ends ? goOn : undefined)
  }

  /** @param {string} sessionID */
  const leave = (sessionID) => {
    rows.delete(sessionID)
    titles.delete(sessionID)
    talks.delete(sessionID)
    send("session.deleted", { sessionID })
  }

  // Neither /new nor a resume tells of the session that the user left.
  const leaveIdle = () => {
    for (const [sessionID, busy] of rows) if (!busy) leave(sessionID)
  }

  /**
   * Kilo is idle between the turns of a goal. This reports whether the event is such an idle, and sends it later if the goal stops there.
   * @param {string} type
   * @param {Record<string, any>} p
   */
  const holdsForGoal = (type, { sessionID, info, status }) => {
    const held = goals.get(sessionID)
    const finish = () => {
      if (goals.has(sessionID)) goals.set(sessionID, undefined)
      if (!rows.has(sessionID)) return
      rows.set(sessionID, false)
      send("session.status", { sessionID, status: { type: "idle" } })
    }
    if (type === "session.updated" && info?.metadata?.["kilo.goal"]?.status === "active") {
      goals.set(sessionID, held)
    } else if (type === "session.updated") {
      goals.delete(sessionID)
      clearTimeout(held)
      if (held) finish()
    } else if (type === "session.status" && goals.has(sessionID)) {
      clearTimeout(held)
      goals.set(sessionID, status?.type === "idle" ? later(finish, goalGapMs) : undefined)
      return status?.type === "idle"
    }
    return false
  }

  /**
   * @param {string} type
   * @param {Record<string, any>} p
   */
  const observe = (type, p) => {
    if (holdsForGoal(type, p)) return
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
    } else if (type === "message.updated") {
      const sessionID = p.info?.sessionID
      if (roots.has(sessionID)) return
      const talk = talks.get(sessionID) ?? { texts: new Map() }
      talks.set(sessionID, talk)
      if (!windows) learnWindows().catch(() => {})
      return follow(talk, p.info)
    } else if (type === "message.part.updated") {
      const talk = talks.get(p.part?.sessionID)
      if (p.part?.type === "text" && talk && talk.message === p.part.messageID) talk.texts.set(p.part.id, p.part.text)
      const state = p.part?.state?.status
      if (state === "running") {
        if (running.has(p.part.callID)) return
        running.set(p.part.callID, p.part.state.input)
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
