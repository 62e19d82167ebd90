package config

// Usage holds the switches of the usage meters.
type Usage struct {
	Enabled bool
}

func usageKeys() []Key {
	return []Key{
		boolean("usage.enabled", "true", "read usage figures that agents keep on this machine",
			func(s *Settings) *bool { return &s.Usage.Enabled }),
	}
}
