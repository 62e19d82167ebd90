package vt

import (
	"fmt"
	"strings"
	"testing"

	"github.com/charmbracelet/x/vt"
)

func fed(pieces ...string) *Terminal {
	t := new(Terminal)
	t.Resize(20, 4)
	for _, piece := range pieces {
		t.Feed([]byte(piece), func(Event) {})
	}
	return t
}

func TestLookShowsOnlyTheVisibleRows(t *testing.T) {
	for name, c := range map[string]struct{ stream, want string }{
		"scrolling":            {"1\r\n2\r\n3\r\n4\r\n5\r\n本6", "3\n4\n5\n本6"},
		"queries":              {"\x1b[6n\x1b[c\x1b]11;?\a\x1b[?2026$p\x1b[?2048hok", "ok"},
		"title with 0x9c":      {"\x1b]0;✳ Claude\aok", "ok"},
		"too tall a region":    {"\x1b[1;99r1\r\n2\r\n3\r\n4\r\n5", "2\n3\n4\n5"},
		"a huge repeat":        {"x\x1b[2000000000b", strings.Repeat("x", 20) + "\nx"},
		"the alternate screen": {"main\x1b[?1049hother\x1b[?1049l", "main"},
	} {
		if got := strings.TrimRight(fed(c.stream).Look().Text, "\n"); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestFloodCostsNeitherEventsNorTitleNorModes(t *testing.T) {
	term, reports := fed("\x1b]2;kept\a\x1b[?1049h\x1b[?2004h"), 0
	piece := []byte("\x1b]7501;state=working\a" + strings.Repeat("flood\r\n", 4096))
	for range 100 {
		term.Feed(piece, func(Event) { reports++ })
		if len(term.pending.data) > maxBacklog {
			t.Fatalf("%d bytes wait", len(term.pending.data))
		}
	}
	term.Feed([]byte("Proceed?"), nil)
	v := term.Look()
	if reports != 100 || v.Title != "kept" || !v.Modes.Alternate() || !v.Modes.BracketedPaste() ||
		v.Text != "flood\nflood\nflood\nProceed?" || v.Entered {
		t.Errorf("%d reports, %+v", reports, v)
	}
	term.Feed([]byte("\x1b[?1049l"), func(Event) {})
	if text := strings.TrimSpace(term.Look().Text); text != "" {
		t.Errorf("the alternate screen left %q behind", text)
	}
}

func TestPanicInTheEmulatorCostsOnePicture(t *testing.T) {
	term := fed("old")
	term.Look()
	term.canvas.emulator.RegisterCsiHandler('H', vt.CsiHandler(nil))
	term.Feed([]byte("\x1b[H"), nil)
	if text := term.Look().Text; text != "" {
		t.Errorf("after the panic: %q", text)
	}
	term.Feed([]byte("new"), nil)
	if text := strings.TrimSpace(term.Look().Text); text != "new" {
		t.Errorf("the next picture: %q", text)
	}
}

func TestBlindTerminalKeepsOnlyModes(t *testing.T) {
	term := fed("\x1b]0;title\adrawn")
	term.Look()
	term.SetBlind(true)
	term.Feed([]byte("secret\x1b[?1h\x1b]7501;state=done\a"), func(e Event) { t.Errorf("heard %v", e) })
	if v := term.Look(); v.Text != "" || v.Title != "" || !v.Modes.ApplicationCursor() {
		t.Errorf("blind: %+v", v)
	}
	term.SetBlind(false)
	term.Feed([]byte("new"), nil)
	if text := strings.TrimSpace(term.Look().Text); text != "new" {
		t.Errorf("seeing again: %q", text)
	}
}

func TestSkimmingDoesNotChangeThePicture(t *testing.T) {
	for lines := range 14 {
		for _, start := range []string{"", "a\r\nb\r\nc\r\nlong last row\x1b[H", "\x1b[2;3r\x1b[2H"} {
			stream := start
			for i := range lines {
				stream += fmt.Sprintf("\x1b[3%dm%d\x1b[m\r\n", i%8, i)
			}
			stream += "\x1b[Aend"
			whole := newEmulator(20, 4)
			_, _ = whole.WriteString(stream)
			if got := fed(stream).Look().Text; got != whole.String() {
				t.Errorf("%q: got %q, want %q", stream, got, whole.String())
			}
		}
	}
	if kept := skim([]byte(strings.Repeat("y\r\n", 1000)), 4); len(kept) != 10*len("y\r\n") {
		t.Errorf("%d bytes of 1000 lines are kept", len(kept))
	}
}

func FuzzLookSurvivesAnyOutput(f *testing.F) {
	f.Add("a\x1b[?69h\x1b[1;99s\x1b[1;99r\x1b[9999L本\r\n\x1b]0;✳\a")
	f.Fuzz(func(t *testing.T, stream string) {
		term := fed(stream)
		term.Look()
		term.Feed([]byte("\x18\x1b\\\x1bc"), func(Event) {})
		if rows := strings.Count(term.Look().Text, "\n") + 1; rows > 4 {
			t.Errorf("%d rows", rows)
		}
	})
}

func TestStyledKeepsTheColoursUntilTheTerminalIsBlind(t *testing.T) {
	var terminal Terminal
	terminal.Feed([]byte("\x1b[44mOnce\x1b[m No"), func(Event) {})
	terminal.Look()
	if got := terminal.Styled(); !strings.HasPrefix(got, "\x1b[44mOnce\x1b[m No") {
		t.Errorf("got %q", got)
	}
	terminal.SetBlind(true)
	terminal.Look()
	if got := terminal.Styled(); got != "" {
		t.Errorf("a blind terminal shows %q", got)
	}
}
