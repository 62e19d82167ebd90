package screenwatch

import (
	"runtime"
	"slices"
	"strings"

	"agentlight/internal/pane"
	"agentlight/internal/proc"
	"agentlight/internal/screenrules"
	"agentlight/internal/text"
)

// job is what runs in the terminal's foreground.
type job struct {
	proc.Info                    // the agent's outermost process, or else the job's first
	agent     *screenrules.Agent // nil if no rule file knows the program
	wrapped   bool               // it is another wrapper, which sees the same and is nearer
}

// name drops what follows a space: npm and others put their arguments in their process's name.
func (j job) name() string {
	const maxName = 40
	name, _, _ := strings.Cut(j.Name, " ")
	return text.Clean(name, maxName)
}

// findJob returns the zero job if the group has ended.
func (s *Wrapped) findJob(group int) job {
	first, ok := firstOf(group, s.child.PID)
	if !ok {
		return job{}
	}
	library, _ := s.setup()
	for _, p := range append([]proc.Info{first}, proc.Descendants(first.PID)...) {
		args := proc.Args(p.PID)
		if s.isInnerWrapper(p, args) {
			return job{Info: first, wrapped: true}
		}
		if agent, ok := library.Identify(p.Name, args); ok && p.Group == first.Group {
			return job{Info: p, agent: agent}
		}
	}
	return job{Info: first}
}

func firstOf(group, child int) (proc.Info, bool) {
	first, err := proc.Stat(group)
	if err != nil {
		// The head of a pipeline may have ended before the rest.
		rest := proc.Descendants(child)
		if i := slices.IndexFunc(rest, func(p proc.Info) bool { return p.Group == group }); i >= 0 {
			return rest[i], true
		}
		return proc.Info{}, false
	}
	// These shells give a command no group of its own; it is their newest child.
	if first.Name == "pwsh" || runtime.GOOS == "windows" && proc.IsShell(first.Name) {
		for _, p := range proc.Children(group) {
			if p.Start >= first.Start {
				first = p
			}
		}
	}
	return first, true
}

// isInnerWrapper also goes by the name, because Windows hides a process's environment.
func (s *Wrapped) isInnerWrapper(p proc.Info, args []string) bool {
	if p.Name == "agentlight" && len(args) > 1 && (args[1] == "run" || args[1] == "shell") {
		return true
	}
	socket := proc.Getenv(p.PID)(pane.WrapperSocket)
	return socket != "" && socket != s.pane[pane.WrapperSocket]
}
