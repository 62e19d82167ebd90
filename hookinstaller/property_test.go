package hookinstaller

import (
	"bytes"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"agentlight/hookinstaller/internal/hookconfig"
	"agentlight/internal/files"
)

// scribe writes configs in many hands.
type scribe struct {
	*rand.Rand
	lineEnd, step string
	comments      bool
}

func (s scribe) pick(choices ...string) string { return choices[s.IntN(len(choices))] }

func (s scribe) gap(depth int) string {
	comment := ""
	if s.comments && s.IntN(4) == 0 {
		comment = s.pick(` /* "hooks": {}, */`, " // a, \"b\" \xe9"+s.lineEnd)
	}
	if s.step == "" {
		return comment
	}
	return comment + s.pick("", "", "", " ") + s.lineEnd + strings.Repeat(s.step, depth)
}

func (s scribe) list(brackets string, depth int, entries []string) string {
	if len(entries) == 0 {
		return brackets[:1] + s.pick("", " ", s.gap(depth)) + brackets[1:]
	}
	s.Shuffle(len(entries), func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
	for i := range entries {
		entries[i] = s.gap(depth+1) + entries[i]
	}
	return brackets[:1] + strings.Join(entries, ",") + s.gap(depth) + brackets[1:]
}

func (s scribe) some(entries ...string) []string {
	var kept []string
	for _, entry := range entries {
		if s.IntN(2) == 0 {
			kept = append(kept, entry)
		}
	}
	return kept
}

func generate(seed uint64, t target) string {
	s := scribe{Rand: rand.New(rand.NewPCG(seed, 1)), comments: t.Name == "gemini" || t.Name == "cursor"}
	s.lineEnd, s.step = s.pick("\n", "\r\n"), s.pick("", "  ", "    ", "\t")
	if s.IntN(15) == 0 {
		return s.pick("", s.lineEnd)
	}
	var events []string
	for _, event := range s.some(t.Events[0].Event, t.Events[2].Event, "Other") {
		events = append(events, `"`+event+`": `+s.list("[]", 2, s.some(
			`{"matcher": "Bash", "hooks": [{"type": "command", "command": "a && b > c"}]}`, `{"command": "agentlight-hook x y"}`, `{"hooks": []}`)))
	}
	members := s.some(`"hooks": `+s.list("{}", 1, events), `"description":"\u00e9 é \"}\" \/"`)
	if t.Name != "codex" {
		members = append(members, s.some(`"z": 1.0`, `"a.b": [1E+2, null]`, `"version": 1`, `"statusLine": {"type": "command", "command": "it's \u0024x"}`)...)
	}
	start := ""
	if t.Name == "claude" {
		start = s.pick("", "\ufeff")
	}
	return start + s.pick("", s.gap(0)) + s.list("{}", 0, members) + s.pick("", s.lineEnd, s.gap(0))
}

func TestUninstallUndoesInstall(t *testing.T) {
	w := newWorld(t)
	for seed := range uint64(60) {
		target := w.selected()[seed%6]
		original := generate(seed, target)
		w.write(target.config, original)
		before := w.tree()
		_, err := w.Install(t.Context(), target.Name, Options{StatusLine: seed%4 == 0})
		w.check(err)
		w.uninstall(target.Name)
		w.same(w.tree(), before)
		w.check(os.Remove(target.config))
	}
}

// checkEdits tries the edits alone, as when the backup cannot simply be put back.
func checkEdits(w *world, t target, original []byte, mustInstall bool) {
	want := hookconfig.Want{Env: w.env, Config: t.config, Hook: w.dirs.Hook(), Events: t.Events[:3]}
	installed, err := t.Format.Add(bytes.Clone(original), want)
	if err != nil && !mustInstall && !strings.Contains(err.Error(), "damaged") {
		return
	}
	w.check(err)
	again, err := t.Format.Add(installed, want)
	w.check(err)
	w.same(string(again), string(installed))
	if entries, _ := t.Format.Entries(original); len(entries) > 0 {
		return
	}
	rest := original
	for _, b := range installed {
		rest = bytes.TrimPrefix(rest, []byte{b})
	}
	if len(rest) > 0 {
		w.t.Fatalf("install did more than add bytes to %q:\n%q", original, installed)
	}
	stripped, err := t.Format.Strip(files.Content{Data: installed, Exists: true}, &files.Content{Data: original, Exists: true})
	w.check(err)
	// Only the blanks in a list that was empty are beyond recall.
	squeeze := func(data []byte) string { return strings.Join(strings.Fields(string(data)), "") }
	if got := squeeze(stripped.Data); got != squeeze(original) && got != squeeze(original)+"{}" {
		w.t.Fatalf("%q came back as %q", original, stripped.Data)
	}
}

func TestInstallOnlyAddsBytesAndStripTakesThemOut(t *testing.T) {
	w := newWorld(t)
	for seed := range uint64(1200) {
		target := w.selected()[seed%6]
		checkEdits(w, target, []byte(generate(seed, target)), true)
	}
}

func FuzzAnyConfigIsEditedOrRefused(f *testing.F) {
	w := worldIn(f, f.TempDir())
	for seed := range uint64(12) {
		f.Add([]byte(generate(seed, w.selected()[seed%6])), uint8(seed))
	}
	f.Fuzz(func(t *testing.T, config []byte, agent uint8) {
		w.t = t
		checkEdits(w, w.selected()[agent%6], config, false)
	})
}
