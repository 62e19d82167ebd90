package gate

import (
	"errors"
	"strings"
	"testing"
)

// TestTheTableOfCallers tries each cell under every combination of the switches. A cell
// names those that it needs: a is answers.enabled, and c control.enabled.
func TestTheTableOfCallers(t *testing.T) {
	acts := []Act{Watch, ReadCard, AnswerByID, AnswerByKeys, PressKey, PressKeyInOwnDialog, Prompt, Jump, Mark, Dismiss, Show, Quit, Link, Pair, PairUnattended, ActOnHost}
	for role, row := range map[Role]string{
		//         watch card  by-id keys  key   own   prompt jump  mark  dismiss show quit  link  pair  alone on-host
		PopIn:    "yes   yes   a     a     no    no    no     yes   yes   yes     yes  yes   no    yes   no    a",
		Panel:    "yes   yes   a     yes   yes   no    yes    yes   yes   yes     yes  yes   no    no    no    a",
		Script:   "yes   yes   ac    ac    c     no    c      yes   yes   yes     yes  yes   yes   yes   c     ac",
		Agent:    "yes   c     no    no    c     no    c      yes   yes   yes     yes  yes   no    no    no    no",
		Sandbox:  "yes   no    no    no    no    no    no     no    no    no      no   no    no    no    no    no",
		Machine:  "yes   yes   a     a     no    no    a      yes   yes   no      no   no    yes   no    no    no",
		Browser:  "yes   yes   a     a     no    no    a      no    yes   yes     no   no    no    no    no    a",
		Stranger: "no    no    no    no    no    no    no     no    no    no      no   no    no    no    no    no",
	} {
		cells := strings.Fields(row)
		for i, act := range acts {
			for _, on := range []string{"", "a", "c", "ac"} {
				caller := Caller{Role: role}
				err := Check(caller, act, Switches{Answers: strings.Contains(on, "a"), Control: strings.Contains(on, "c")})
				if want := cells[i] == "yes" || strings.Trim(cells[i], on) == ""; want != (err == nil) {
					t.Errorf("%s, to %s with %q on: %v", caller, act, on, err)
				}
				if refusal, _ := errors.AsType[Refusal](err); err != nil && (!strings.Contains(refusal.Cause, caller.String()) || refusal.Fix == "") {
					t.Errorf("%q names no caller or no way out", err)
				}
			}
		}
	}
}

func TestARefusalSaysWhoAndWhere(t *testing.T) {
	for want, err := range map[string]error{
		"the caller was taken for an agent (claude started it), which may never answer\nA person can do it in a terminal of their own.": Check(
			Caller{Role: Agent, Why: "claude started it"}, AnswerByID, Switches{true, true}),
		"turned off on the agent's machine\n": Check(Caller{Role: Machine}, AnswerByID, Switches{}),
		"turned off on this machine\n":        Check(Caller{Role: Panel}, ActOnHost, Switches{}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %q, want %q", err, want)
		}
	}
}
