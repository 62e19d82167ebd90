package selftest

import (
	"errors"
	"fmt"
	"testing"

	"agentlight/internal/desktop"
)

func TestACheckFailsWithAnyStepAndIsSkippedOnlyWithAll(t *testing.T) {
	skip, failure := fmt.Errorf("wrapped: %w", desktop.NotAllowed("no")), errors.New("broken")
	for _, c := range []struct {
		steps []error
		want  Status
	}{
		{[]error{skip, skip}, Skipped}, {[]error{skip, nil}, OK}, {[]error{nil, skip}, OK},
		{[]error{failure, nil, skip}, Failed}, {[]error{nil, failure}, Failed},
	} {
		var check Check
		for _, err := range c.steps {
			check.report("step", err)
		}
		if check.Status != c.want {
			t.Errorf("%v: got %s", c.steps, check.Status)
		}
	}
}

func TestTheReportNamesNoPrivatePath(t *testing.T) {
	conceal := concealing(map[string]string{"/Users/Ann Li": "HOME", "/Users/Ann Li/tmp/x": "SCRATCH", "/": "PROGRAMS"})
	for message, want := range map[string]string{
		"open /Users/Ann Li/tmp/x/files/log: denied":  "open SCRATCH/files/log: denied",
		"open /Users/Ann Li/client work/a: denied":    "open PATH: denied",
		"dial unix:/run/user/501/bus: refused":        "dial unix:PATH: refused",
		`exec "C:\Users\Ann Li\bin\pwsh.exe": failed`: `exec "PATH": failed`,
		"linux/amd64 took 3/4":                        "linux/amd64 took 3/4",
	} {
		if got := conceal(message); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
