package remote

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"agentlight/internal/status"
	"agentlight/internal/text"
)

const (
	maxSessions = 256 // the most urgent ones, since they come first
	maxRows     = 20 * maxSessions
)

var errNotStatus = errors.New("it sent something that is not agentlight's status")

// row is all that is taken from a remote session. Pids and panes are left out:
// here they would name somebody else's process.
type row struct {
	ID         string       `json:"id"`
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
	Seen       bool         `json:"seen"`
	Headless   bool         `json:"headless"`
}

// decode turns one line of a host's output into sessions that are safe to show.
func decode(host string, line []byte) ([]status.Session, error) {
	var doc struct {
		Version  int             `json:"version"`
		Sessions json.RawMessage `json:"sessions"`
	}
	err := json.Unmarshal(bytes.TrimPrefix(line, []byte("\ufeff")), &doc)
	if err == nil && doc.Version > version {
		return nil, fmt.Errorf("it runs a newer agentlight (format %d); upgrade this one", doc.Version)
	} else if err != nil || doc.Version != version {
		return nil, errNotStatus
	}
	// One row at a time, since a short line can hold a huge array of empty ones.
	rows := json.NewDecoder(bytes.NewReader(doc.Sessions))
	if open, _ := rows.Token(); open != json.Delim('[') {
		return nil, errNotStatus
	}
	sessions, taken := []status.Session{}, map[string]string{}
	for n := 0; n < maxRows && len(sessions) < maxSessions && rows.More(); n++ {
		var r row
		// A host's own remotes are not taken: two machines may watch each other.
		if rows.Decode(&r) != nil || r.Host != "" || r.ID == "" || !r.State.Valid() {
			continue
		}
		s := r.session(host)
		for taken[s.ID] != "" && taken[s.ID] != r.ID { // two ids with one hash
			s.ID = status.ID(s.Agent, s.ID+r.ID)
		}
		if taken[s.ID] == "" {
			sessions, taken[s.ID] = append(sessions, s), r.ID
		}
	}
	return sessions, nil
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
		Headless: r.Headless,
	}
	if s.Light == status.Waiting || s.Light == status.Stopped {
		s.Sources = []status.Source{status.FromRemote}
		s.Episode = status.Hash(string(r.State) + cmp.Or(r.Episode, s.Since.String()))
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
