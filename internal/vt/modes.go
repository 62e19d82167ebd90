package vt

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

// Mode is the setting or resetting of one of the private modes that Modes follows.
type Mode struct {
	Number int
	On     bool
}

// Keyboard is a push (1) or pop (negative) on the kitty keyboard protocol's stack.
type Keyboard int

const (
	applicationCursor = 1
	cursorVisible     = 25
	bracketedPaste    = 2004
	maxKeyboards      = 16
)

var (
	alternate = []int{47, 1047, 1049}
	// followed adds mouse and focus reports, held-back painting, and theme and size reports.
	followed = slices.Concat([]int{applicationCursor, cursorVisible, bracketedPaste,
		1000, 1002, 1003, 1004, 1006, 2026, 2031, 2048}, alternate)
)

func parseControl(body []byte, final byte, found func(Event)) {
	switch {
	case len(body) == 0:
	case body[0] == '?' && (final == 'h' || final == 'l'):
		for word := range bytes.SplitSeq(body[1:], []byte(";")) {
			if number, _ := strconv.Atoi(string(word)); slices.Contains(followed, number) {
				found(Mode{number, final == 'h'})
			}
		}
	case body[0] == '>' && final == 'u':
		found(Keyboard(1))
	case body[0] == '<' && final == 'u':
		count, _ := strconv.Atoi(string(body[1:]))
		found(Keyboard(-min(max(count, 1), maxKeyboards)))
	}
}

// Modes is how a program has changed its terminal. The zero value is unchanged.
type Modes struct {
	changed   uint32 // a bit for each of followed
	keyboards [2]int // the main and the alternate screen each have a stack
}

// Apply takes note of an event, if it is about modes.
func (m *Modes) Apply(event Event) {
	switch e := event.(type) {
	case Mode:
		if slices.Contains(alternate, e.Number) {
			m.changed &^= bits(alternate...)
		}
		m.changed &^= bits(e.Number)
		if e.On != (e.Number == cursorVisible) {
			m.changed |= bits(e.Number)
		}
	case Keyboard:
		depth := &m.keyboards[0]
		if m.Alternate() {
			depth = &m.keyboards[1]
		}
		*depth = min(max(*depth+int(e), 0), maxKeyboards)
	case Reset:
		*m = Modes{}
	}
}

func bits(numbers ...int) (set uint32) {
	for i, number := range followed {
		if slices.Contains(numbers, number) {
			set |= 1 << i
		}
	}
	return set
}

// Alternate reports whether the alternate screen is shown.
func (m Modes) Alternate() bool { return m.changed&bits(alternate...) != 0 }

// BracketedPaste reports whether the program wants pasted text marked.
func (m Modes) BracketedPaste() bool { return m.changed&bits(bracketedPaste) != 0 }

// ApplicationCursor reports whether the arrow keys are spelled with ESC O.
func (m Modes) ApplicationCursor() bool { return m.changed&bits(applicationCursor) != 0 }

// Undo returns the sequences that take the changes back.
func (m Modes) Undo() string {
	var undo strings.Builder
	if m.Alternate() {
		undo.WriteString(strings.Repeat("\x1b[<u", m.keyboards[1]))
	}
	for _, number := range followed {
		switch {
		case m.changed&bits(number) == 0:
		case number == cursorVisible:
			undo.WriteString("\x1b[?25h")
		default:
			undo.WriteString("\x1b[?" + strconv.Itoa(number) + "l")
		}
	}
	undo.WriteString(strings.Repeat("\x1b[<u", m.keyboards[0]))
	return undo.String()
}

// LeavesAlternate reports whether the change goes back to the main screen.
func (m Mode) LeavesAlternate() bool { return !m.On && slices.Contains(alternate, m.Number) }
