package popin

import (
	"agentlight/internal/config"
	"agentlight/internal/status"
)

// Scene is all that the child knows. It gets a whole one, as a line of JSON, for each change.
type Scene struct {
	Light     config.Light
	Popin     config.Popin
	Language  string
	FontIndex string // a folder for the index of the system's fonts
	Snapshot  status.Snapshot
	Subject   status.Session // what the pill announces; zero once that is no longer so
	Cue       int            // goes up for each call to appear
	List      bool           // the last cue asked for the list
}

func (s Scene) find(id string) (status.Session, bool) {
	for _, session := range s.Snapshot.Sessions {
		if session.ID == id {
			return session, true
		}
	}
	return s.Subject, id != "" && s.Subject.ID == id
}

// Announce makes a session the pill's subject.
func (s *Scene) Announce(session status.Session) {
	s.Subject, s.List = session, false
	// The call to announce may come after the news that outdates it.
	if known, ok := s.find(session.ID); ok && known.Since.After(session.Since) {
		s.follow(known)
	}
}

// Advance takes in a new snapshot, and keeps the subject in step with it.
func (s *Scene) Advance(snapshot status.Snapshot, changes []status.Change) {
	s.Snapshot = snapshot
	for _, change := range changes {
		switch id := s.Subject.ID; {
		case change.After.ID == "" && change.Before.ID == id:
			s.Subject = status.Session{}
		case change.After.ID == id && !change.After.Since.Before(s.Subject.Since):
			s.follow(change.After)
		}
	}
}

// follow updates the subject, or drops it when the change is none to announce.
func (s *Scene) follow(session status.Session) {
	if session.Light == status.Off || session.Light == status.Working && s.Popin.On != "all" {
		session = status.Session{}
	}
	s.Subject = session
}
