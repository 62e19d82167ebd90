package keyboard

import (
	"strings"
	"testing"

	"agentlight/internal/screenrules"
)

func TestADialogShowsOnlyItsOwnRequest(t *testing.T) {
	const choices = "\n1. Yes\n2. Yes, and do not ask again for this"
	lead := func(text string, above, below bool) screenrules.Dialog {
		return screenrules.Dialog{Text: text + choices, Lead: screenrules.Excerpt{Text: text, CutAbove: above, CutBelow: below}}
	}
	command := func(text string) screenrules.Dialog { return lead(text, false, false) }
	files := func(paths ...string) screenrules.Dialog { return screenrules.Dialog{Paths: paths} }
	const (
		full   = "echo one two three four five six seven" // as wide as the dialog
		steps  = "make first-step\nmake second-step"
		patchA = "*** Begin Patch\n*** Update File: src/a.go\n+x\n*** End Patch"
		patchB = "*** Begin Patch\n*** Update File: src/a.go\n+y\n*** Delete File: b.go\n*** End Patch"
	)
	for _, c := range []struct {
		name    string
		dialog  screenrules.Dialog
		request string
		others  []string
		want    bool
	}{
		{"the same", command("touch a"), "touch a\n", []string{"touch ab", "touch", "touch a", ""}, true},
		{"the dialog goes on", command("touch a; rm -rf x"), "touch a", nil, false},
		{"the dialog's last word goes on", command("touch ab"), "touch a", nil, false},
		{"the dialog starts earlier", command("sudo touch a"), "touch a", nil, false},
		{"the request goes on", command("touch a"), "touch a; rm -rf x", nil, false},
		{"a space more", command("rm -rf / tmp"), "rm -rf /tmp", nil, false},
		{"a space less", command("rm -rf /tmp"), "rm -rf / tmp", nil, false},
		{"a tab", command("cut -d '    ' x"), "cut -d '\t' x", nil, true},
		{"two lines are not one", command("echo a\nrm x"), "echo a rm x", nil, false},
		{"one line is not two", command("echo a rm x"), "echo a\nrm x", nil, false},
		{"wrapped at a space", command(full + "\nrm x"), full + " rm x", nil, true},
		{"wrapped in a word", command(full + "\nteen"), full + "teen", nil, true},
		{"wrapping hides the difference", command(full + "\nrm x"), full + " rm x", []string{full + "\nrm x"}, false},
		{"unknown text", command("touch a"), "", nil, false},
		{"no subject", screenrules.Dialog{Text: "touch a"}, "touch a", nil, false},
		{"another can draw this dialog", command("touch a"), "touch a", []string{"rm x #\b\b\b\b\b\btouch a"}, false},

		{"its start", lead(steps, false, true), steps + "\nmake last", []string{"touch a"}, true},
		{"its end", lead(steps, true, false), "make clean\n" + steps, nil, true},
		{"its middle is not its start", lead(steps, false, true), "make clean\n" + steps + "\nmake last", nil, false},
		{"all of it, and more is hidden below", lead(steps, false, true), steps, nil, false},
		{"all of it, and more is hidden above", lead(steps, true, false), steps, nil, false},
		{"a shared part", lead(steps, false, true), steps + "\nmake last", []string{steps + "\nrm x"}, false},
		{"a part beside a twin", lead(steps, false, true), steps + "\nmake last", []string{steps + "\nmake last"}, true},
		{"a part beside an unknown request", lead(steps, false, true), steps + "\nmake last", []string{""}, false},
		{"a part that is too small", lead("done", true, false), "for f in *; do rm $f\ndone", nil, false},

		{"a base name", files("a.go"), "/api/src/a.go", []string{"/api/b.go", "make"}, true},
		{"a path that leads out", files("../web/a.go"), "/srv/web/a.go", nil, true},
		{"a Windows path", files(`src\a.go`), `C:\api\src\a.go`, nil, true},
		{"the end of a name", files("a.go"), "/api/data.go", nil, false},
		{"the end of a full path", files("/src/a.go"), "/api/src/a.go", nil, false},
		{"a shared base name", files("a.go"), "/api/src/a.go", []string{"/api/a.go"}, false},
		{"two edits of one file", files("/api/a.go"), "/api/a.go", []string{"/api/a.go"}, false},
		{"a path beside an unknown request", files("/api/a.go"), "/api/a.go", []string{""}, false},
		{"a patch", files("/api/src/a.go"), patchA, []string{patchA}, true},
		{"a patch of fewer files", files("/api/src/a.go", "/api/b.go"), patchA, nil, false},
		{"a patch of more files", files("/api/src/a.go"), patchB, nil, false},
		{"a patch beside one that shares the file", files("/api/src/a.go"), patchA, []string{patchB}, false},
	} {
		if got := Shows(c.dialog, c.request, c.others); got != c.want {
			t.Errorf("%s: got %v", c.name, got)
		}
	}
}

// Codex has no frame, so a reply can draw a dialog's top right above the real one.
func TestAReplyCannotLendItsCommandToTheDialogBelow(t *testing.T) {
	rules, screen := recorded(t, "codex/command")
	const heading = "  Would you like to run the following command?"
	screen.Text = strings.Replace(screen.Text, heading, "• Next:\n\n"+heading+"\n\n  $ ls\n\n\n"+heading, 1)
	if d, _ := rules.Dialog(screen); d.Whole || Shows(d, "ls", nil) || !strings.Contains(d.Subject, "touch a.made") {
		t.Errorf("got %+v", d)
	}
}
