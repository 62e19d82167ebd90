//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"image"
	"net"
	"os"
	"slices"
	"strings"
	"testing"

	"agentlight/internal/peer"
	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/test/rig"
)

// linksOf lists the world's `agentlight link` processes.
func linksOf(w *rig.World) (pids []int) {
	for _, p := range proc.All() {
		if args := proc.Args(p.PID); len(args) == 2 && args[1] == "link" && proc.Getenv(p.PID)("HOME") == w.Home {
			pids = append(pids, p.PID)
		}
	}
	return pids
}

func TestAnAgentOnAnSSHHostIsLikeOneOnThisMachine(t *testing.T) {
	t.Parallel()
	rig.Need(t, "claude", "xterm")
	here, there := rig.New(t), rig.New(t)
	screen := newPopInScreen(t, here, here.X11())
	network := remoteHost(t, here, there, strings.TrimPrefix(there.Getenv("PATH"), rig.Bin()+":"))
	there.WriteFile(".claude/settings.json", "{}")
	here.Set("answers.enabled", "true")
	here.Set("control.enabled", "true")
	here.Set("popin.on", "requests")
	here.Set("popin.hold", "10m")
	screen.tray = awaitAlerts(here, here.Start("agentlight", "tray"))
	if out := here.Run("agentlight", "remote", "add", "box", "--install"); !strings.Contains(out, "It answers") || !strings.Contains(there.ReadFile(".claude/settings.json"), "agentlight-hook") {
		t.Fatalf("remote add printed %q", out)
	}
	awaitAnswering(there)
	there.Run(there.Path(".local/bin/agentlight"), "config", "set", "answers.enabled", "true")
	claude, other := there.Agent("claude", rig.Launch{}), there.PaneIn(there.Project, "sleep", "infinity")
	finish := func() { here.Reaches("api", status.Done); claude.AwaitPrompt() }
	pointer := screen.byPointer()
	awaitNoPopIn := func() { here.Until("the pop-in has left", func() bool { return screen.box("").Empty() }) }

	var stale status.Card
	for _, c := range []struct {
		file    string
		allowed bool
	}{{"MARKER-allowed", true}, {"MARKER-denied", false}} {
		claude.Prompt("RUN touch " + c.file)
		stale = awaitRequest(here, "On box\ntouch "+c.file, status.ByHook)
		signalsFindNoMarker(t, here)
		pointer.open()
		press := screen.awaitButton("remote card", yesGround, func() {})
		if !c.allowed {
			press = screen.awaitButton("remote card", denyGround, func() {})
		}
		pointer.press(press)
		finish()
		screen.point(image.Pt(200, 600))
		awaitNoPopIn()
		if made(there, c.file) != c.allowed {
			t.Fatalf("%s was made: %v", c.file, !c.allowed)
		}
	}

	claude.Prompt("RUN touch third")
	card := awaitRequest(here, "touch third", status.ByHook)
	jumpRefused(t, here, "nothing was sent", "answer", "api", "allow", "--episode", stale.Episode)
	jumpRefused(t, here, "open it with: ssh -t box tmux -S ", "jump", "api")
	here.Set("answers.enabled", "false")
	jumpRefused(t, here, "turned off", "answer", "api", "allow", "--episode", card.Episode)
	here.Set("answers.enabled", "true")

	// The user's own ssh shows the other pane, behind another window.
	ssh := jumpWindow(here, "xterm", "-e", "ssh", "-t", "-o", "RemoteCommand=none", "box", "tmux", "attach", "-t", other.Session)
	there.Until("tmux is attached", func() bool { return jumpShown(there) == other.ID })
	here.Holds("another far pane is no look", rig.Hold, func() bool { return here.Row("api").LookedAt.Before(here.Row("api").Since) })
	jumpWindow(here, "xterm")
	here.Run("agentlight", "jump", "api")
	if jumpShown(there) != claude.ID || jumpActive(here) != ssh.PID {
		t.Fatalf("the jump shows %s in the window of %d", jumpShown(there), jumpActive(here))
	}
	mustAnswer(here, card, status.Deny)
	here.Until("the finish counts as seen", func() bool {
		row := here.Row("api")
		return row.State.Light() != status.Waiting && row.Light == status.Off
	})
	claude.AwaitPrompt()
	awaitNoPopIn()

	there.Set("answers.enabled", "false")
	claude.Prompt("RUN touch fourth")
	card = awaitRequest(here, "touch fourth", "")
	here.Until("the request counts as looked at", func() bool { row := here.Row("api"); return !row.LookedAt.Before(row.Since) })
	here.Holds("no pill comes", rig.Hold, func() bool { return screen.box("").Empty() })
	jumpRefused(t, here, "turned off on the agent's machine", "answer", "api", "allow", "--episode", card.Episode)

	if made(there, "third") || made(there, "fourth") {
		t.Fatal("a refused answer had an effect")
	}

	// The host gets the answer and acts on it, but the link fails before it can say so.
	there.Set("answers.enabled", "true")
	card = awaitRequest(here, "touch fourth", status.ByKeys)
	network.cutOnce(func() bool { return !claude.Shows("Do you want to proceed") })
	jumpRefused(t, here, "the outcome is unknown", "answer", "api", "allow", "--episode", card.Episode)
	here.Until("the lost host tells of it", func() bool {
		return remoteLost(here) && strings.Contains(here.Status().Hosts[0].Problem, "last answer there is unknown")
	})
	network.set(false, false)
	here.Reaches("api", status.Done, status.Idle)

	wrapped := here.Pane("agentlight", "run", "--agent", "claude", "--", "ssh", "-t", "-o", "RemoteCommand=none", "box", "tmux", "-u", "attach", "-t", claude.Session)
	wrapped.Await("touch fourth")
	here.Run("agentlight", "prompt", here.Row("api").ID, "RUN touch fifth")
	// Its route depends on whether Claude Code has yet read the hook that turning answers on rewrote.
	here.Until("peek offers Allow for the prompt's request", func() bool {
		out, _ := here.Try("agentlight", "peek", "api", "--json")
		card = status.Card{}
		return json.Unmarshal([]byte(out), &card) == nil && strings.Contains(card.Text, "touch fifth") && slices.Contains(card.Answers, status.Allow)
	})
	t.Log("its route is", card.Route)
	wrapped.Await("Do you want to proceed")
	here.Holds("it is one row", rig.Hold, func() bool { return len(here.Status().Sessions) == 1 })

	here.Run("agentlight", "remote", "remove", "box")
	here.Until("the wrapper has its own row again", func() bool { rows := here.Status().Sessions; return len(rows) == 1 && rows[0].Host == "" })
	there.Until("nothing is left running", func() bool { return len(linksOf(there)) == 0 })
	if _, err := os.Stat(there.Dirs.DaemonSocket()); err == nil {
		t.Error("its socket is left")
	}
}

