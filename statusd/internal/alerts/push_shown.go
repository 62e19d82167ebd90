package alerts

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"agentlight/internal/files"
	"agentlight/internal/paths"
	"agentlight/internal/retry"
	"agentlight/internal/status"
)

// This file follows a message on the phone while its session is out of sight: when the link to
// its host is down, or the daemon restarts. It is cleared only once the request is known to be over.

const (
	maxShownFile = 1 << 20
	// shownFor is how long a stored message is kept in mind, in case its host never returns.
	shownFor = 7 * 24 * time.Hour
)

// shownMessage is a message that ntfy can clear. It is stored in this form, by session.
type shownMessage struct {
	Sequence string    `json:"sequence"`
	Topic    string    `json:"topic"` // a hash, since the address is as good as a password
	Host     string    `json:"host,omitempty"`
	Sent     time.Time `json:"sent"`

	clear func()
}

func (t Target) hash() string { return fmt.Sprintf("%x", sha256.Sum256([]byte(t.url))) }

func (a *Alerter) saveShown(shown map[string]shownMessage) {
	data, _ := json.Marshal(shown) // of strings and the present time
	// A file that cannot be written costs only the clears after a restart.
	_ = files.Write(a.daemon.Dirs.Path(paths.PushShown), data, files.WriteOptions{Fleeting: true})
}

// adoptShown takes over the messages of the last daemon, once the sessions have been found.
func (a *Alerter) adoptShown() {
	var stored map[string]shownMessage
	data, err := files.Read(a.daemon.Dirs.Path(paths.PushShown), maxShownFile)
	if err != nil || json.Unmarshal(data, &stored) != nil || len(stored) == 0 || !retry.Sleep(a.ctx, settling) {
		return
	}
	a.post(func(now Clock) []Ruling {
		hosts := map[string]string{}
		for _, target := range Targets(a.world.Settings.Push) {
			for id, m := range stored {
				if target.channel == Push && m.Topic == target.hash() && now.Wall.Sub(m.Sent) < shownFor {
					a.outbox(target).adopt(a.ctx, id, target, m)
					hosts[id] = m.Host
				}
			}
		}
		return a.policy.Adopt(now, hosts)
	})
}

// Adopt tells that the phone shows a request of each of these sessions, which map to their hosts.
func (p *Policy) Adopt(now Clock, hosts map[string]string) []Ruling {
	p.now = now
	maps.Copy(p.outOfSight, hosts)
	p.settleOutOfSight(p.world.Hosts)
	return p.Tick(now)
}

// loseSight keeps the push of a request that has left only because its host is lost.
func (p *Policy) loseSight(t *track) {
	s := t.session
	if p.hostIsLost(s) && t.live[Push] && s.State == status.AwaitingInput {
		t.live[Push], p.outOfSight[s.ID] = false, s.Host
	}
}

func (p *Policy) hostIsLost(s status.Session) bool {
	host, listed := hostNamed(p.world.Hosts, s.Host)
	return listed && host.Problem != ""
}

// settleOutOfSight acts on each session whose fate is known again. before lists the hosts of the last update.
func (p *Policy) settleOutOfSight(before []status.Host) {
	for _, id := range slices.Sorted(maps.Keys(p.outOfSight)) {
		name, t := p.outOfSight[id], p.tracks[id]
		host, listed := hostNamed(p.world.Hosts, name)
		_, wasListed := hostNamed(before, name)
		switch {
		case p.requests[t]:
			t.live[Push] = true
		case t != nil && t.live[Push]: // a stop is on its way to the phone, and a withdrawal would call it off
		case t == nil && name != "" && (host.Problem != "" || !listed && !wasListed): // lost, or not yet heard from
			continue
		default:
			p.rulings = append(p.rulings, Ruling{Session: status.Session{ID: id}, Channel: Push, Outcome: Withdraw, Why: whyAnswered})
		}
		delete(p.outOfSight, id)
	}
}

func hostNamed(hosts []status.Host, name string) (host status.Host, listed bool) {
	if at := slices.IndexFunc(hosts, func(h status.Host) bool { return h.Name == name }); at >= 0 {
		return hosts[at], true
	}
	return host, false
}
