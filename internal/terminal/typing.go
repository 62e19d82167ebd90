package terminal

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"agentlight/internal/text"
)

// Key is one key press, as the bytes that a terminal sends for it.
type Key string

// The keys that have names.
const (
	Enter     Key = "\r"
	Esc       Key = "\x1b"
	Tab       Key = "\t"
	Up        Key = "\x1b[A"
	Down      Key = "\x1b[B"
	CtrlC     Key = "\x03"
	Left      Key = "\x1b[D"
	Right     Key = "\x1b[C"
	Backspace Key = "\x7f"
)

// KeyNames lists the names that ParseKey knows.
var KeyNames = []string{"enter", "esc", "tab", "up", "down", "left", "right", "backspace", "ctrl+c"}

var namedKeys = [...]Key{Enter, Esc, Tab, Up, Down, Left, Right, Backspace, CtrlC}

// arrows has tmux's name for each key whose bytes depend on the cursor mode.
var arrows = map[Key]string{Up: "Up", Down: "Down", Left: "Left", Right: "Right"}

// ParseKey reads one character, which keeps its case, or a key's name in any case.
func ParseKey(name string) (Key, error) {
	for i, known := range KeyNames {
		if strings.EqualFold(name, known) {
			return namedKeys[i], nil
		}
	}
	if r, size := utf8.DecodeRuneInString(name); size == len(name) && r != utf8.RuneError && unicode.IsGraphic(r) {
		return Key(name), nil
	}
	return "", fmt.Errorf("%q is not a key; use one character or one of %s", text.Clean(name, 20), strings.Join(KeyNames, ", "))
}

// MaxPaste is the size of the longest text that can be pasted.
const MaxPaste = 64 << 10

// Pasteable is text that holds nothing but characters, tabs and line feeds, so
// that it cannot end a bracketed paste or press a key.
type Pasteable struct{ text string }

// ParsePaste drops control characters, a byte order mark and final line ends.
func ParsePaste(s string) (Pasteable, error) {
	if len(s) > MaxPaste {
		return Pasteable{}, fmt.Errorf("the text is longer than %d KiB; put it in a file and name that", MaxPaste>>10)
	} else if !utf8.ValidString(s) {
		return Pasteable{}, errors.New("the text is not UTF-8")
	}
	s = strings.Map(func(r rune) rune {
		if r == '\r' {
			return '\n'
		} else if r == '\ufeff' || unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, strings.ReplaceAll(s, "\r\n", "\n"))
	if strings.TrimSpace(s) == "" {
		return Pasteable{}, errors.New("the text is empty")
	}
	return Pasteable{strings.Trim(s, "\n")}, nil
}

// String returns the text as it will be pasted.
func (p Pasteable) String() string { return p.text }

type typist interface {
	press(ctx context.Context, p Pane, key Key) error
	// paste brackets the text if the program in the pane has asked for that.
	paste(ctx context.Context, p Pane, text string) error
}

// Typable returns why nothing can be typed into the pane, if that is so.
func (p Pane) Typable() error {
	_, err := p.typist()
	return err
}

func (p Pane) typist() (typist, error) {
	if h, ok := hostNamed(p.Host).(typist); ok {
		return h, p.refusal
	} else if p.refusal != nil {
		return nil, p.refusal
	}
	return nil, fmt.Errorf("%w: only tmux, zellij, kitty, WezTerm and `agentlight run` take keys from outside", ErrNoChannel)
}

// Press types one key into a pane that Locate returned.
func (p Pane) Press(ctx context.Context, key Key) error {
	h, err := p.typist()
	if err != nil {
		return err
	}
	return h.press(ctx, p, key)
}

// Paste pastes text into a pane that Locate returned. It does not press Enter.
func (p Pane) Paste(ctx context.Context, text Pasteable) error {
	h, err := p.typist()
	if err != nil {
		return err
	}
	return h.paste(ctx, p, text.text)
}
