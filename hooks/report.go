package hooks

import (
	"time"

	"agentlight/internal/pane"
	"agentlight/internal/proc"
	"agentlight/internal/status"
)

// Statement is a state that a script gives outright.
type Statement struct {
	Agent, Session string
	State          status.State // empty to take the row off the list
	Kind           status.Kind
	ResetsAt       time.Time
	Cwd            string
	Pane           pane.IDs
	Process        proc.ID // zero if the row should outlive its reporter
}

// Report records a statement. Agent must be fit for a file name.
func (s Store) Report(st Statement, at time.Time) error {
	now := MillisOf(at)
	change := func(r *Record, isNew, slow bool) bool {
		if slow && r.Updated > now {
			return false
		}
		if st.State == "" {
			r.Ended = true
			return !isNew
		}
		next := Report{State: st.State, Kind: st.Kind, Since: now, ResetsAt: MillisOf(st.ResetsAt)}
		last := Report{State: status.Idle}
		if r.Reported() && !r.Ended {
			last = r.Report
		}
		// A job that reports only its results has run again when it repeats one.
		result := next.State == status.Done || next.State == status.Error
		if last.Since != 0 && last.Kind == next.Kind && !result &&
			(last.State == next.State || last.State.Light() == status.Working && next.State.Light() == status.Working) {
			next.Since = last.Since // a heartbeat
		} else if light := last.State.Light(); light == status.Off || light == status.Stopped {
			r.Turn = Turn{Opened: now}
		}
		r.Report, r.Ended, r.Cwd, r.Pane = next, false, asPath(st.Cwd), st.Pane
		if here := proc.Namespace(0); st.Process != (proc.ID{}) || r.In(here) && !proc.Alive(r.Process) {
			r.Process, r.Namespace = st.Process, here
		}
		return true
	}
	return s.update(edit{
		agent: st.Agent, session: asID(st.Session), place: "report", at: at,
		claim: func(Record) claim { return ours }, change: change,
	})
}
