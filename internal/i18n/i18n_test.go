package i18n

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"agentlight/internal/config"
	"agentlight/internal/status"
)

var files = os.DirFS("../../assets")

var now = time.Date(2026, 3, 4, 14, 30, 0, 0, time.UTC)

func TestEveryLanguageHasEveryPhraseWithItsPlaces(t *testing.T) {
	places := func(c Catalogue) map[string][]string {
		all := map[string][]string{}
		for key, phrase := range c.phrases {
			if phrase != "" {
				all[key] = slices.Sorted(slices.Values(regexp.MustCompile(`\{[^}]*}?`).FindAllString(phrase, -1)))
			}
		}
		return all
	}
	names, _ := fs.Glob(files, "words/*.json")
	var languages []string
	for _, file := range names {
		c := For(files, strings.TrimPrefix(file, "words/"))
		languages = append(languages, c.Language)
		if diff := cmp.Diff(places(For(files, "en")), places(c)); diff != "" {
			t.Errorf("%s:\n%s", file, diff)
		}
	}
	if want := []string{"de", "en", "es", "fr", "ja", "zh"}; !slices.Equal(languages, want) {
		t.Errorf("got %v, want %v", languages, want)
	}
}

func TestEveryStateAndHueHasWords(t *testing.T) {
	c := For(files, "en")
	for _, state := range status.States {
		if state.Spoken(c) == "" || (status.Session{State: state}).Doing(c, now) == "" {
			t.Errorf("no words for %s", state)
		}
	}
	for _, cause := range status.Causes {
		if c.Say("cause."+string(cause)) == "" {
			t.Errorf("no words for %s", cause)
		}
	}
	for _, hue := range config.Hues {
		if c.Say("hue."+hue) == "" {
			t.Errorf("no word for %s", hue)
		}
	}
}

func TestTheFirstKnownLocaleChoosesTheLanguage(t *testing.T) {
	for locales, want := range map[string]string{
		"": "en", "C": "en", "de_AT.UTF-8@euro": "de", "zh-Hans-CN": "zh", "pt-BR FR-ca de": "fr", "../fonts/x": "en", "en ja": "en",
	} {
		if got := For(files, strings.Fields(locales)...).Language; got != want {
			t.Errorf("%q: got %s, want %s", locales, got, want)
		}
	}
}

func TestPhrases(t *testing.T) {
	en, de := For(files, "en"), For(files, "de")
	limited := status.Session{State: status.Limited, ResetsAt: now.Add(12 * time.Hour)}
	for _, c := range [][2]string{
		{status.Counts{Waiting: 1, Working: 2, Done: 1}.RollUp(en), "1 needs you · 2 working · 1 done"},
		{status.Counts{Waiting: 2, Working: 1}.RollUp(de), "2 brauchen dich · 1 arbeitet"},
		{status.Counts{}.RollUp(en), "No agents running"},
		{status.AwaitingInput.Spoken(en), "Agent status: needs your input"},
		{limited.Doing(de, now), "Limit bis 5.3. 02:30"},
		{limited.Doing(en, limited.ResetsAt), "Limit reached"},
		{en.Say("hue.taken", "hue", "{light}", "light", "x"), "{light} (used for “x”)"},
		{status.Session{Agent: "my\x1b[2Jtool", Name: "a\nb", Host: "far"}.Title(), "a b · my[2Jtool · far"},
		{status.Session{AgentName: "Codex", Name: "main street", Branch: "main"}.Title(), "main street · main · Codex"},
		{status.Session{AgentName: "Codex", Name: "api (fix)", Branch: "fix"}.Title(), "api (fix) · Codex"},
		{status.Session{Name: "api", State: status.AwaitingInput, Kind: status.Question}.Headline(de), "api hat eine Frage"},
		{status.Session{State: status.Error, Cause: "server"}.Doing(en, now), "Failed · server error"},
		{status.Session{State: status.Error}.Doing(en, now), "Failed"},
		{status.Session{AgentName: "Codex"}.Title(), "Codex"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
