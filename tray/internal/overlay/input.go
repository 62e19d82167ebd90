package overlay

// Key is one of those that the list has a use for.
type Key int

// The keys.
const (
	KeyUp Key = iota + 1
	KeyDown
	KeyLeft
	KeyRight
	KeyTab
	KeyBackTab
	KeyPageUp
	KeyPageDown
	KeyEnter
	KeySpace
	KeyEscape
)

// linesPerNotch is how far one notch of a wheel scrolls.
const linesPerNotch = 3

// input turns what a system says of keys and wheels into events. It is for the thread that hears them.
type input struct {
	armed Key     // acts when it comes up
	lines float64 // scrolled, but less than a whole one
}

// keyDown takes a key that goes down, which is 0 if the list has no use for it. repeat is set for one that was down already.
//
// Enter, Space and Esc act only when they come up. Each can send the keyboard to a terminal,
// where a key that is still held would repeat into the agent's own dialog.
func (in *input) keyDown(to events, key Key, shift, repeat bool) {
	if repeat {
		return
	}
	in.armed = 0
	switch {
	case key == KeyEnter || key == KeySpace || key == KeyEscape:
		in.armed = key
	case key == KeyTab && shift:
		to.send(Event{Kind: KeyPress, Key: KeyBackTab})
	case key != 0:
		to.send(Event{Kind: KeyPress, Key: key})
	}
}

func (in *input) keyUp(to events, key Key) {
	if key != 0 && key == in.armed {
		in.armed = 0
		to.send(Event{Kind: KeyPress, Key: key})
	}
}

// scroll gathers the small steps of a touchpad into whole lines.
func (in *input) scroll(to events, lines float64) {
	in.lines += lines
	if whole := int(in.lines); whole != 0 {
		in.lines -= float64(whole)
		to.send(Event{Kind: Scroll, Lines: whole})
	}
}
