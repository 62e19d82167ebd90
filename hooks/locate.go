package hooks

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"agentlight/internal/pane"
	"agentlight/internal/proc"
)

// findProcess ties the record to the session's process. It returns false if the event is no session's.
func (d definition) findProcess(r *Record, e event, p payload, in Invocation) bool {
	if d.locate != nil {
		return d.locate(r, e, in)
	}
	process, f := fields(d.file.get("process")), facts{p, in.Getenv}
	if server := process.text("server_arg"); r.runsInServer(e, in, server) {
		return r.attachThroughServer(e, in, func() terminals {
			if d.findTerminals != nil {
				return d.findTerminals(d, e, in)
			}
			return d.terminals(e, in, server)
		})
	}
	r.Runner = proc.ID{}
	r.attach(e.runner.ID, in, process.get("headless_args").Texts()...)
	if condition := process.get("headless_if"); condition.Exists() {
		r.Headless = f.meet(condition)
	}
	r.Lapses = f.meet(process.get("lapses_if"))
	if words := process.get("lapses_args").Texts(); !r.Lapses && len(words) > 0 {
		r.Lapses = hasWord(in.Processes.Args(e.runner.PID), words...)
	}
	return true
}

// claim says whether the record is that of the conversation as runner holds it.
func (in Invocation) claim(r Record, runner proc.Info) claim {
	holder := cmp.Or(r.Runner, r.Process)
	switch {
	case holder == runner.ID || runner.PID == 0:
		return ours
	case r.Ended, r.Reported(), holder.PID == 0, r.Runner.PID != 0: // a shared runner holds a conversation for all terminals
		return vacant
	case !r.In(in.namespace(r, runner.ID)):
		// Its process cannot be seen from here. At rest, its row has nothing to lose.
		if r.Turn.Open() || len(r.Requests) > 0 {
			return taken
		}
		return vacant
	case !proc.AliveIn(in.Processes, holder):
		return vacant
	}
	// An editor runs the hooks of one chat from several of its processes.
	if info, _ := in.Processes.Stat(holder.PID); r.Lapses && info.Foreground == runner.Foreground {
		return vacant
	}
	return taken
}

// namespace returns the hook's pid namespace. Asking for it costs as much as
// reading the record, which has it already if the same process ran the last hook.
func (in Invocation) namespace(r Record, runner proc.ID) string {
	switch {
	case !in.ownNamespace:
		return in.Namespace
	case runner.Start != 0 && runner == cmp.Or(r.Runner, r.Process) && r.Namespace != "":
		return r.Namespace
	}
	return proc.Namespace(0)
}

// caller returns the process that the variable names, or else the hook's
// nearest ancestor that is not a shell. It is zero if there is none to be seen.
func (in Invocation) caller(variable string) proc.Info {
	if pid, err := strconv.Atoi(in.Getenv(variable)); err == nil && pid > 0 {
		if info, err := in.Processes.Stat(pid); err == nil {
			return info
		}
		return proc.Info{ID: proc.ID{PID: pid}}
	}
	for pid, depth := in.Parent, 0; pid > 0 && depth < 16; depth++ {
		info, err := in.Processes.Stat(pid)
		if err != nil {
			break
		}
		if !proc.IsShell(info.Name) {
			return info
		}
		pid = info.Parent
	}
	return proc.Info{}
}

// attach ties the record to a process that shares the hook's terminal. The run
// is headless if one of the given words is among that process's arguments.
func (r *Record) attach(id proc.ID, in Invocation, headless ...string) {
	if id != r.Process || id == (proc.ID{}) {
		r.Process, r.Candidates, r.Pane = id, nil, pane.FromEnv(in.Getenv)
		r.Headless = len(headless) > 0 && hasWord(in.Processes.Args(id.PID), headless...)
	}
}

// hasWord looks for arguments, and for flags with their value after "=".
func hasWord(args []string, words ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return slices.Contains(words, name)
	})
}
