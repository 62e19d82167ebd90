package vt

import "bytes"

// This file finds, in a program's output, the few escape sequences that
// say what the program is doing. It runs on the output path, so it sees every
// byte, keeps next to nothing, and skips plain text at the speed of memchr.

const (
	esc = 0x1b
	bel = 0x07
	can = 0x18
	sub = 0x1a

	// maxSequence is OSC 7501's limit, from ESC to the end of the terminator.
	maxSequence   = 4096
	maxParameters = 64
	queryPrefix   = "7501;"
)

// Event is a Query, Report, Mark, Directory, Title, Mode, Keyboard or Reset.
type Event any

// Query asks whether OSC 7501 is understood.
type Query struct{}

// Answer says yes to a Query.
const Answer = "\x1b]7501;?\x1b\\"

// Reset is a full reset of the terminal.
type Reset struct{}

type state uint8

const (
	inText state = iota
	afterEscape
	inControl // CSI
	inCommand // OSC
	afterCommandEscape
)

// Scanner follows one stream, however it is cut into pieces.
type Scanner struct {
	// TakeQueries removes each Query from the stream, for a caller that answers
	// it: no terminal further out can then answer it too.
	TakeQueries bool

	state state
	body  []byte
	size  int  // of the command so far, with what did not fit into body
	taken bool // the command is a query that is being removed
}

// Scan calls found for each sequence that ends in data, and returns the bytes
// to pass on. It never holds bytes back: of a query that is cut across calls it
// removes only the text after "7501;", which leaves an empty report.
func (s *Scanner) Scan(data []byte, found func(Event)) []byte {
	var cuts [][2]int
	start, query := -1, 0 // where in data the sequence began, and its "?"
	for i := 0; i < len(data); i++ {
		if s.state == inText {
			i = skipText(data, i)
			if i == len(data) {
				break
			}
		}
		b := data[i]
		if s.state == afterCommandEscape {
			if b == '\\' {
				cuts = s.cutWhole(cuts, start, i)
				s.endCommand(2, found)
				continue
			}
			s.state, start = afterEscape, i-1
		}
		switch {
		case s.state == inCommand && (b == esc || b == bel || b == can || b == sub):
			if s.taken && query < i {
				cuts = append(cuts, [2]int{query, i})
			}
			s.state = inText
			switch b {
			case esc:
				s.state = afterCommandEscape
			case bel:
				cuts = s.cutWhole(cuts, start, i)
				s.endCommand(1, found)
			}
		case s.state == inCommand:
			if b == '?' && s.TakeQueries && string(s.body) == queryPrefix {
				s.taken, query = true, i
			}
			s.size++
			if s.size <= maxSequence {
				s.body = append(s.body, b)
			}
		case b == esc:
			s.state, start = afterEscape, i
		case s.state == afterEscape:
			s.begin(b, found)
		default:
			s.control(b, found)
		}
	}
	if s.state == inCommand && s.taken {
		cuts = append(cuts, [2]int{query, len(data)})
	}
	return without(data, cuts)
}

// skipText returns the place of the next ESC that can matter. Nearly all begin
// a colour or a cursor movement, which have no private marker after the "[".
func skipText(data []byte, i int) int {
	for ; ; i += len("\x1b[0") {
		next := bytes.IndexByte(data[i:], esc)
		if next < 0 {
			return len(data)
		}
		i += next
		if i+2 >= len(data) || data[i+1] != '[' || data[i+2] < '0' || data[i+2] >= '<' && data[i+2] <= '?' {
			return i
		}
	}
}

func (s *Scanner) begin(b byte, found func(Event)) {
	s.state, s.body, s.size, s.taken = inText, s.body[:0], len("\x1b]"), false
	switch b {
	case '[':
		s.state = inControl
	case ']':
		s.state = inCommand
	case 'c':
		found(Reset{})
	}
}

func (s *Scanner) control(b byte, found func(Event)) {
	switch {
	case b >= '@' && b <= '~':
		s.state = inText
		parseControl(s.body, b, found)
	case b == can || b == sub || len(s.body) == maxParameters:
		s.state = inText
	case b >= ' ':
		s.body = append(s.body, b)
	}
}

func (s *Scanner) endCommand(terminator int, found func(Event)) {
	s.state = inText
	if s.size+terminator > maxSequence {
		return
	}
	// A query that was passed on is for a terminal further out to answer.
	if event := parseCommand(s.body); event != nil && (event != Query{} || s.taken) {
		found(event)
	}
}

// cutWhole widens the last cut to a whole query, if all of that is in this piece.
func (s *Scanner) cutWhole(cuts [][2]int, start, last int) [][2]int {
	if s.taken && start >= 0 {
		cuts[len(cuts)-1] = [2]int{start, last + 1}
	}
	return cuts
}

func without(data []byte, cuts [][2]int) []byte {
	if len(cuts) == 0 {
		return data
	}
	kept, from := make([]byte, 0, len(data)), 0
	for _, cut := range cuts {
		kept, from = append(kept, data[from:cut[0]]...), cut[1]
	}
	return append(kept, data[from:]...)
}
