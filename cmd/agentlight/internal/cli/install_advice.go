package cli

import (
	"os"
	"os/exec"
	"strings"

	"agentlight/internal/text"
)

// asStarted makes the commands in a piece of advice work before the program is
// on PATH, as after `make run`, by spelling it the way it was started.
func asStarted(advice string) string {
	program := text.Clean(os.Args[0], 200)
	if _, err := exec.LookPath("agentlight"); err == nil || program != os.Args[0] || strings.ContainsAny(program, " '\"`$&;()") {
		return advice
	}
	return strings.NewReplacer("`agentlight ", "`"+program+" ", "`agentlight`", "`"+program+"`").Replace(advice)
}
