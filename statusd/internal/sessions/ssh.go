package sessions

import (
	"slices"
	"strings"

	"agentlight/internal/status"
	"agentlight/statusd/internal/logins"
)

// shownByHost reports whether an observation is of the user's ssh to a remote that lists the same agent itself.
// Both must be written alike, since another account on that host has other agents.
func (t *Table) shownByHost(file *evidenceFile) bool {
	seen := file.Observation
	if len(t.hosts) == 0 || file.foreign || seen.Process.PID == 0 {
		return false
	}
	if file.sshTo == nil {
		info, _ := t.Processes.Stat(seen.Process.PID)
		file.sshTo = new(logins.DestinationOf(t.Processes, info))
	}
	for _, report := range t.hosts {
		if strings.EqualFold(report.Host.Name, *file.sshTo) &&
			slices.ContainsFunc(report.Sessions, func(s status.Session) bool { return s.Agent == seen.Agent }) {
			return true
		}
	}
	return false
}

// reassignLogins follows a change of the hosts' rows.
func (t *Table) reassignLogins() {
	if !t.hostsChanged {
		return
	}
	t.hostsChanged = false
	for _, file := range t.evidence {
		if file.Observation != nil && (file.sshTo == nil || *file.sshTo != "") {
			t.assign(file)
		}
	}
}
