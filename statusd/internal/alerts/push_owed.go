package alerts

import (
	"encoding/json"
	"maps"
	"os"
	"time"

	"agentlight/internal/files"
	"agentlight/internal/paths"
)

// This file remembers a held push while its session is out of sight: when the daemon restarts, or the link to its
// host is down. Nothing in the row tells a faded stop whose push is held from one whose push went long ago.

// owedPush is a push that was held, and has been neither sent nor given up. It is stored in this form, by session.
type owedPush struct {
	Episode string    `json:"episode"`
	Held    time.Time `json:"held"`
}

func (p *Policy) noteOwed(t *track) {
	p.owed[t.session.ID], p.owedChanged = owedPush{t.session.Episode, p.now.Wall}, true
}

func (p *Policy) forgetOwed(session string) {
	if _, found := p.owed[session]; found {
		delete(p.owed, session)
		p.owedChanged = true
	}
}

// takeOwed reports whether the push of a row that has come into sight is still to be sent.
func (p *Policy) takeOwed(t *track) bool {
	owed, found := p.owed[t.session.ID]
	if found && t.open != nil && owed.Episode == t.session.Episode {
		return true
	}
	p.forgetOwed(t.session.ID)
	return false
}

func (a *Alerter) saveOwed() {
	if !a.policy.owedChanged {
		return
	}
	a.policy.owedChanged = false
	// A file that cannot be written costs only these pushes, and only after a restart.
	path := a.daemon.Dirs.Path(paths.PushOwed)
	if len(a.policy.owed) == 0 {
		_ = os.Remove(path)
		return
	}
	data, _ := json.Marshal(a.policy.owed) // of strings and the present time
	_ = files.Write(path, data, files.WriteOptions{Fleeting: true})
}

// loadOwed returns what the last daemon held, apart from what is too old to matter.
func loadOwed(dirs paths.Dirs) map[string]owedPush {
	var owed map[string]owedPush
	if data, err := files.Read(dirs.Path(paths.PushOwed), maxShownFile); err != nil || json.Unmarshal(data, &owed) != nil {
		return nil
	}
	maps.DeleteFunc(owed, func(_ string, push owedPush) bool { return time.Since(push.Held) > shownFor })
	return owed
}
