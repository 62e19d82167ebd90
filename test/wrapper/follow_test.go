//go:build unix

package wrapper

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"agentlight/internal/pane"
	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/internal/vt"
	"agentlight/internal/wrapper"
	"agentlight/test/ptytest"
)

func TestReportBecomesASightingWithoutItsContent(t *testing.T) {
	h := newHome(t)
	term := h.run(`echo "$$ $AGENTLIGHT_SOCKET."; while read state; do say $state; done`)
	said := term.Await(`(\d+) (\S+)\.\r`)
	pid, _ := strconv.Atoi(said[1])
	child, _ := proc.Stat(pid)

	term.Type("blocked:app=Deploy:kind=auth:msg=c2VjcmV0:title=c2VjcmV0\r")
	got := h.sees(term, status.AwaitingInput)
	want := observation{
		Source: status.FromOSC, Agent: "deploy", AgentName: "Deploy", Process: child.ID, Cwd: h.path,
		Pane: pane.IDs{pane.WrapperSocket: said[2]}, State: status.AwaitingInput, Kind: status.Auth, Since: got.Since,
	}
	if diff := cmp.Diff(want, got); diff != "" || time.Since(got.Since) > time.Hour {
		t.Errorf("since %v\n%s", got.Since, diff)
	}
	if h.holds("c2VjcmV0") || h.holds("secret") {
		t.Error("the message was stored")
	}
	term.Await("\x1b]7501;state=blocked") // the user's terminal may follow reports too

	term.Type("done:app=claude-code\r")
	if got := h.sees(term, status.Done); got.Agent != "claude" || got.AgentName != "Claude Code" {
		t.Errorf("named %q, %q", got.Agent, got.AgentName)
	}
	term.Type("clear\r")
	term.Until("it is withdrawn", func() bool { return h.sightings() == nil })
}

func TestReportInTheMiddleOfAFloodIsNotLost(t *testing.T) {
	h := newHome(t)
	term := h.run(`flood() { yes 'a line of output' | head -n 100000; }; say working; flood; say blocked:id=a; flood; read x`)
	h.sees(term, status.AwaitingInput)
}

// ask sends the query and then DA1, as programs do, and prints all it was answered.
const ask = `stty raw -echo; printf '\033]7501;?\033\\\033[c'; got=; ` +
	`while b=$(dd bs=1 count=1 2>/dev/null); got=$got$b; [ "$b" != c ]; do :; done; printf '<%s>' "$got" | tr '\033' E`

func TestQueryGetsExactlyOneAnswer(t *testing.T) {
	attributes, query := [2]string{"\x1b[c", "\x1b[?6c"}, [2]string{"\x1b]7501;?", vt.Answer}
	for name, c := range map[string]struct {
		wrappers int
		answers  [][2]string
		off      bool
	}{
		"the terminal is silent":    {1, [][2]string{attributes}, false},
		"the terminal answers too":  {1, [][2]string{query, attributes}, false},
		"nested wrappers":           {2, [][2]string{query, attributes}, false},
		"reading is off, it passes": {1, [][2]string{query, attributes}, true},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.set("screen.enabled", strconv.FormatBool(!c.off))
			args := append(strings.Fields(strings.Repeat("agentlight run -- ", c.wrappers)), "sh", "-c", ask)
			term := ptytest.Start(t, h.command(args[0], args[1:]...), c.answers...)
			if got := term.Await("<(.*)>")[1]; got != `E]7501;?E\E[?6c` {
				t.Errorf("answered %q", got)
			}
			if passed := strings.Contains(term.Output(), query[0]); passed != c.off {
				t.Errorf("the query reached the terminal: %v", passed)
			}
		})
	}
}

func TestOnlyTheInnerOfTwoWrappersReports(t *testing.T) {
	h := newHome(t)
	term := ptytest.Start(t, h.command("agentlight", "run", "agentlight", "run", "sh", "-c", say+`echo "$$."; while read state; do say $state; done`))
	pid := term.Await(`(\d+)\.`)[1]
	for _, step := range []status.State{status.Idle, status.Done, status.Error} {
		term.Type(string(step) + "\r")
		if got := h.sees(term, step); strconv.Itoa(got.Process.PID) != pid {
			t.Errorf("%+v is not about %s", got, pid)
		}
	}
}

const toyRules = `{"kind": "TOY", "version": 1, "processNames": ["toy"], "fallbackState": "IDLE", "rules": [
	{"id": "asks", "state": "BLOCKED", "priority": 1, "region": {"bottomNonEmptyLines": 1}, "contains": ["Shall I?"]}]}`

