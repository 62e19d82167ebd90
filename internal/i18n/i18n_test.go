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
		if c.Spoken(state) == "" || c.State(status.Session{State: state}, now) == "" {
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
		{en.RollUp(status.Counts{Waiting: 1, Working: 2, Done: 1}), "1 needs you · 2 working · 1 done"},
		{de.RollUp(status.Counts{Waiting: 2, Working: 1}), "2 brauchen dich · 1 arbeitet"},
		{en.RollUp(status.Counts{}), "No agents running"},
		{en.Spoken(status.AwaitingInput), "Agent status: needs your input"},
		{de.State(limited, now), "Limit bis 5.3. 02:30"},
		{en.State(limited, limited.ResetsAt), "Limit reached"},
		{en.Say("hue.taken", "hue", "{light}", "light", "x"), "{light} (used for “x”)"},
		{Title(status.Session{Agent: "my\x1b[2Jtool", Name: "a\nb", Host: "far"}), "a b · my[2Jtool · far"},
		{Title(status.Session{AgentName: "Codex", Name: "main street", Branch: "main"}), "main street · main · Codex"},
		{Title(status.Session{AgentName: "Codex", Name: "api (fix)", Branch: "fix"}), "api (fix) · Codex"},
		{de.Event(status.Session{State: status.AwaitingInput, Kind: status.Question}, "api"), "api hat eine Frage"},
		{en.State(status.Session{State: status.Error, Cause: "server"}, now), "Failed · server error"},
		{en.State(status.Session{State: status.Error}, now), "Failed"},
		{Title(status.Session{AgentName: "Codex"}), "Codex"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
