package config

// Notify holds the settings of desktop notifications.
type Notify struct {
	Enabled bool
}

// Push holds the settings of notifications to a phone.
type Push struct{}

func notifyKeys() []Key {
	return []Key{
		boolean("notify.enabled", "true", "show desktop notifications",
			func(s *Settings) *bool { return &s.Notify.Enabled }),
	}
}
