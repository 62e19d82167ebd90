package script

import (
	"errors"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

var commands = map[string]func(ts *testscript.TestScript, negated bool, args []string){
	"agentlight":      program("agentlight"),
	"agentlight-hook": program("agentlight-hook"),
	"exits":           exits,
	"await":           await,
	"awaitfile":       awaitFile,
	"json":            jsonField,
}

// program lets a script leave out exec. Running in the background still needs it.
func program(name string) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if len(args) > 0 && regexp.MustCompile(`^&(\w+&)?$`).MatchString(args[len(args)-1]) {
			ts.Fatalf("write `exec %s … &` to run it in the background", name)
		}
		if err := ts.Exec(name, args...); (err != nil) != negated {
			ts.Fatalf("%s: error is %v", name, err)
		}
	}
}

// exits STATUS COMMAND… runs the command and checks its exact exit status.
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits STATUS COMMAND...")
	}
	got, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// [!] await PATTERN COMMAND… repeats the command until it succeeds and its stdout matches (or does not).
func await(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) < 2 {
		ts.Fatalf("usage: await PATTERN COMMAND...")
	}
	until(ts, args[0], negated, func() (string, error) {
		err := ts.Exec(args[1], args[2:]...)
		return ts.ReadFile("stdout"), err
	})
}

// [!] awaitfile PATTERN FILE waits until the file exists and matches (or does not).
func awaitFile(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) != 2 {
		ts.Fatalf("usage: awaitfile PATTERN FILE")
	}
	until(ts, args[0], negated, func() (string, error) {
		data, err := os.ReadFile(ts.MkAbs(args[1]))
		return string(data), err
	})
}

func until(ts *testscript.TestScript, pattern string, negated bool, read func() (string, error)) {
	re, err := regexp.Compile("(?m)" + pattern)
	ts.Check(err)
	deadline := time.Now().Add(time.Minute)
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, 500*time.Millisecond) {
		text, err := read()
		if err == nil && re.MatchString(text) != negated {
			return
		}
		if time.Now().After(deadline) {
			ts.Fatalf("gave up waiting; the last error was %v, the last text:\n%s", err, text)
		}
		time.Sleep(pause)
	}
}

// [!] json FILE PATH VALUE compares one field, named by a gjson path. FILE may be stdout.
func jsonField(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) != 3 {
		ts.Fatalf("usage: json FILE PATH VALUE")
	}
	document := ts.ReadFile(args[0])
	if !gjson.Valid(document) {
		ts.Fatalf("%s is not JSON", args[0])
	}
	if got := gjson.Get(document, args[1]).String(); (got == args[2]) == negated {
		ts.Fatalf("%s is %q", args[1], got)
	}
}
