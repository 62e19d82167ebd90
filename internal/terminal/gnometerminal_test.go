package terminal

import (
	"fmt"
	"testing"
	"time"

	"agentlight/internal/desktop/window"
	"agentlight/internal/proc"
)

func TestAShellIsPairedWithItsWindowOnlyWhenAllPairOff(t *testing.T) {
	for name, c := range map[string]struct {
		shells, windows []int64 // in milliseconds; the last shell is sought
		want            string
	}{
		"each window came with a shell":  {[]int64{60000, 1000}, []int64{60200, 1200}, "1"},
		"one window has two tabs":        {[]int64{1000, 9000, 60000}, []int64{1200, 60200}, ""},
		"a tab was dragged out":          {[]int64{9000, 1000}, []int64{1200, 60200}, ""},
		"two opened at the same moment":  {[]int64{1000, 1010}, []int64{1200, 1210}, ""},
		"the desktop tells no such time": {[]int64{1000, 60000}, []int64{-1e12, -1e12}, ""},
	} {
		var shells []started
		var windows []window.Window
		for i, at := range c.shells {
			shells = append(shells, started{proc.ID{PID: i + 1}, time.UnixMilli(at)})
		}
		for i, at := range c.windows {
			windows = append(windows, window.Window{ID: fmt.Sprint(i), Opened: time.UnixMilli(at)})
		}
		if got, ok := openedWith(proc.ID{PID: len(shells)}, shells, windows); got.ID != c.want || ok != (c.want != "") {
			t.Errorf("%s: got window %q, want %q", name, got.ID, c.want)
		}
	}
}

func TestATitleThatTwoTabsShareNamesNeither(t *testing.T) {
	titles := map[string]string{"a": "bash", "b": "bash", "c": "api"}
	if got := [2]string{uniqueTitle(titles, "a"), uniqueTitle(titles, "c")}; got != [2]string{"", "api"} {
		t.Errorf("got %q", got)
	}
}
