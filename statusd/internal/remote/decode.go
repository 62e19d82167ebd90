package remote

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"agentlight/internal/advice"
	"agentlight/internal/status"
	"agentlight/internal/text"
	"agentlight/internal/text/saved"
)

const (
	maxSessions = 256 // the most urgent ones, since they come first
	maxRows     = 20 * maxSessions
	maxProblems = 8
)

var errNotStatus = errors.New("it sent something that is not agentlight's status")

// row is all that is taken from a remote session. Pids and panes are left out of
// our rows: here they would name somebody else's process.
type row struct {
	ID         string       `json:"id"`
	PID        int          `json:"pid"`
	Agent      string       `json:"agent"`
	AgentName  string       `json:"agent_name"`
	State      status.State `json:"state"`
	Kind       status.Kind  `json:"kind"`
	Tool       string       `json:"tool"`
	Name       string       `json:"name"`
	Repo       string       `json:"repo"`
	Branch     string       `json:"branch"`
	Project    string       `json:"project"`
	Alias      string       `json:"alias"`
	Cwd        string       `json:"cwd"`
	Host       string       `json:"host"`
	Since      time.Time    `json:"since"`
	Cause      status.Cause `json:"cause"`
	ResetsAt   time.Time    `json:"resets_at"`
	Why        string       `json:"why"`
	Episode    string       `json:"episode"`
	RanSeconds int          `json:"ran_seconds"`
	Unsure     bool         `json:"unsure"`
	Seen       bool         `json:"seen"`
	Headless   bool         `json:"headless"`
	Context    *int         `json:"context_percent"`
	Model      string       `json:"model"`
}

// hostStatus is what is taken from one line of a host's output. It is safe to show.
type hostStatus struct {
	sessions []status.Session
	problems []status.Problem
	// rows holds what a call must name, by our ids. It is never shown or stored.
	rows        map[string]farRow
	cardChanges uint64
}

func decode(host string, line []byte) (hostStatus, error) {
	var doc struct {
		Version  int             `json:"version"`
		Sessions json.RawMessage `json:"sessions"`
		Problems json.RawMessage `json:"problems"`
		Cards    uint64          `json:"card_changes"`
	}
	line, _ = saved.Text(line) // a bad byte in one name must not cost the host's rows
	err := json.Unmarshal(line, &doc)
	if err == nil && doc.Version > version {
		return hostStatus{}, fmt.Errorf("it runs a newer agentlight (format %d); upgrade this one", doc.Version)
	} else if err != nil || doc.Version != version {
		return hostStatus{}, errNotStatus
	}
	// One row at a time, since a short line can hold a huge array of empty ones.
	rows := json.NewDecoder(bytes.NewReader(doc.Sessions))
	if open, _ := rows.Token(); open != json.Delim('[') {
		return hostStatus{}, errNotStatus
	}
	sessions, taken := []status.Session{}, map[string]farRow{}
	for n := 0; n < maxRows && len(sessions) < maxSessions && rows.More(); n++ {
		var r row
		// A host's own remotes are not taken: two machines may watch each other.
		if rows.Decode(&r) != nil || r.Host != "" || r.ID == "" || !r.State.Valid() {
			continue
		}
		s := r.session(host)
		for taken[s.ID].seen.Session != "" && taken[s.ID].seen.Session != r.ID { // two ids with one hash
			s.ID = status.ID(s.Agent, s.ID+r.ID)
		}
		if taken[s.ID].seen.Session == "" {
			sessions = append(sessions, s)
			taken[s.ID] = farRow{status.Action{Session: r.ID, Episode: r.Episode, State: r.State, PID: r.PID}, s.Episode}
		}
	}
	return hostStatus{sessions, decodeProblems(host, doc.Problems), taken, doc.Cards}, nil
}

// decodeProblems names the host in every part of a problem, so that none of its words can pass for this machine's.
func decodeProblems(host string, list []byte) (problems []status.Problem) {
	entries := json.NewDecoder(bytes.NewReader(list))
	if open, _ := entries.Token(); open != json.Delim('[') {
		return nil
	}
	host = text.Clean(host, maxName)
	for n := 0; n < maxRows && len(problems) < maxProblems && entries.More(); n++ {
		var p status.Problem
		if entries.Decode(&p) != nil {
			continue
		}
		source, cause := text.Clean(p.Source, 40), text.Clean(cmp.Or(p.Cause, p.Message), 300)
		// Its own remotes are left out like their rows, and a push or a hotkey that fails there casts no doubt on any row.
		if p.Host != "" || cause == "" || strings.HasPrefix(source, "push to ") || source == status.HotkeySource {
			continue
		}
		err := errors.New(host + " says: " + cause)
		if fix := text.Clean(p.Fix, 200); fix != "" {
			err = advice.With(err, host+" suggests: "+fix)
		}
		problem := status.NewProblem(cmp.Or(source, "the light")+" on "+host, err)
		problem.Host = host
		if !slices.ContainsFunc(problems, func(listed status.Problem) bool { return listed.Source == problem.Source }) {
			problems = append(problems, problem)
		}
	}
	return problems
}

func (r row) session(host string) status.Session {
	agent := agentWord(r.Agent)
	s := status.Session{
		ID: status.ID(agent, host+"\x00"+r.ID), Agent: agent, AgentName: cmp.Or(text.Clean(r.AgentName, 40), agent),
		State: r.State, Light: r.State.Light(), Tool: text.Clean(r.Tool, 64),
		Project: cmp.Or(text.Clean(r.Project, 64), agent), Alias: text.Clean(r.Alias, 64), Cwd: text.Clean(r.Cwd, 512),
		Name: text.Clean(r.Name, 128), Repo: text.Clean(r.Repo, 64), Branch: text.Clean(r.Branch, 80),
		Host: host, Since: plausible(r.Since), Source: status.FromRemote,
		Why:      cmp.Or(text.Clean(r.Why, 200), "the other machine says so"),
		Headless: r.Headless, Unsure: r.Unsure, Model: text.Clean(r.Model, 80),
	}
	if r.Context != nil {
		s.ContextPercent = new(min(max(*r.Context, 0), 100))
	}
	if s.Light == status.Waiting || s.Light == status.Stopped {
		s.Sources = []status.Source{status.FromRemote}
		s.Episode = localEpisode(r.State, cmp.Or(r.Episode, s.Since.String()))
	}
	if s.Light == status.Waiting && r.Kind.Valid() {
		s.Kind = r.Kind
	} else if s.Light == status.Waiting {
		s.Kind = status.Question
	}
	if s.State == status.Error && r.Cause.Valid() {
		s.Cause = r.Cause
	}
	if s.State == status.Limited {
		s.ResetsAt = plausible(r.ResetsAt)
	}
	if s.Light == status.Stopped {
		s.RanSeconds = min(max(r.RanSeconds, 0), 1<<24)
		if r.Seen {
			s.Seen, s.Light = true, status.Off
		}
	}
	return s
}

func localEpisode(state status.State, far string) string { return status.Hash(string(state) + far) }

// agentWord keeps a name that can be part of an id, and replaces any other.
func agentWord(name string) string {
	if name == "" || len(name) > 32 || name[0] == '-' || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_-") != "" {
		return "agent"
	}
	return name
}

// plausible drops a time that could overflow a duration or a JSON date.
func plausible(t time.Time) time.Time {
	if t.Year() < 1970 || t.Year() > 2200 {
		return time.Time{}
	}
	return t.UTC()
}
