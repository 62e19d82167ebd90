package screenwatch

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"agentlight/internal/status"
	"agentlight/internal/vt"
)

func at(second int) time.Time { return time.Unix(1_000_000+int64(second), 0) }

// play gives one step a second: a report, "prompt", or "job" for another foreground group.
func play(steps string) (p oscProgram) {
	group := 1
	for second, step := range strings.Fields(steps) {
		switch step {
		case "prompt":
			p.prompt(at(second))
		case "job":
			group++
		default:
			new(vt.Scanner).Scan([]byte("\x1b]7501;state="+step+"\a"), func(e vt.Event) {
				p.report(e.(vt.Report), group, at(second))
			})
		}
	}
	return p
}

func TestReportsFoldIntoOneState(t *testing.T) {
	waiting := func(kind status.Kind, since int) phase { return phase{status.AwaitingInput, kind, at(since), 0} }
	is := func(state status.State, since, ran int) phase { return phase{state, "", at(since), ran} }
	for steps, want := range map[string]phase{
		"idle working working":                              is(status.Thinking, 1, 0),
		"idle working blocked working done done":            is(status.Done, 4, 3),
		"working error":                                     is(status.Error, 1, 1),
		"working blocked idle":                              is(status.Idle, 2, 0),
		"working done working done":                         is(status.Done, 3, 1),
		"blocked:kind=auth blocked:kind=auth":               waiting(status.Auth, 0),
		"blocked:kind=permission blocked":                   waiting(status.Question, 1),
		"working blocked:id=a:kind=permission working done": waiting(status.Permission, 1),
		"blocked:id=a blocked:id=b working:id=c":            waiting(status.Question, 0),
		"blocked:id=a blocked:id=b clear:id=a":              waiting(status.Question, 1),
		"working done:id=a error:id=b":                      is(status.Thinking, 0, 0),
		"idle error:id=a":                                   is(status.Idle, 0, 0),
		"working working:id=a done":                         is(status.Thinking, 0, 0),
		"working working:id=a done done:id=a":               is(status.Done, 3, 3),
		"idle blocked:id=a/b clear:id=a":                    is(status.Idle, 2, 0),
		"idle blocked:id=ab clear:id=a":                     waiting(status.Question, 1),
		"done:id=a error:id=b":                              is(status.Error, 1, 0),
		"working blocked:id=a clear":                        {},
		"blocked prompt":                                    {},
		"working done prompt":                               is(status.Done, 1, 1),
		"blocked:id=a job idle":                             is(status.Idle, 2, 0),
	} {
		if got := play(steps).phase; got != want {
			t.Errorf("%s: got %v, want %v", steps, got, want)
		}
	}
}

func TestProgramsOwnNameOutlastsAChildsAndAnOmission(t *testing.T) {
	if p := play("working:id=a:app=cargo idle:app=codex working"); p.app() != "codex" {
		t.Errorf("got %q", p.app())
	}
}

func TestEndlessChildrenCannotPushOutAnOpenRequest(t *testing.T) {
	steps := "working blocked:id=first"
	for i := range 2 * maxRecords {
		steps += fmt.Sprintf(" done:id=%d", i)
	}
	if p := play(steps); p.state != status.AwaitingInput || len(p.records) != maxRecords {
		t.Errorf("%s with %d records", p.state, len(p.records))
	}
}
