package statusd

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"agentlight/internal/files"
	"agentlight/internal/status"
)

const decisionLogCap = 128 << 10

// Decision is one entry of the log that `explain` shows.
type Decision struct {
	Time    time.Time `json:"time"`
	Session string    `json:"session"`
	Topic   string    `json:"topic"` // state, popin, notify, push, command or answer
	Outcome string    `json:"outcome"`
	Why     string    `json:"why"`
}

type decisionLine struct {
	Version int `json:"version"`
	Decision
}

func (s *Store) decisionLog() files.Log {
	return files.Log{Path: s.dirs.Log("decisions.log"), Cap: decisionLogCap}
}

// record is best effort: a full disk must not stop the light.
func (s *Store) record(d Decision) {
	d.Time = d.Time.UTC().Truncate(time.Millisecond)
	if line, err := json.Marshal(decisionLine{Version: 1, Decision: d}); err == nil {
		_ = s.decisionLog().Append(line)
	}
}

// Decisions returns what the daemon has decided lately, oldest first.
func (s *Store) Decisions() []Decision {
	var decisions []Decision
	for _, data := range s.decisionLog().Lines() {
		var line decisionLine
		if json.Unmarshal(data, &line) == nil && line.Version == 1 {
			decisions = append(decisions, line.Decision)
		}
	}
	return decisions
}

func logDecisions(_ context.Context, d *Daemon, updates <-chan Update) {
	for u := range updates {
		for _, change := range u.Changes {
			before, after := change.Before, change.After
			// Changes between thinking and executing are left out: they would fill the log.
			if u.First || before.Light == after.Light && before.Episode == after.Episode &&
				(before.State == after.State || after.Light == status.Working) {
				continue
			}
			decision := Decision{
				Time: time.Now(), Session: cmp.Or(after.ID, before.ID), Topic: "state",
				Outcome: string(after.State), Why: after.Why + " (" + string(after.Source) + ")",
			}
			if after.ID == "" {
				decision.Outcome, decision.Why = "gone", "the session or its process has ended"
			} else if after.Seen {
				decision.Why = "it was seen, or has been stopped for long, and no longer drives the light"
			}
			d.store.record(decision)
		}
	}
}
