package sessions_test

import (
	"fmt"
	"testing"
	"time"

	"agentlight/internal/status"
)

// zones are at least partly not the one that the test runs in.
var zones = []*time.Location{time.FixedZone("", -5*3600), time.FixedZone("", 9*3600), time.FixedZone("", 5*3600+45*60), time.FixedZone("", -11*3600)}

func TestCursorsRequestShowsThroughAChangeOfZone(t *testing.T) {
	c := newCursor(t)
	for i, zone := range zones {
		c.zone = zone
		c.begins()
		c.lock("user-approval-requested", "s")
		c.want(awaiting)
		// The laptop travels with the request open, and the log goes on.
		c.pass(2*time.Hour + 7*time.Minute)
		c.zone = zones[(i+1)%len(zones)]
		c.lock("agent-loop", "s2")
		if live, fresh := light(c.live.Snapshot(1, c.now)), light(c.fresh()); live != awaiting || fresh != awaiting {
			t.Fatalf("after journey %d the daemon shows %s, and a command %s", i, live, fresh)
		}
		c.lock("agent-loop-resumed", "s")
		c.want(status.Thinking)
		c.send(`stop "status":"aborted"`)
	}
}

func TestVSCodesRequestShowsInAnyZone(t *testing.T) {
	v := newVSCode(t)
	v.send("UserPromptSubmit")
	for _, v.zone = range zones {
		v.send(command)
		v.logs(unmatched)
		v.pass(2 * time.Second)
		v.want(awaiting)
		v.logs(starts)
		v.want(status.Executing)
		v.send(`PostToolUse "tool_use_id":"t1"`)
	}
}

func TestAntigravitysRequestShowsInAnyZone(t *testing.T) {
	for _, zone := range zones {
		a := newAntigravity(t, "antigravity-cli")
		a.zone = zone
		a.logs(fmt.Sprint("Starting language server process with pid ", agentPID))
		a.send("PreInvocation")
		a.logs(`Surfacing tool confirmation: "RunCommand" at step 4`)
		a.want(awaiting)
		a.logs("Responding to tool confirmation: convID=s, stepIdx=4, approved=true")
		a.want(status.Thinking)
	}
}
