package terminal

import (
	"strings"
	"testing"
	"unicode"
)

func TestAKeyIsOneCharacterOrAName(t *testing.T) {
	for name, want := range map[string]Key{
		"y": "y", "Y": "Y", " ": " ", "é": "é", "是": "是", "ENTER": Enter, "Ctrl+C": CtrlC, "esc": Esc, "tab": Tab, "Down": Down,
		"": "", "yes": "", "\x1b": "", "\n": "", "\xff": "", "\u009b": "", "C-c": "",
	} {
		if got, err := ParseKey(name); got != want || (err == nil) != (want != "") {
			t.Errorf("%q: got %q, %v", name, got, err)
		}
	}
}

func TestPastedTextKeepsOnlyWhatCanBeRead(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeffone\r\n\ttwo\r\n":        "one\n\ttwo",
		"a\x1b[201~\rb\u009b201~\x03":   "a[201~\nb201~",
		strings.Repeat("x", MaxPaste):   strings.Repeat("x", MaxPaste),
		strings.Repeat("x", MaxPaste+1): "",
		" \n\x1b":                       "",
		"caf\xe9":                       "",
	} {
		if got, err := ParsePaste(text); got.text != want || (err == nil) != (want != "") {
			t.Errorf("%.40q: got %.40q, %v", text, got.text, err)
		}
	}
}

func FuzzPasteHoldsNoControls(f *testing.F) {
	f.Add("a\x1b[20\x1b[201~1~\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		paste, _ := ParsePaste(text)
		if strings.ContainsFunc(paste.text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
			t.Errorf("%q became %q", text, paste.text)
		}
	})
}

func FuzzHostAnswers(f *testing.F) {
	f.Add("%1\t/dev/pts/1\t7\t0\t5\t$0\tw\x1b\t0\t0\t@0\t0\t0\t0\tname\tt\n9\t/dev/pts/2\t$0\t%1\t1\tfocused\tfocus\t1\n")
	f.Add(kittyOpen + `[{"tabs": [{"windows": [{"id": 1}]}]}]` + kittyClose)
	f.Fuzz(func(t *testing.T, answer string) {
		for _, p := range parseTmuxPanes(Server{}, answer) {
			if !strings.HasPrefix(p.ID, "%") || strings.ContainsFunc(p.Label, unicode.IsControl) {
				t.Errorf("pane %q is called %q", p.ID, p.Label)
			}
		}
		for _, c := range parseTmuxClients(answer) {
			if c.pid <= 0 {
				t.Errorf("a client has pid %d", c.pid)
			}
		}
		if data, err := readKittyAnswer(strings.NewReader(answer)); err == nil {
			_, _ = parseKittyList(string(data))
		}
	})
}
