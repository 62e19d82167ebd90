package cli

import (
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"agentlight/statusd"
)

// liveStatus draws each Update: in place on a terminal, below whatever was
// printed before it, and elsewhere one table after another.
type liveStatus struct {
	cmd   *cobra.Command
	mu    sync.Mutex
	page  string
	drawn int // lines on the terminal
}

func (l *liveStatus) show(u statusd.Update) {
	// Nothing is redrawn at rest, so the table gives times of day, not ages.
	page := statusText(u.Snapshot, colourful(l.cmd), "SINCE", func(t time.Time) string { return t.Local().Format(time.TimeOnly) })
	l.mu.Lock()
	defer l.mu.Unlock()
	if page != l.page {
		l.page = page
		l.draw()
	}
}

// warn prints above the table, which could otherwise not be found again.
func (l *liveStatus) warn(err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.drawn > 0 {
		l.cmd.Print(l.erase())
		defer l.draw()
	}
	warn(l.cmd, err)
}

func (l *liveStatus) erase() string {
	up := strings.Repeat(ansi.CursorUp(1), l.drawn)
	l.drawn = 0
	return up + "\r" + ansi.EraseScreenBelow
}

func (l *liveStatus) draw() {
	out := l.cmd.OutOrStdout()
	file, _ := out.(*os.File)
	width, height, err := term.GetSize(int(file.Fd()))
	if err != nil || height < 2 {
		_, _ = io.WriteString(out, l.page+"\n")
		return
	}
	// A line that wrapped or scrolled could not be erased.
	lines := strings.Split(strings.TrimSuffix(l.page, "\n"), "\n")
	lines = lines[:min(len(lines), height-1)]
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, width-1, "…")
	}
	_, _ = io.WriteString(out, l.erase()+strings.Join(lines, "\n")+"\n")
	l.drawn = len(lines)
}
