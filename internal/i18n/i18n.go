// Package i18n holds the phrases of every surface, in the user's language. Callers
// pass in the catalogues, as files named words/LANGUAGE.json.
package i18n

import (
	"encoding/json"
	"io/fs"
	"maps"
	"strconv"
	"strings"
	"time"

	"github.com/jeandeaual/go-locale"
)

// Catalogue holds the phrases of one language.
type Catalogue struct {
	Language string // such as "de"
	phrases  map[string]string
}

// System returns the catalogue that the system's locale asks for.
func System(files fs.FS) Catalogue {
	locales, _ := locale.GetLocales() // none means English
	return For(files, locales...)
}

// For returns the catalogue of the first locale that has one, or else English.
func For(files fs.FS, locales ...string) Catalogue {
	for _, name := range append(locales[:len(locales):len(locales)], "en") {
		if end := strings.IndexAny(name, "-_.@"); end >= 0 {
			name = name[:end]
		}
		c := Catalogue{Language: strings.ToLower(name)}
		data, err := fs.ReadFile(files, "words/"+c.Language+".json")
		if err == nil && json.Unmarshal(data, &c.phrases) == nil {
			return c
		}
	}
	panic("i18n: the English catalogue is missing")
}

// All returns every phrase by its key, for a surface that fills in the places itself.
func (c Catalogue) All() map[string]string { return maps.Clone(c.phrases) }

// Say returns a phrase with its {places} filled from pairs of name and value.
// A value that looks like a place stays as it is.
func (c Catalogue) Say(key string, pairs ...string) string {
	var said strings.Builder
	for rest := c.phrases[key]; rest != ""; {
		var literal, place string
		literal, rest, _ = strings.Cut(rest, "{")
		place, rest, _ = strings.Cut(rest, "}")
		said.WriteString(literal)
		for i := 0; i+1 < len(pairs); i += 2 {
			if pairs[i] == place {
				said.WriteString(pairs[i+1])
			}
		}
	}
	return said.String()
}

// Count is Say for a phrase about n things, which may have a singular.
func (c Catalogue) Count(key string, n int) string {
	if _, singular := c.phrases[key+".one"]; singular && n == 1 {
		key += ".one"
	}
	return c.Say(key, "n", strconv.Itoa(n))
}

// Clock writes a time of day, with the date unless that is today's. Unlike an
// age, it stays true without a timer.
func (c Catalogue) Clock(t, now time.Time) string {
	t = t.In(now.Location())
	clock := t.Format("15:04")
	if t.Year() == now.Year() && t.YearDay() == now.YearDay() {
		return clock
	}
	return c.Say("date", "month", strconv.Itoa(int(t.Month())), "day", strconv.Itoa(t.Day())) + " " + clock
}
