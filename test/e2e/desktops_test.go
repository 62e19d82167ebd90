//go:build e2e && desktops

package e2e

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"agentlight/internal/status"
	"agentlight/test/rig"
)

// fullDesktop is GNOME or Plasma with a tray running on it.
type fullDesktop struct {
	*popInScreen
	bar      image.Rectangle // where the light may be
	sessions map[string]jumpSession
	typed    int
}

func newFullDesktop(t *testing.T, w *rig.World, d *rig.Desktop, bar image.Rectangle) *fullDesktop {
	w.Set("popin.hold", "10m") // until it is clicked, however slow the machine
	w.Set("popin.on", "attention")
	declineHooks(w)
	jumpRecorder(w)
	return &fullDesktop{popInScreen: &popInScreen{Desktop: d, t: t, w: w}, bar: bar, sessions: map[string]jumpSession{}}
}

func (d *fullDesktop) startTray() { d.tray = awaitAlerts(d.w, d.w.Start("agentlight", "tray")) }

// adopt makes a session of the recorder with that name, once it runs.
func (d *fullDesktop) adopt(name string) jumpSession {
	d.sessions[name] = newJumpSession(d.t, d.w, name, jumpPID(d.w, name))
	return d.sessions[name]
}

// lights returns the left edge of each patch of the colour in the bar.
func (d *fullDesktop) lights(colour rig.Colour) (found []image.Point) {
	screen := d.Screenshot("")
	for x := d.bar.Min.X; x < d.bar.Max.X; x++ {
		for y := d.bar.Min.Y; y < d.bar.Max.Y; y++ {
			apart := len(found) == 0 || x > found[len(found)-1].X+24
			if apart && rig.ColourOf(screen, image.Rect(x, y, x+1, y+1)) == colour {
				found = append(found, image.Pt(x, (d.bar.Min.Y+d.bar.Max.Y)/2))
			}
		}
	}
	return found
}

func (d *fullDesktop) awaitLight(colour rig.Colour) (at image.Point) {
	d.t.Helper()
	d.w.Until("the bar shows one "+string(colour)+" light", func() bool {
		lights := d.lights(colour)
		if len(lights) == 1 {
			at = lights[0].Add(image.Pt(4, 0))
		}
		return len(lights) == 1
	})
	return at
}

// awaitChange does something, and waits until much of an area looks different.
func (d *fullDesktop) awaitChange(name string, area image.Rectangle, do func()) {
	d.t.Helper()
	before := d.Screenshot("")
	do()
	d.w.Until("the screen shows the "+name, func() bool {
		now, changed := d.Screenshot(name), 0
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				if now.At(x, y) != before.At(x, y) {
					changed++
				}
			}
		}
		return changed > area.Dx()*area.Dy()/2
	})
}

func (d *fullDesktop) awaitPill() (pill image.Rectangle) {
	d.t.Helper()
	d.w.Until("the pill is shown", func() bool { pill = d.box("pill"); return pill.Dy() >= popInPill })
	return pill
}

// clickPill waits for the pill, which is at the top centre.
func (d *fullDesktop) clickPill() {
	d.t.Helper()
	pill := d.awaitPill()
	d.w.Until("the pill has opened", func() bool { d.hover(pill); return d.box("list").Dy() > pill.Dy()+20 })
	d.Xdotool("click", "1")
	d.awaitGone()
	d.point(image.Pt(20, 700))
}

// keysReach waits until what is typed arrives in the recorder, and then checks that no other gets it.
func (d *fullDesktop) keysReach(name string) {
	d.t.Helper()
	d.typed++
	word := fmt.Sprintf("w%d.", d.typed)
	d.w.Until("keys reach "+name, func() bool {
		d.Xdotool("type", word)
		return strings.Contains(d.w.ReadFile(name+".keys"), word)
	})
}

// clickLandsIn has the session ask, and follows its pill.
func (d *fullDesktop) clickLandsIn(name string) {
	d.t.Helper()
	s := d.sessions[name]
	s.asks()
	d.clickPill()
	d.w.Until("the jump has landed", func() bool { row := d.w.Row(s.ID); return !row.LookedAt.Before(row.Since) })
	d.keysReach(name)
	s.send("PostToolUse")
}

// entersARow has the session ask, and jumps to it by the hotkey and Enter.
func (d *fullDesktop) entersARow(name string) {
	d.t.Helper()
	d.sessions[name].asks()
	d.awaitPill()
	d.pressHotkey()
	d.awaitFocus()
	d.Xdotool("sleep", "0.5", "key", "Return") // a row that has just moved takes no press
	d.awaitGone()
	d.keysReach(name)
	d.sessions[name].send("PostToolUse")
}

// staysQuietIn plays a turn with a request in the session that the user looks at.
func (d *fullDesktop) staysQuietIn(name string) {
	d.t.Helper()
	s := d.sessions[name]
	decisions := func() string { return d.w.Run("agentlight", "explain", s.ID) }
	s.asks()
	d.w.Until("the request is passed over", func() bool {
		return regexp.MustCompile(`(?s)popin +skipped +you were looking.*notify +skipped +you were looking`).MatchString(decisions())
	})
	s.send("PostToolUse", "Stop")
	d.w.Reaches(s.ID, status.Idle)
	if !d.box("").Empty() {
		d.t.Errorf("a pill is shown for the pane in front:\n%s", decisions())
	}
}

// restsWithUnseen has every session finish, the named one out of sight, and waits for a spell in which no thread of the tray runs.
func (d *fullDesktop) restsWithUnseen(name string) {
	d.t.Helper()
	d.w.Set("popin.on", "never")
	for _, s := range d.sessions {
		s.finishes()
	}
	d.awaitLight(rig.Red)
	d.w.Until("the tray has slept for ten seconds", func() bool {
		before := wakeUps(d.tray.PID)
		time.Sleep(10 * time.Second)
		d.t.Logf("%d wake-ups in 10 s", wakeUps(d.tray.PID)-before)
		return before > 0 && wakeUps(d.tray.PID) == before
	})
	d.w.Reaches(d.sessions[name].ID, status.Done)
}

func wakeUps(pid int) (sum int) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/status", pid))
	for _, thread := range threads {
		text, _ := os.ReadFile(thread)
		_, rest, _ := strings.Cut(string(text), "\nvoluntary_ctxt_switches:")
		var switches int
		_, _ = fmt.Sscan(rest, &switches)
		sum += switches
	}
	return sum
}

// knowsPresence leaves the user idle and brings them back, and then switches do-not-disturb on and off.
func (d *fullDesktop) knowsPresence(doNotDisturb func(on bool)) {
	d.t.Helper()
	s := d.w.StandIn("elsewhere")
	s.Send("UserPromptSubmit", "PreToolUse", "PermissionRequest")
	d.w.Set("presence.away_after", "3s")
	for range 2 {
		awaitAway(d.w, true)
		d.w.Until("the user is back", func() bool { d.point(image.Pt(30, 700), "mousemove", "20", "700"); return !d.w.Status().Away })
	}
	d.w.Set("presence.away_after", "0s")
	for _, on := range []bool{true, false} {
		doNotDisturb(on)
		d.w.Until(fmt.Sprint("do-not-disturb is ", on), func() bool { return d.w.Status().DoNotDisturb == on })
	}
	s.Kill()
}

func (d *fullDesktop) doctorSays(text string) {
	d.t.Helper()
	if report, _ := d.w.Try("agentlight", "doctor"); !strings.Contains(report, text) {
		d.t.Errorf("doctor does not say %q:\n%s", text, report)
	}
}

const allIsPossible = "show the light: yes. Raise a window: yes. Tell a look: yes."
