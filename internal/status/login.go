package status

// Whereabouts says how a session can be seen from another machine.
type Whereabouts struct {
	Logins []Login `json:"logins,omitempty"`
	// Multiplexer is "tmux" or "zellij" if the session runs in one. Server is tmux's socket or zellij's session.
	Multiplexer string `json:"multiplexer,omitempty"`
	Server      string `json:"server,omitempty"`
	Pane        string `json:"pane,omitempty"`
}

// Login is an ssh login whose terminal can show a session.
type Login struct {
	TTY string `json:"tty"`
	// Client and Server are the connection's ends as the host sees them, each an address with a port.
	Client string `json:"client"`
	Server string `json:"server"`
	// Showing is set if the session's pane is in front there.
	Showing bool `json:"showing,omitempty"`
	// Stranger is set if it comes from another address than the machine that asks.
	Stranger bool `json:"stranger,omitempty"`
}
