package config

// Control holds the switch for typing into agents from scripts.
type Control struct {
	Enabled bool
}

func controlKeys() []Key {
	return []Key{
		boolean("control.enabled", "false", "allow send, prompt and start",
			func(s *Settings) *bool { return &s.Control.Enabled }),
	}
}
