package hooks

func init() {
	// Should Claude Code ever send a timestamp too, it also names its session in the environment.
	extrasByAgent["copilot"] = extras{sent: func(p payload, in Invocation) bool {
		return p.get("timestamp").Exists() && in.Getenv("CLAUDE_CODE_SESSION_ID") != p.text("session_id", "sessionId")
	}}
}
