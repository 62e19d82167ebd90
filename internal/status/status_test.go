package status

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"agentlight/internal/pane"
)

func TestFindTakesIDAliasProjectOrPrefix(t *testing.T) {
	s := Snapshot{Sessions: []Session{
		{ID: "claude-aa11", Project: "api"}, {ID: "claude-ab22", Project: "api", Alias: "db"}, {ID: "codex-cc33", Project: "claude"},
	}}
	for name, want := range map[string]string{
		"claude-aa11": "claude-aa11", "db": "claude-ab22", "claude": "codex-cc33", "claude-ab": "claude-ab22",
		"api": "fits 2 sessions", "claude-a": "fits 2 sessions", "": "no session", "web": "no session",
	} {
		if found, err := s.Find(name); found.ID != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("Find(%q) = %q, %v; want %q", name, found.ID, err, want)
		}
	}
}

// Fields may be added to this document, but none changed.
func TestSnapshotKeepsItsVersion1Form(t *testing.T) {
	at := time.Date(2026, 12, 25, 8, 0, 0, 0, time.UTC)
	s := NewSnapshot([]Session{{
		ID: "claude-76f1515f", Agent: "claude", AgentName: "Claude Code", State: AwaitingInput, Light: Waiting, Kind: Permission,
		Tool: "Bash", Name: "a", Repo: "api", Branch: "main", Project: "api", Alias: "a", Cwd: "/home/dev/api", Host: "box", PID: 4321, Since: at, ResetsAt: at,
		Source: FromHook, Why: "w", Rule: "r", Sources: []Source{FromHook}, Episode: "e", RanSeconds: 3, Seen: true,
		LookedAt: at, SnoozedUntil: at, Headless: true, Pane: pane.IDs{"TMUX_PANE": "%7"},
	}}, Counts{Waiting: 1})
	s.Hosts, s.MutedUntil = []Host{{Name: "box", Problem: "p", Since: at}}, at
	want := strings.ReplaceAll(`{"version":1,"light":"waiting","state":"awaiting_input",`+
		`"counts":{"waiting":1,"limited":0,"error":0,"working":0,"done":0,"idle":0},"sessions":[{"id":"claude-76f1515f",`+
		`"agent":"claude","agent_name":"Claude Code","state":"awaiting_input","light":"waiting","kind":"permission","tool":"Bash",`+
		`"name":"a","repo":"api","branch":"main","project":"api","alias":"a","cwd":"/home/dev/api","host":"box","pid":4321,"since":AT,"resets_at":AT,"source":"hook","why":"w",`+
		`"rule":"r","sources":["hook"],"episode":"e","ran_seconds":3,"seen":true,"looked_at":AT,"snoozed_until":AT,"headless":true,`+
		`"pane":{"TMUX_PANE":"%7"}}],"hosts":[{"name":"box","problem":"p","since":AT}],"muted_until":AT}`, "AT", `"2026-12-25T08:00:00Z"`)
	if got, _ := json.Marshal(s); string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAnUnsureRowRanksBelowSureOnesOfItsStateOnly(t *testing.T) {
	unsure := Session{State: AwaitingInput, Light: Waiting, Unsure: true}
	newer := Session{State: AwaitingInput, Light: Waiting, Since: unsure.Since.Add(1)}
	if Compare(unsure, newer) <= 0 || Compare(unsure, Session{State: Limited, Light: Stopped}) >= 0 || unsure.StateWord() != "waiting ?" {
		t.Errorf("%+v is ranked or marked wrongly", unsure)
	}
}
