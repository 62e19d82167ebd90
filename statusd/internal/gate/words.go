package gate

// Refusal says who the caller was taken for, and what to do.
type Refusal struct{ Cause, Fix string }

func (r Refusal) Error() string { return r.Cause + "\n" + r.Fix }

func (c Caller) String() string {
	name := [...]string{
		Stranger: "a browser that is not paired", Sandbox: "a sandbox", Agent: "an agent", Script: "a script",
		Panel: "the panel", PopIn: "the pop-in", Machine: "another machine", Browser: "a paired browser",
	}[c.Role]
	if c.Why != "" {
		name += " (" + c.Why + ")"
	}
	return name
}

func (a Act) String() string {
	return [...]string{
		Watch: "watch the states", ReadCard: "read a request", AnswerByID: "answer", AnswerByKeys: "answer",
		PressKey: "press a key", PressKeyInOwnDialog: "press a key in its own dialog", Prompt: "give a prompt",
		Jump: "jump", Mark: "mark a session", Dismiss: "dismiss a session", Show: "open the list", Quit: "end agentlight",
		Link: "serve another machine", Pair: "pair a browser", PairUnattended: "pair a browser without a terminal",
		Revoke: "revoke a browser", ActOnHost: "answer an agent on another machine",
	}[a]
}

// instead is the way out for a role that may never do what it asked.
func instead(role Role) string {
	switch role {
	case Stranger:
		return "Pair it first."
	case Sandbox, Agent:
		return "A person can do it in a terminal of their own."
	default:
		return "Do it in the agent's own terminal."
	}
}

// here says whose setting is meant, where there are two.
func here(c Caller, act Act) string {
	if c.Role == Machine {
		return " on the agent's machine"
	} else if act == ActOnHost {
		return " on this machine"
	}
	return ""
}
