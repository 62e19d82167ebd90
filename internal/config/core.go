package config

// Core holds the settings that decide which sessions there are.
type Core struct {
	SideSignals  bool
	HideHeadless bool
}

func coreKeys() []Key {
	return []Key{
		boolean("side_signals", "true", "read agents' own status files and logs",
			func(s *Settings) *bool { return &s.SideSignals }),
		boolean("hide_headless", "false", "leave out runs that have no terminal UI",
			func(s *Settings) *bool { return &s.HideHeadless }),
	}
}
