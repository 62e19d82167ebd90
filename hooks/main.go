package hooks

import (
	"os"
	"os/signal"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"

	"agentlight/internal/files"
	"agentlight/internal/paths"
	"agentlight/internal/proc"
)

const logCap = 32 << 10

// Main is agentlight-hook. It always returns, and writes nothing to stderr.
func Main() {
	growStack(len(os.Args))
	args := append(os.Args[:len(os.Args):len(os.Args)], "", "", "")
	in := Invocation{
		Agent: args[1], Event: args[2], mayWait: args[3] == WaitWord,
		// The time is taken first: a slow hook must not outdate the evidence that follows its event.
		Now: time.Now(), Getenv: os.Getenv, Parent: os.Getppid(), Processes: proc.System, ownNamespace: true,
	}
	in.named, _ = define(in.Agent)
	if answer := in.named.answer(in.Event); answer != "" {
		signal.Ignore(syscall.SIGPIPE)
		_, _ = os.Stdout.WriteString(answer + "\n")
	}
	in.Payload = readInput(readStdin)
	record(args[0], in)
}

// growStack makes the stack as large as the hook needs in one step, while there are few frames to move.
//
//go:noinline
func growStack(i int) byte {
	var room [20 << 10]byte
	return room[i%len(room)]
}

// record handles the invocation and logs what went wrong, a panic included.
func record(self string, in Invocation) {
	dirs, err := paths.ForHook(self)
	if err != nil {
		return
	}
	in.noted = func(n Note) { tell(dirs, n, os.Stdout) }
	guarded(files.Log{Path: dirs.Log("hook.log"), Cap: logCap}, in, func() error { return NewStore(dirs).Handle(in) })
}

func guarded(log files.Log, in Invocation, do func() error) {
	failure := ""
	defer func() {
		// Only the runtime's own messages are known to hold no content.
		if cause := recover(); cause != nil {
			failure = "panic"
			if err, ok := cause.(runtime.Error); ok {
				failure += ": " + err.Error()
			}
		}
		if failure != "" {
			words := in.Agent + " " + in.Event
			line := in.Now.UTC().Format(time.RFC3339) + " " + strconv.Quote(words[:min(len(words), 80)]) + ": " + failure
			_ = log.Append([]byte(strings.ReplaceAll(line, "\n", "; "))) // nowhere else to say it
		}
	}()
	if err := do(); err != nil {
		failure = err.Error()
	}
}
