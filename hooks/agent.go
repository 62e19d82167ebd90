// Package hooks turns each agent's hook events into one status record for each
// session. It is the whole of agentlight-hook, so it stays light: no child
// process, no cgo, no heavy import.
package hooks

// Agent is a coding agent that reports through hooks.
type Agent struct {
	Name  string
	Title string
	// Events are the ones to subscribe. None of them is a gate without a neutral answer.
	Events []Subscription
	// Oldest is the version to assume when the installed one cannot be told.
	Oldest string

	// decode names what a payload means. The event's kind is zero if it means nothing.
	decode func(name string, p payload, in Invocation) event
	// locate finds the session's process. It may keep what the record already has.
	locate func(r *Record, e event, in Invocation) bool
	// sent reports whether a payload is this agent's, whichever entry it came through.
	sent func(p payload, in Invocation) bool
}

// Subscription is one event to register.
type Subscription struct {
	Event  string // as the agent spells it
	Since  string // the first version known to have it; empty for all
	Answer string // the neutral output; empty for none
}

// Agents lists the agents that have hooks.
func Agents() []Agent {
	list := make([]Agent, len(agents))
	for i, agent := range agents {
		list[i] = *agent
	}
	return list
}

// agents is plain data, which the linker lays out: the hook builds nothing at its start.
var agents = [...]*Agent{&claude, &codex, &cursor, &copilot, &antigravity, &gemini, &opencode}

// Find returns the agent with the given name.
func Find(name string) (Agent, bool) {
	for _, agent := range agents {
		if agent.Name == name {
			return *agent, true
		}
	}
	return Agent{}, false
}

// neutralAnswer is what must be printed for an event.
func neutralAnswer(agentName, eventName string) string {
	agent, _ := Find(agentName)
	for _, s := range agent.Events {
		if s.Event == eventName {
			return s.Answer
		}
	}
	return ""
}
