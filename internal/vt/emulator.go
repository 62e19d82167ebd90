// Package vt reads a program's terminal output: the escape sequences that report
// its state, and the picture that they draw.
package vt

import (
	"sync"
)

// This file keeps a picture of what a program's terminal shows.
//
// Emulating a terminal is slow, so it stays off the output path: Feed only
// keeps the newest output, and Look draws that when somebody asks. The title
// and the modes are followed at once, and are right even after a flood.

// maxBacklog is the most output that waits to be drawn. Past it the older half
// is dropped, and the picture starts afresh from the rest.
const maxBacklog = 512 << 10

// View is the terminal at one moment.
type View struct {
	Text    string // the visible rows, never scrollback
	Title   string
	Modes   Modes
	Entered bool // the cursor is in the first column
}

// Terminal is safe for any goroutine, with one feeding it. The zero value is ready.
type Terminal struct {
	mu      sync.Mutex
	scanner Scanner
	modes   Modes
	title   string
	blind   bool
	pending backlog

	drawing sync.Mutex
	canvas  canvas
}

// backlog is what has happened since the last Look.
type backlog struct {
	data          []byte
	lost          bool // output before data was dropped
	width, height int
}

// TakeQueries makes Feed remove OSC 7501 queries, for a caller that answers them.
func (t *Terminal) TakeQueries(take bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.scanner.TakeQueries = take
}

// SetBlind stops or resumes reading. A blind Terminal forgets text and title,
// reports no events, and follows only the modes.
func (t *Terminal) SetBlind(blind bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.blind = blind
	if blind {
		t.title, t.pending.data, t.pending.lost = "", nil, true
	}
}

// Resize sets the size in cells.
func (t *Terminal) Resize(width, height int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pending.width, t.pending.height = width, height
}

// Feed takes a piece of output and returns the bytes to pass on. It calls
// found, which must not call back, for each event. It never waits for a Look.
func (t *Terminal) Feed(data []byte, found func(Event)) []byte {
	t.mu.Lock()
	defer t.mu.Unlock()
	data = t.scanner.Scan(data, func(event Event) {
		t.modes.Apply(event)
		if t.blind {
			return
		}
		if title, ok := event.(Title); ok {
			t.title = string(title)
		}
		found(event)
	})
	if p := &t.pending; !t.blind {
		p.data = append(p.data, data...)
		if len(p.data) > maxBacklog {
			p.data, p.lost = append(p.data[:0], p.data[len(p.data)-maxBacklog/2:]...), true
		}
	}
	return data
}

// Modes returns the modes without drawing anything.
func (t *Terminal) Modes() Modes {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.modes
}

// Look draws what has been fed and returns the result.
func (t *Terminal) Look() View {
	t.drawing.Lock()
	defer t.drawing.Unlock()
	t.mu.Lock()
	view, pending, blind := View{Title: t.title, Modes: t.modes}, t.pending, t.blind
	t.pending.data, t.pending.lost = nil, blind
	t.mu.Unlock()
	if blind {
		t.canvas = canvas{}
	} else {
		view.Text, view.Entered = t.canvas.draw(pending, view.Modes.Alternate())
	}
	return view
}

// Styled returns the rows that Look last drew, with the escape sequences of their colours.
func (t *Terminal) Styled() string {
	t.drawing.Lock()
	defer t.drawing.Unlock()
	if t.canvas.emulator == nil {
		return ""
	}
	return t.canvas.emulator.Render()
}
