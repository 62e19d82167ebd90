package vt

import (
	"reflect"
	"strings"
	"testing"
)

// scan feeds the stream in pieces of the given size.
func scan(stream string, piece int, take bool) (passed string, events []Event) {
	s := Scanner{TakeQueries: take}
	var out []byte
	for rest := []byte(stream); len(rest) > 0; rest = rest[min(piece, len(rest)):] {
		out = append(out, s.Scan(rest[:min(piece, len(rest))], func(e Event) { events = append(events, e) })...)
	}
	return string(out), events
}

func padded(size int, terminator string) string {
	const head = "\x1b]7501;state=done:msg="
	return head + strings.Repeat("A", size-len(head)-len(terminator)) + terminator
}

var sequences = map[string]struct {
	stream string
	want   []Event
}{
	"report ended by BEL":     {"a\x1b]7501;state=working:app=codex\ab", []Event{Report{State: Working, App: "codex"}}},
	"report ended by ST":      {"\x1b]7501;state=blocked:kind=auth:id=a/b\x1b\\", []Event{Report{State: Blocked, Kind: "auth", ID: "a/b"}}},
	"content is dropped":      {"\x1b]7501;msg=c2VjcmV0:state=error:title=eA==:progress=3:x\a", []Event{Report{State: Failed}}},
	"unknown state":           {"\x1b]7501;state=dancing\a\x1b]7501;app=x\a\x1b]7501;\a", nil},
	"unknown or idle kind":    {"\x1b]7501;state=blocked:kind=x\a\x1b]7501;state=idle:kind=auth\a", []Event{Report{State: Blocked}, Report{State: Idle}}},
	"app that is no name":     {"\x1b]7501;state=idle:app=../$(x)\a", []Event{Report{State: Idle}}},
	"id that is no name":      {"\x1b]7501;state=done:id=a b\a", nil},
	"longest report":          {padded(4096, "\a") + padded(4096, "\x1b\\"), []Event{Report{State: Done}, Report{State: Done}}},
	"one byte too long":       {padded(4097, "\a") + padded(4097, "\x1b\\") + "\x1bc", []Event{Reset{}}},
	"cancelled":               {"\x1b]7501;state=done\x18\a", nil},
	"cut off by the next one": {"\x1b]7501;state=done\x1b]7501;state=idle\a", []Event{Report{State: Idle}}},
	"plain text":              {"]7501;state=done\a 7501;?", nil},
	"marks": {"\x1b]133;A;k=s\a\x1b]133;D;130;aid=1\a\x1b]133;D\a\x1b]133;P\a\x1b]133;C;cmdline=x\a",
		[]Event{Mark{'A', NoCode}, Mark{'D', 130}, Mark{'D', NoCode}, Mark{'C', NoCode}}},
	"folders": {"\x1b]7;file://box/a%20b;c\a\x1b]7;file:///100%\a\x1b]7;http://x/y\a", []Event{Directory{"box", "/a b;c"}, Directory{"", "/100%"}}},
	"title":   {"\x1b]0;✳ a;b\a\x1b]1;icon\a", []Event{Title("✳ a;b")}},
	"modes":   {"\x1b[?1049;7;2004h\x1b[1h\x1b[?1l\x1b[?1$p\x1b[>7u\x1b[<2u", []Event{Mode{1049, true}, Mode{2004, true}, Mode{1, false}, Keyboard(1), Keyboard(-2)}},
}

func TestSequencesAreFoundHoweverTheyAreCut(t *testing.T) {
	for name, c := range sequences {
		for _, piece := range []int{1, 2, 7, len(c.stream)} {
			if passed, got := scan(c.stream, piece, true); !reflect.DeepEqual(got, c.want) || passed != c.stream {
				t.Errorf("%s in pieces of %d: got %v, want %v; unchanged: %v", name, piece, got, c.want, passed == c.stream)
			}
		}
	}
}

func TestQueryIsEitherTakenOrPassedOn(t *testing.T) {
	const stream = "a\x1b]7501;?\x1b\\b\x1b]7501;?\ac"
	if passed, events := scan(stream, len(stream), true); passed != "abc" || len(events) != 2 {
		t.Errorf("taken whole: %q, %v", passed, events)
	}
	if passed, events := scan(stream, 1, true); passed != strings.ReplaceAll(stream, "?", "") || len(events) != 2 {
		t.Errorf("taken byte by byte: %q, %v", passed, events)
	}
	if passed, events := scan(stream, len(stream), false); passed != stream || events != nil {
		t.Errorf("passed on: %q, %v", passed, events)
	}
}

func TestUndoTakesBackOnlyWhatIsLeftOn(t *testing.T) {
	for stream, want := range map[string]string{
		"": "",
		"\x1b[?1049h\x1b[?47l\x1b[?25l\x1b[?25h\x1b[>1u\x1b[<9u": "",
		"\x1b[?2004h\x1bc": "",
		"\x1b[>1u\x1b[?1049h\x1b[>7u\x1b[?25l\x1b[?1000;1h": "\x1b[<u\x1b[?1l\x1b[?25h\x1b[?1000l\x1b[?1049l\x1b[<u",
	} {
		var m Modes
		new(Scanner).Scan([]byte(stream), m.Apply)
		if got := m.Undo(); got != want {
			t.Errorf("%q: got %q, want %q", stream, got, want)
		}
	}
}

func FuzzScanner(f *testing.F) {
	for _, c := range sequences {
		f.Add(c.stream[:min(len(c.stream), 200)], uint8(3))
	}
	f.Add("\x1b]7501;?\x1b\\\x1b]7501;?x\x1b]7501;?\a", uint8(9))
	f.Fuzz(func(t *testing.T, stream string, size uint8) {
		_, whole := scan(stream, len(stream), true)
		passed, pieces := scan(stream, int(size)+1, true)
		if !reflect.DeepEqual(whole, pieces) {
			t.Fatalf("whole: %v\nin pieces: %v", whole, pieces)
		}
		if !strings.Contains(stream, "7501;?") && passed != stream {
			t.Fatalf("passed on %q", passed)
		}
		if untouched, _ := scan(stream, int(size)+1, false); untouched != stream {
			t.Fatalf("with no query taken, passed on %q", untouched)
		}
	})
}
