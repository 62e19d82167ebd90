package config

// Screen holds the switches for reading terminals.
type Screen struct {
	Enabled        bool
	SudoPrompts    bool
	SSHPrompts     bool
	PackagePrompts bool
}

func screenKeys() []Key {
	return []Key{
		boolean("screen.enabled", "true", "read terminal screens",
			func(s *Settings) *bool { return &s.Screen.Enabled }),
		boolean("screen.sudo_prompts", "true", "sudo's password prompt needs you",
			func(s *Settings) *bool { return &s.Screen.SudoPrompts }),
		boolean("screen.ssh_prompts", "true", "ssh's password, passphrase and host key prompts need you",
			func(s *Settings) *bool { return &s.Screen.SSHPrompts }),
		boolean("screen.package_prompts", "true", "a package manager's [Y/n] needs you",
			func(s *Settings) *bool { return &s.Screen.PackagePrompts }),
	}
}
