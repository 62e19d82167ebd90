package hooks

import (
	"io"
	"os"
	"os/signal"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"agentlight/internal/caplog"
	"agentlight/internal/paths"
	"agentlight/internal/proc"
)

const (
	// maxPayload is how much input is read. The rest is drained unseen.
	maxPayload = 16 << 20
	// inputWait is how long stdin may stay open, and closingWait how long once
	// what came looks whole.
	inputWait   = time.Second
	closingWait = 250 * time.Millisecond
	// giveUpAfter ends a hook that hangs on its disk, before any agent's own time limit.
	giveUpAfter = 2500 * time.Millisecond
	logCap      = 32 << 10
)

// Main is agentlight-hook. It always exits 0, and writes nothing to stderr.
func Main() {
	args := append(os.Args[:len(os.Args):len(os.Args)], "", "", "")
	in := Invocation{
		Agent: args[1], Event: args[2],
		// The time is taken first: a slow hook must not outdate the evidence that follows its event.
		Now: time.Now(), Getenv: os.Getenv, Parent: os.Getppid(), Processes: proc.System,
	}
	if answer := neutralAnswer(in.Agent, in.Event); answer != "" {
		signal.Ignore(syscall.SIGPIPE)
		_, _ = os.Stdout.WriteString(answer + "\n")
	}
	time.AfterFunc(giveUpAfter, func() { os.Exit(0) })
	readInput(os.Stdin, func(payload string) {
		in.Payload = payload
		record(args[0], in)
		os.Exit(0)
	})
}

// readInput calls use once, with the start of the input, when the input ends or
// the wait for that does. It reads on the caller's goroutine, since waking a
// second one would be a good part of the hook's time.
func readInput(input io.Reader, use func(string)) {
	var (
		mu   sync.Mutex
		kept strings.Builder
		once sync.Once
	)
	finish := func() {
		once.Do(func() {
			mu.Lock()
			payload := kept.String()
			mu.Unlock()
			use(payload)
		})
	}
	deadline := time.Now().Add(inputWait)
	timer := time.AfterFunc(inputWait, finish)
	defer timer.Stop()
	for chunk := make([]byte, 4<<10); ; {
		n, err := input.Read(chunk)
		mu.Lock()
		kept.Write(chunk[:min(n, maxPayload-kept.Len())])
		whole := n < len(chunk) && strings.HasSuffix(strings.TrimSpace(kept.String()), "}")
		mu.Unlock()
		if err != nil {
			finish()
			return
		}
		wait := time.Until(deadline)
		if whole {
			wait = min(wait, closingWait)
		} else if n == len(chunk) && n < 1<<20 {
			chunk = make([]byte, 16*n)
		}
		timer.Reset(wait)
	}
}

// record handles the invocation and logs what went wrong, a panic included.
func record(self string, in Invocation) {
	dirs, err := paths.ForHook(self)
	if err != nil {
		return
	}
	guarded(caplog.Log{Path: dirs.Log("hook.log"), Cap: logCap}, in, func() error { return NewStore(dirs).Handle(in) })
}

func guarded(log caplog.Log, in Invocation, do func() error) {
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
