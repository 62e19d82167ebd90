// Package hooks turns each agent's hook events into one status record for each
// session. It is the whole of agentlight-hook, so it stays light: no child
// process, no cgo, no heavy import.
package hooks

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"agentlight/assets/agents"
)

// Agent is a coding agent that reports through hooks.
type Agent struct {
	Name  string
	Title string
	// Events are the ones to subscribe. None of them is a gate without a neutral answer.
	Events []Subscription
	// Oldest is the version to assume when the installed one cannot be told.
	Oldest string
	Home   Home
	// Lead names the members of a request's input that are shown first, and Omit those that only repeat others.
	Lead, Omit []string
	// Commands, Edits and Plans name the tools whose requests get a card of that form. "" is a tool that the hooks do not name.
	Commands, Edits, Plans []string
	// CommandPrefix starts a request that is only a sentence, and is followed by a whole command.
	CommandPrefix string
	// SavesGrants is true if the agent writes to its settings what it is told to allow from now on.
	SavesGrants bool
	// SessionEnv is the variable that names the session to the commands it runs, and
	// HookEnv one that only its hooks have. Either may be empty.
	SessionEnv, HookEnv string
	// TellsAnswers is true if an event marks the moment at which a request is answered.
	TellsAnswers bool
	// UnorderedTools is true if the hooks around a tool may land in any order.
	UnorderedTools bool
}

// Subscription is one event to register.
type Subscription struct {
	Event  string // as the agent spells it
	Since  string // the first version known to have it; empty for all
	Answer string // the neutral output; empty for none
	Until  string // the first version that has a better event; empty for none
}

// Home says where an agent's config folder is.
type Home struct {
	Env     string // the variable that moves it, if any
	Default string // what stands for that variable, below the user's home
	Join    string // what follows either
}

// Folder resolves the config folder. It is relative or empty if the user's home is needed and unknown.
func (h Home) Folder(userHome string, getenv func(string) string) string {
	base := getenv(h.Env)
	// A quoted ~ reaches us as it is; a folder of that name is never what was meant.
	if rest, tilde := strings.CutPrefix(filepath.ToSlash(base)+"/", "~/"); tilde {
		base = filepath.Join(userHome, rest)
	} else if base == "" {
		base = filepath.Join(userHome, h.Default)
	} else if absolute, err := filepath.Abs(base); err == nil {
		base = absolute
	}
	return filepath.Join(base, h.Join)
}

// Agents lists the agents that have hooks.
func Agents() []Agent { return slices.Clone(allAgents()) }

// Find returns the agent with the given name.
func Find(name string) (Agent, bool) {
	for _, agent := range allAgents() {
		if agent.Name == name {
			return agent, true
		}
	}
	return Agent{}, false
}

// allAgents reads every definition. The hook never calls it, and reads only its own.
var allAgents = sync.OnceValue(func() []Agent {
	var definitions []definition
	folders, _ := agents.Definitions.ReadDir(".") // embedded
	for _, folder := range folders {
		d, _ := define(folder.Name())
		definitions = append(definitions, d)
	}
	slices.SortStableFunc(definitions, definition.compare)
	list := make([]Agent, len(definitions))
	for i, d := range definitions {
		list[i] = d.agent()
	}
	return list
})

// definition is an agent's agent.json, with the code that the agent needs beyond it.
type definition struct {
	name string
	file payload
	extras
}

// extras is what agent.json cannot say. Any field may be missing.
type extras struct {
	// refine completes the event that the file's rules made of a payload.
	refine func(e *event, p payload, in Invocation)
	// complete does the same with what the session's record knows.
	complete func(r *Record, e *event)
	// locate finds the session's process, in place of the file's "process".
	locate func(r *Record, e event, in Invocation) bool
	// findTerminals knows more than the folder about where a server's session is shown.
	findTerminals func(d definition, e event, in Invocation) terminals
	// sent recognises the agent's payloads when they come through another agent's entry.
	sent func(p payload, in Invocation) bool
	// reply says how to tell the agent of an answer, or nil if the hook must not wait for one.
	reply func(e event, p payload, in Invocation) *reply
}

// extrasByAgent is filled by the agents' own files.
var extrasByAgent = map[string]extras{}

func define(name string) (definition, bool) {
	data, err := agents.Definitions.ReadFile(name + "/agent.json")
	d := definition{name, fields(jsonValue(data)), extrasByAgent[name]}
	if like := d.file.text("like"); like != "" {
		model, _ := define(like)
		d.file = append(d.file, model.file...) // of two equal keys, the first counts
	}
	return d, err == nil
}

// compare puts the agents that have an "order" first.
func (d definition) compare(other definition) int {
	const last = 1 << 30
	return cmp.Compare(cmp.Or(d.file.get("order").Int(), last), cmp.Or(other.file.get("order").Int(), last))
}

func (d definition) agent() Agent {
	details := fields(d.file.get("details"))
	a := Agent{
		Name: d.name, Title: d.file.text("title"), Oldest: d.file.text("oldest"), Home: d.home(),
		SessionEnv: d.file.get("process").Get("session_env").Text(), HookEnv: d.file.get("process").Get("hook_env").Text(),
		Lead: details.get("lead").Texts(), Omit: details.get("omit").Texts(), CommandPrefix: details.text("command_prefix"),
		Commands: details.get("commands").Texts(), Edits: details.get("edits").Texts(), Plans: details.get("plans").Texts(),
		SavesGrants: d.file.get("saves_grants").Bool(), UnorderedTools: d.file.get("unordered_tools").Bool(),
	}
	for name := range d.file.get("events").Fields() {
		since, until := d.file.get("since").Get(name).Text(), d.file.get("until").Get(name).Text()
		a.Events = append(a.Events, Subscription{Event: name, Since: since, Until: until, Answer: d.answer(name)})
		for rule := range d.rules(name).Elements() {
			a.TellsAnswers = a.TellsAnswers || rule.Get("is").Text() == kindNames[answer] || rule.Get("approved").Bool()
		}
	}
	return a
}

func (d definition) home() Home {
	home := fields(d.file.get("home"))
	return Home{Env: home.text("env"), Default: home.text("default"), Join: home.text("join")}
}

// answer is what must be printed for an event.
func (d definition) answer(event string) string { return d.file.get("answers").Get(event).Text() }
