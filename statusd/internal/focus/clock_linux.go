package focus

import (
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"agentlight/internal/files"
	"agentlight/internal/terminal"
)

// escapes is the room that tmux needs beside a line's characters. Another pane or window takes more.
const escapes = 100

// clocks tells a redraw of tmux's status line, as for its clock, from one that may
// have brought another pane to the front. It goes by how much the server has written.
type clocks map[terminal.Painter]int64

func (c *clocks) reset(painters []terminal.Painter) {
	*c = clocks{}
	for _, p := range painters {
		(*c)[p] = written(p.PID)
	}
}

// onlyTicked reports whether something was written since the last call, and no more than one line.
func (c clocks) onlyTicked() (ticked bool) {
	for p, before := range c {
		c[p] = written(p.PID)
		if c[p]-before > columns(p.TTY)+escapes {
			return false
		}
		ticked = ticked || c[p] > before
	}
	return ticked
}

func columns(tty string) int64 {
	fd, err := unix.Open(tty, unix.O_RDONLY|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return 0
	}
	defer func() { _ = unix.Close(fd) }()
	size, _ := unix.IoctlGetWinsize(fd, unix.TIOCGWINSZ) // all zero after an error
	return int64(size.Col)
}

// written is 0 where the kernel keeps no count.
func written(pid int) (bytes int64) {
	counts, _ := files.Read("/proc/"+strconv.Itoa(pid)+"/io", 512)
	_, rest, _ := strings.Cut(string(counts), "wchar:")
	_, _ = fmt.Sscan(rest, &bytes)
	return bytes
}
