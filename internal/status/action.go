package status

import "time"

// Action is one thing that a caller asks agentlight to do.
type Action struct {
	Verb    Verb   `json:"verb"`
	Session string `json:"session,omitempty"`
	// Episode, State and PID are the session as the caller saw it. No key is sent once they are no longer true.
	Episode string `json:"episode,omitempty"`
	State   State  `json:"state,omitempty"`
	PID     int    `json:"pid,omitempty"`
	// Digest is that of the card which a surface drew. A script has only the episode.
	Digest  string   `json:"digest,omitempty"`
	Answer  string   `json:"answer,omitempty"`
	Choices []Choice `json:"choices,omitempty"`
	// Text is the key, the prompt, the alias, the reason for a Deny, the pairing code or the device's id.
	Text string `json:"text,omitempty"`
	// Until ends a snooze or a mute. The zero time ends it now.
	Until time.Time `json:"until,omitzero"`
	// Unattended is set by a command that has no terminal. It can only take rights away.
	Unattended bool `json:"unattended,omitempty"`
	// OnlyAsk does nothing, and fails if the caller would be refused.
	OnlyAsk bool `json:"only_ask,omitempty"`
}

// Verb is what an Action does.
type Verb string

// The verbs.
const (
	DoAnswer   Verb = "answer"
	DoSend     Verb = "send" // one raw key
	DoPrompt   Verb = "prompt"
	DoJump     Verb = "jump"
	DoJumpBack Verb = "jump-back"
	DoSelect   Verb = "select"  // its pane, in the ssh login whose terminal is Text
	DoMark     Verb = "mark"    // as seen; with no session, every one that has stopped or waits
	DoDismiss  Verb = "dismiss" // hide the row until its state or episode changes
	DoRename   Verb = "rename"
	DoSnooze   Verb = "snooze"
	DoMute     Verb = "mute"
	DoShow     Verb = "show" // the pop-in's list
	DoQuit     Verb = "quit"
	DoYield    Verb = "yield" // quit, if the tray's desktop is gone

	DoApplyPage Verb = "apply-page" // serve the page, or stop, as the settings now say
	DoPair      Verb = "pair"       // expect the code, and pair whoever brings it until they are revoked
	DoPairDesk  Verb = "pair-desk"  // the same, but only until the daemon ends
	DoInvite    Verb = "invite"     // expect the code, and show whoever brings it a QR code for a phone
	DoRevoke    Verb = "revoke"
)

// Action returns an action on the session as it is seen.
func (s Session) Action(verb Verb) Action {
	return Action{Verb: verb, Session: s.ID, Episode: s.Episode, State: s.State, PID: s.PID}
}

// WithText sets Text.
func (a Action) WithText(text string) Action {
	a.Text = text
	return a
}

// WithEnd adds the end of a snooze or a mute.
func (a Action) WithEnd(until time.Time) Action {
	a.Until = until
	return a
}

// News is what a watcher gets after each change.
type News struct {
	Snapshot
	// CardChanges goes up whenever a card may have changed although its row has not.
	CardChanges uint64 `json:"card_changes,omitempty"`
	// Page is there only for a browser.
	Page *Page `json:"page,omitempty"`
}
