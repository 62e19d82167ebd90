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
		boolean("screen.sudo_prompts", "true", "count the password prompt of sudo or doas as a request",
			func(s *Settings) *bool { return &s.Screen.SudoPrompts }),
		boolean("screen.ssh_prompts", "true", "count ssh's password, passphrase and host key prompts as requests",
			func(s *Settings) *bool { return &s.Screen.SSHPrompts }),
		boolean("screen.package_prompts", "true", "count a package manager's [Y/n] as a request",
			func(s *Settings) *bool { return &s.Screen.PackagePrompts }),
	}
}

// Details holds the switch for showing what an agent asks.
type Details struct {
	Enabled bool
}

// Answers holds the switch for answering requests from outside the agent.
type Answers struct {
	Enabled bool
}

// AnswersKey is the one setting that also needs an edit of an agent's hooks.
const AnswersKey = "answers.enabled"

func requestKeys() []Key {
	return []Key{
		boolean("details.enabled", "true", "show what is asked, last messages and titles in the list, the panel, the page and peek",
			func(s *Settings) *bool { return &s.Details.Enabled }),
		boolean(AnswersKey, "false", "answer requests from the list and the page, in any terminal, and on other machines",
			func(s *Settings) *bool { return &s.Answers.Enabled }),
	}
}

// Control holds the switch for typing into agents from scripts.
type Control struct {
	Enabled bool
}

func controlKeys() []Key {
	return []Key{
		boolean("control.enabled", "false", "allow send, prompt, answer and start, and let an agent peek",
			func(s *Settings) *bool { return &s.Control.Enabled }),
	}
}

// Usage holds the switches of the usage meters.
type Usage struct {
	Enabled bool
}

func usageKeys() []Key {
	return []Key{
		boolean("usage.enabled", "true", "keep usage meters; when off, no figure is read or requested",
			func(s *Settings) *bool { return &s.Usage.Enabled }),
	}
}
