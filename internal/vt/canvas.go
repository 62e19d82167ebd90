package vt

import (
	"bytes"
	"cmp"
	"io"
	"sync"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/parser"
	"github.com/charmbracelet/x/vt"
)

const (
	defaultWidth, defaultHeight = 80, 24
	maxWidth, maxHeight         = 1000, 300

	enterAlternate, leaveAlternate = "\x1b[?1049h", "\x1b[?1049l"
)

// canvas is the emulator, with its known faults fenced off.
type canvas struct{ emulator *vt.Emulator }

// mendParser stops the byte 0x9C, as in the UTF-8 of ✳, from ending a title and spilling its rest.
var mendParser = sync.OnceFunc(func() {
	parser.Table.AddOne(0x9c, parser.OscStringState, parser.PutAction, parser.OscStringState)
})

// draw returns a blank screen after a panic: half a picture could match the wrong rule.
func (c *canvas) draw(b backlog, alternate bool) (text string, entered bool) {
	defer func() {
		if recover() != nil {
			c.emulator = nil
		}
	}()
	width, height := min(cmp.Or(b.width, defaultWidth), maxWidth), min(cmp.Or(b.height, defaultHeight), maxHeight)
	if c.emulator == nil || b.lost {
		c.emulator = newEmulator(width, height)
		if beganInAlternate(b.data, alternate) {
			_, _ = c.emulator.WriteString(enterAlternate)
		}
	} else if c.emulator.Width() != width || c.emulator.Height() != height {
		c.emulator.Resize(width, height)
	}
	_, _ = c.emulator.Write(skim(b.data, height))
	return c.emulator.String(), c.emulator.CursorPosition().X == 0
}

func beganInAlternate(data []byte, endedIn bool) bool {
	enter, leave := bytes.Index(data, []byte(enterAlternate)), bytes.Index(data, []byte(leaveAlternate))
	if enter < 0 && leave < 0 {
		return endedIn
	}
	return enter < 0 || leave >= 0 && leave < enter
}

func newEmulator(width, height int) *vt.Emulator {
	mendParser()
	e := vt.NewEmulator(width, height)
	e.SetScrollbackSize(1) // 0 means the default
	// The real terminal answers queries. The emulator's answers would block it until read.
	if answers, ok := e.InputPipe().(io.Closer); ok {
		_ = answers.Close()
	}
	// It trusts numbers: margins beyond the screen panic, and a huge count loops for minutes.
	clamp := func(final byte, index int, limit func() int) {
		e.RegisterCsiHandler(int(final), func(params ansi.Params) bool {
			if n, _, ok := params.Param(index, 0); ok && n > limit() {
				params[index] = ansi.Param(limit())
			}
			return false // on to the emulator's own handler
		})
	}
	clamp('r', 1, e.Height)
	clamp('s', 1, e.Width)
	for _, final := range []byte("bIZX@P") {
		clamp(final, 0, e.Width)
	}
	for _, final := range []byte("LMST") {
		clamp(final, 0, e.Height)
	}
	return e
}

// skim drops the lines that would only scroll past, which is most of a flood and
// nearly all of its cost. Two screens of plain lines push out whatever came
// before them, wherever the cursor was. It reuses data.
func skim(data []byte, height int) []byte {
	kept := data[:0]
	var run []int // where each of the plain lines just read begins
	keep := func(end int) {
		if len(run) > 0 {
			kept = append(kept, data[run[max(len(run)-2*height-1, 0)]:end]...)
		}
		run = run[:0]
	}
	at := 0
	for line := range bytes.Lines(data) {
		// The first line may finish a sequence that the last draw began.
		if at > 0 && isPlain(line) {
			run = append(run, at)
		} else {
			keep(at)
			kept = append(kept, line...)
		}
		at += len(line)
	}
	keep(at)
	return kept
}

// isPlain reports whether a line has only text and colours, and ends with CR LF.
func isPlain(line []byte) bool {
	for i := 0; i < len(line); i++ {
		switch b := line[i]; {
		case b >= ' ', b == '\t', b == '\r', b == '\n':
		case bytes.HasPrefix(line[i:], []byte("\x1b[")):
			rest := bytes.TrimLeft(line[i+2:], "0123456789;:")
			if len(rest) == 0 || rest[0] != 'm' && rest[0] != 'K' {
				return false
			}
			i = len(line) - len(rest)
		default:
			return false
		}
	}
	return bytes.HasSuffix(line, []byte("\r\n"))
}
