package config

// Screen holds the switches for reading terminals.
type Screen struct {
	Enabled bool
}

func screenKeys() []Key {
	return []Key{
		boolean("screen.enabled", "true", "read terminal screens",
			func(s *Settings) *bool { return &s.Screen.Enabled }),
	}
}
