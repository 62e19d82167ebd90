package statusd

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"agentlight/assets"
	"agentlight/assets/agents"
	"agentlight/hooks"
	"agentlight/internal/screenrules"
	"agentlight/statusd/internal/agentlogs"
	"agentlight/test/manual"
)

// bundled reads a key of an agent's file, or else of the file of the agent that it is like.
func bundled(files fs.FS, agent, file, key string) gjson.Result {
	data, _ := fs.ReadFile(files, agent+"/"+file) // an agent without hooks has no agent.json
	if like := gjson.GetBytes(data, "like").Str; like != "" && !gjson.GetBytes(data, key).Exists() {
		return bundled(files, like, file, key)
	}
	return gjson.GetBytes(data, key)
}

// allAgents lists those with hooks in their own order, and then the others.
func allAgents(t *testing.T) []hooks.Agent {
	all := hooks.Agents()
	for _, agent := range screenrules.Open(assets.Rules(), t.TempDir()).Agents() {
		if _, hasHooks := hooks.Find(agent.Name); !hasHooks {
			all = append(all, hooks.Agent{Name: agent.Name, Title: bundled(agents.Screens, agent.Name, "screen.json", "displayName").Str})
		}
	}
	return all
}

func code(text string) string {
	if text == "" {
		return ""
	}
	return "`" + text + "`"
}

func TestManualListsTheAgents(t *testing.T) {
	rows := [][]string{{"Agent", "Its name here", "Its hooks go into", "The variable that moves that", "After installing"}}
	events := [][]string{{"Agent", "Events"}}
	for _, agent := range allAgents(t) {
		if len(agent.Events) == 0 {
			rows = append(rows, []string{agent.Title, code(agent.Name), "It has none.", "", ""})
			continue
		}
		install := bundled(agents.Definitions, agent.Name, "agent.json", "install")
		file := path.Join("~", agent.Home.Default, agent.Home.Join, install.Get("file").Str)
		// An agent that names no next step has the user review new hooks.
		rows = append(rows, []string{agent.Title, code(agent.Name), code(file), code(agent.Home.Env), cmp.Or(install.Get("next").Str, "Start it, and trust the hooks.")})
		var names []string
		for _, event := range agent.Events {
			names = append(names, event.Event)
		}
		events = append(events, []string{agent.Title, strings.Join(names, ", ")})
	}
	manual.Keep(t, "docs/reference/agents.md", "agents", manual.Table(rows))
	manual.Keep(t, "docs/development/signals.md", "events", manual.Table(events))
}

func TestManualListsWhatCanBeAnswered(t *testing.T) {
	rows := [][]string{{"Agent", "Allow once, or deny", "Allow for this session", "Deny with a reason", "Pick one option", "Several choices, or your own words", "A plan", "A reply"}}
	way := func(directly, byKeys bool) string {
		if directly {
			return "Directly"
		} else if byKeys {
			return "By keys"
		}
		return "No"
	}
	for _, agent := range allAgents(t) {
		var waitsAt []string // what the events mean at which its hook may wait
		bundled(agents.Definitions, agent.Name, "agent.json", "events").ForEach(func(_, rules gjson.Result) bool {
			for _, meaning := range rules.Get("#(answerable==true)#.is").Array() {
				waitsAt = append(waitsAt, meaning.Str)
			}
			return true
		})
		hasKeys := func(key string) bool {
			return len(bundled(agents.Screens, agent.Name, "screen.json", "dialogs").Get("#."+key).Array()) > 0
		}
		signals := agentlogs.For(agent.Name)
		direct := slices.Contains(waitsAt, "ask") || signals.Attend != nil
		rows = append(rows, []string{
			agent.Title, way(direct, hasKeys("allow")), way(direct && !agent.SavesGrants, false), way(direct, false), way(direct, hasKeys("options")), way(direct, false),
			way(direct && len(agent.Plans) > 0, hasKeys("plan")),
			way(slices.Contains(waitsAt, "done") || signals.StartTurn != nil, bundled(agents.Screens, agent.Name, "screen.json", "input").Exists()),
		})
	}
	manual.Keep(t, "docs/reference/agents.md", "answers", manual.Table(rows))
}