func TestAgentStartedInAShellIsFoundByItsScreenAfterAFlood(t *testing.T) {
	h := newHome(t)
	h.write("rules/toy.json", toyRules)
	h.write("toy", "#!/bin/sh\nyes 'a line of output' | head -n 100000; echo 'Shall I?'; read x")
	term := ptytest.Start(t, h.command("agentlight", "shell"))
	term.AwaitRaw()
	term.Type("./toy\r")
	if got := h.sees(term, status.AwaitingInput); got.Source != status.FromScreen || got.Agent != "toy" || got.Rule != "asks" {
		t.Errorf("%+v", got)
	}
	term.Type("\r")
	term.Until("the sighting has gone with the agent", func() bool { return h.sightings() == nil })
}

func TestSocketTellsWhoShowsTheScreenAndTypes(t *testing.T) {
	h := newHome(t)
	term := h.run(`echo "$$ $AGENTLIGHT_SOCKET."; printf '\033[?1049h\033[?2004h\033[?1h\033]0;a;b\007Shall I? '; read x; echo "got $x"`)
	said := term.Await(`(?s)(\d+) (\S+)\.\r.*Shall I\? `)
	if who, err := wrapper.Who(t.Context(), said[2]); err != nil || who.Wrapper.PID != term.PID || strconv.Itoa(who.Child.PID) != said[1] {
		t.Errorf("%+v, %v", who, err)
	}
	got, err := wrapper.ReadScreen(t.Context(), said[2])
	got.Text, got.Styled = strings.TrimSpace(got.Text), strings.TrimSpace(got.Styled)
	if want := (wrapper.Screen{Text: "Shall I?", Styled: "Shall I?", Title: "a;b", Alternate: true, BracketedPaste: true, ApplicationCursor: true}); got != want || err != nil {
		t.Errorf("%+v, %v", got, err)
	}
	if err := wrapper.WriteKeys(t.Context(), said[2], []byte("no\r")); err == nil {
		t.Error("a script typed without control.enabled")
	}
	h.set("control.enabled", "true")
	_ = wrapper.WriteKeys(t.Context(), said[2], []byte("yes\r")) // the wrapper may end before it replies
	term.Await("got yes")
}

func TestSwitchingReadingOffAppliesAtOnce(t *testing.T) {
	h := newHome(t)
	term := h.run(`echo "$AGENTLIGHT_SOCKET."; while read state; do say $state; done`)
	socket := term.Await(`(\S+)\.\r`)[1]
	term.Type("working\r")
	h.sees(term, status.Thinking)
	h.set("screen.enabled", "false")
	term.Until("the sighting is withdrawn", func() bool { return h.sightings() == nil })
	if got, err := wrapper.ReadScreen(t.Context(), socket); got != (wrapper.Screen{}) || err != nil {
		t.Errorf("%+v, %v", got, err)
	}
	h.set("screen.enabled", "true")
	term.Until("it reads again", func() bool { term.Type("done\r"); return h.sightings() != nil })
}

func TestUnusableStateFolderDoesNotDisturbTheCommand(t *testing.T) {
	h := newHome(t)
	h.write("evidence", "a file in the way")
	h.write("config.toml", "[broken")
	term := h.run("say working; read x; say done; exit 4")
	term.AwaitRaw()
	term.Type("\r")
	term.Await("state=done")
	if got := term.Wait().ExitStatus(); got != 4 || strings.Contains(term.Output(), "agentlight") {
		t.Errorf("exit status %d, output %q", got, term.Output())
	}
}

func TestCaptureSavesFixturesOnF12AndEndsOnCtrlBracket(t *testing.T) {
	h := newHome(t)
	h.write("rules/toy.json", toyRules)
	h.write("toy", "#!/bin/sh\nprintf '\\033]2;Toy\\007Shall I? '; read x; echo \"got <$x>\"; exec sleep 600")
	h.write("saved/toy-001.txt", "an earlier one")
	term := ptytest.Start(t, h.command("agentlight", "rules", "capture", "--dir", "saved", "--", "./toy"))
	term.Await(`Shall I\? `)
	term.Type("\x1b[24~y\r")
	term.Await("got <y>")
	term.Type("\x1b[93;5u")
	term.Await("Saved saved/toy-002.txt")
	want := "#! expect state=BLOCKED rule=asks\n#! alt=false\n#! title=Toy\n#! source=rules capture\nShall I?\n"
	if got := h.read("saved/toy-002.txt"); got != want || h.read("saved/toy-001.txt") != "an earlier one" || term.Wait() != 0 {
		t.Errorf("saved %q; wait status %#x", got, term.Wait())
	}
}

func TestSecondCtrlBracketKillsAProgramThatIgnoresTheHangUp(t *testing.T) {
	term := ptytest.Start(t, newHome(t).command("agentlight", "rules", "capture", "sh", "-c", "trap '' HUP; echo ready; exec sleep 600"))
	term.Await("ready")
	term.Type("\x1d\x1d")
	if got := term.Wait(); got != 0 || term.Modes() != term.Usual {
		t.Errorf("wait status %#x, modes %+v", got, term.Modes())
	}
}
