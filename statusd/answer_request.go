package statusd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"agentlight/hooks"
	"agentlight/internal/proc"
	"agentlight/internal/screenrules"
	"agentlight/internal/status"
	"agentlight/internal/text"
	"agentlight/statusd/internal/requests"
)

// Origin is where the user gave an answer.
type Origin string

// The origins.
const (
	FromList    Origin = "the list"
	FromPanel   Origin = "the panel"
	FromCommand Origin = "agentlight answer"
)

var errAnswersOff = errors.New("answers are turned off; `agentlight config set answers.enabled true` turns them on")

// Answer gives one of a Detail's Answers to the request that session.Episode
// names. It needs the daemon, and is refused if that request has closed.
func Answer(ctx context.Context, s *Store, session status.Session, answer string, from Origin) error {
	var err error
	switch settings := s.settings(); {
	case !settings.Answers.Enabled:
		err = errAnswersOff
	case !settings.Details.Enabled:
		err = errors.New("details.enabled is off, and nothing is answered unread")
	case from != FromList: // a click is a person's, whoever started the tray
		err = refuseAgents(s, from)
	}
	if err == nil {
		err = requests.Send(ctx, s.dirs, requests.Order{Session: session.ID, Episode: session.Episode, Answer: answer, From: string(from)})
	}
	if err != nil {
		return fmt.Errorf("nothing was sent to %s: %w", session.Name, err)
	}
	return nil
}

// carryOut is the daemon's end of Answer. It judges by the files as they are now.
func (d *daemon) carryOut(ctx context.Context, desk *requests.Desk, o requests.Order) error {
	if !d.store.settings().Answers.Enabled {
		return errAnswersOff
	}
	snapshot, err := d.store.Snapshot()
	if err != nil {
		return err
	}
	i := slices.IndexFunc(snapshot.Sessions, func(s status.Session) bool {
		return s.ID == o.Session && s.Episode == o.Episode && s.State == status.AwaitingInput
	})
	if i < 0 {
		return requests.ErrClosed
	}
	session := snapshot.Sessions[i]
	route, answers := routeOf(ctx, d.store, session, desk.Look(o.Session, o.Episode))
	if route == "" {
		return errors.New("this request cannot be answered from here, or has just been; jump to it")
	} else if !slices.Contains(answers, o.Answer) {
		return fmt.Errorf("this request takes only %s from here", strings.Join(answers, ", "))
	}
	err = desk.Answer(ctx, o, route, func() error { return errors.Unwrap(d.store.Send(ctx, session, dialogKeys(session)[o.Answer])) })
	if err == nil {
		d.store.record(Decision{
			Time: time.Now(), Session: o.Session, Topic: "answer", Outcome: o.Answer,
			Why: fmt.Sprintf("you answered %s in %s, and it went by %s", o.Episode, text.Clean(o.From, 40), route),
		})
	}
	return err
}

// routeOf says how a request can be answered now, and with what.
func routeOf(ctx context.Context, s *Store, session status.Session, held requests.Held) (status.Route, []string) {
	answers, route := requests.AnswersTo(session.Kind, held.Detail), held.Route
	if route == "" && held.Open && takesKeys(ctx, s, session) {
		route = status.ByKeys
		answers = slices.DeleteFunc(answers, func(answer string) bool { return dialogKeys(session)[answer] == "" })
	}
	if route == "" || len(answers) == 0 {
		return "", nil
	}
	return route, answers
}

// dialogKeys returns the key for each answer that the session's dialog is known to take.
func dialogKeys(session status.Session) map[string]string {
	agent, _ := hooks.Find(session.Agent)
	keys := agent.Keys
	if session.Kind != status.Permission || keys.No == "" || keys.Except != "" && keys.Except == session.Tool {
		return nil
	}
	if keys.Yes == "enter" { // it takes whichever choice is selected, which may be "always"
		keys.Yes = ""
	}
	return map[string]string{status.Allow: keys.Yes, status.Deny: keys.No}
}

// takesKeys reports whether a key would reach this very request: it is the only one, and a dialog is on the screen.
func takesKeys(ctx context.Context, s *Store, session status.Session) bool {
	record, _ := hooks.NewStore(s.dirs).Read(session.ID)
	rules, err := peekRules(s.dirs).Rules(session.Agent)
	if err != nil || len(record.Requests) != 1 || dialogKeys(session) == nil || session.Headless || !s.settings().Screen.Enabled {
		return false
	}
	p, screen, err := readPane(ctx, session)
	if err != nil || p.Typable() != nil {
		return false
	}
	verdict := rules.Judge(screen)
	return verdict.State == screenrules.Blocked && (verdict.Kind == "" || verdict.Kind == status.Permission)
}

// refuseAgents fails if this process descends from an agent. One that has left
// its parent, as with setsid, is still known by the session in its environment.
func refuseAgents(s *Store, from Origin) error {
	agents, inherited := map[proc.ID]bool{}, false
	entries, _ := os.ReadDir(s.dirs.Sessions())
	for _, entry := range entries {
		id, _ := hooks.IDOf(entry.Name())
		r, err := hooks.NewStore(s.dirs).Read(id)
		// An editor is also above the terminal in which its user runs the panel.
		if err != nil || r.Reported() || r.Lapses && from == FromPanel {
			continue
		}
		for _, process := range append(r.Candidates, r.Process, r.Runner) {
			agents[process] = true
		}
		agent, _ := hooks.Find(r.Agent)
		inherited = inherited || agent.SessionEnv != "" && os.Getenv(agent.SessionEnv) == r.Session
	}
	snapshot, err := s.Snapshot()
	for _, row := range snapshot.Sessions {
		_, unknown := peekRules(s.dirs).Find(row.Agent)
		if _, unrecorded := hooks.NewStore(s.dirs).Read(row.ID); unrecorded != nil && unknown == nil {
			agents[row.Process] = true
		}
	}
	if inherited || slices.ContainsFunc(proc.Lineage(os.Getppid()), func(p proc.Info) bool { return agents[p.ID] }) {
		return errors.New("an agent started this command, and only a person may answer")
	}
	return err
}