func TestALinkStandsInBesideAnotherAndYieldsToADaemon(t *testing.T) {
	t.Parallel()
	here, there := rig.New(t), rig.New(t)
	here.Daemon()
	for _, name := range []string{"first", "second"} {
		here.Run("agentlight", "remote", "add", name, "--command", "HOME="+there.Home+" exec agentlight link")
	}
	agent := there.StandIn("api")
	// The socket of a link that has ended takes calls for a moment longer, so it matters who holds it.
	heldBy := func(pids ...int) bool {
		conn, err := net.Dial("unix", there.Dirs.RequestSocket())
		if err != nil {
			return false
		}
		defer conn.Close()
		return slices.Contains(pids, peer.Of(conn))
	}
	awaitStandIn := func(links int) {
		t.Helper()
		there.Until(fmt.Sprint("one of ", links, " links holds requests"), func() bool {
			live := linksOf(there)
			return len(live) == links && heldBy(live...)
		})
	}
	showsCard := func(host, command string) {
		t.Helper()
		agent.Send("UserPromptSubmit")
		if err := agent.Hook("PermissionRequest", object{"tool_input": object{"command": command}}).Run(); err != nil {
			t.Fatal(err)
		}
		here.Until(host+" shows "+command, func() bool {
			return slices.ContainsFunc(here.Status().Sessions, func(s status.Session) bool {
				out, _ := here.Try("agentlight", "peek", s.ID)
				return strings.Contains(out, "On "+host+"\n  "+command)
			})
		})
	}
	here.Until("both are connected", func() bool { return len(here.Status().Hosts) == 2 })
	awaitStandIn(2)
	showsCard("first", "make one")
	showsCard("second", "make two")
	here.Run("agentlight", "remote", "remove", "first")
	awaitStandIn(1)
	showsCard("second", "make three")
	daemon := there.Daemon()
	there.Until("the daemon has taken over", func() bool { return heldBy(daemon.PID) })
	showsCard("second", "make four")
	there.Run("agentlight", "quit")
	daemon.Stop()
	awaitStandIn(1)
	showsCard("second", "make five")
	jumpRefused(t, there, "another machine is linked", "uninstall", "--purge")
	here.Run("agentlight", "quit")
	there.Until("nothing is left running", func() bool { return len(linksOf(there)) == 0 })
}

// olderRelease answers as 6c700ce does.
const olderRelease = `#!/bin/sh
[ "$1" = status ] || { echo "agentlight: unknown command \"$1\" for \"agentlight\"" >&2; exit 2; }
echo '{"version":1,"light":"waiting","state":"awaiting_input","counts":{"waiting":1,"limited":0,"error":0,"working":0,"done":0,"idle":0},"sessions":[{"id":"script-e2256e1e","agent":"script","agent_name":"script","state":"awaiting_input","light":"waiting","kind":"question","name":"api","project":"api","alias":"api","cwd":"/home/dev/api","since":"2026-12-31T12:45:00.639Z","source":"report","why":"a script reported this state","sources":["report"],"episode":"request-mybk3ntr"}]}'
exec cat
`

func TestAnOlderReleaseKeepsShowingItsStates(t *testing.T) {
	t.Parallel()
	here, there := rig.New(t), rig.New(t)
	remoteHost(t, here, there, "/usr/bin:/bin")
	here.Daemon()
	here.Run("agentlight", "remote", "add", "box", "--path", there.WriteFile("old/agentlight", olderRelease))
	here.Reaches("api", status.AwaitingInput)
	if out := here.Run("agentlight", "remote", "list") + here.Run("agentlight", "peek", "api"); !strings.Contains(out, "would add cards") || !strings.Contains(out, "No answer from here: box sends only its states") {
		t.Errorf("got %s", out)
	}
}
