package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Globs is a list of patterns for folders, in which * and ? also match a slash.
// It holds one a line, so that Settings stay comparable.
type Globs string

func (g Globs) list() []string {
	return strings.FieldsFunc(string(g), func(r rune) bool { return r == '\n' })
}

// MarshalJSON writes an array.
func (g Globs) MarshalJSON() ([]byte, error) { return json.Marshal(g.list()) }

// String writes an array that is both JSON and TOML.
func (g Globs) String() string {
	array, _ := g.MarshalJSON() // strings cannot fail
	return string(array)
}

// Match reports whether a pattern matches one of the names as a whole. A leading ~ stands for home.
func (g Globs) Match(home string, names ...string) bool {
	// To path.Match only a slash is a separator, so hide it.
	flat := func(s string) string { return strings.ReplaceAll(filepath.ToSlash(s), "/", "\x00") }
	for _, pattern := range g.list() {
		pattern, atHome := strings.CutPrefix(strings.TrimSuffix(flat(pattern), "\x00"), "~")
		for _, name := range names {
			rest, inHome := flat(name), false
			if atHome {
				rest, inHome = strings.CutPrefix(rest, flat(home))
			}
			if matched, _ := path.Match(pattern, rest); matched && name != "" && atHome == inHome {
				return true
			}
		}
	}
	return false
}

// globs is a setting that is typed as a TOML array, or as patterns between commas.
func globs(name, help string, field func(*Settings) *Globs) Key {
	return Key{
		Name: name, Default: "[]", Help: help, Takes: "a list of patterns",
		get: func(s *Settings) any { return *field(s) },
		set: func(s *Settings, value string) error {
			var typed struct{ List []string }
			if !strings.HasPrefix(value, "[") {
				typed.List = strings.Split(value, ",")
			} else if toml.Unmarshal([]byte("List = "+value), &typed) != nil {
				return errors.New(`use a list of patterns, such as ["~/scratch/*", "/tmp/*"]`)
			}
			var kept []string
			for _, pattern := range typed.List {
				pattern = strings.TrimSpace(pattern)
				if _, err := path.Match(filepath.ToSlash(pattern), ""); err != nil || strings.Contains(pattern, "\n") {
					return fmt.Errorf("%q is no pattern; look for a [ that is not closed", pattern)
				} else if pattern != "" {
					kept = append(kept, pattern)
				}
			}
			*field(s) = Globs(strings.Join(kept, "\n"))
			return nil
		},
	}
}

// typed returns a value from the file as one would type it for `config set`.
func typed(value any) string {
	if list, ok := value.([]any); ok {
		array, _ := json.Marshal(list) // what cannot be encoded is empty, and is no list of patterns either
		return string(array)
	}
	return strings.TrimSpace(fmt.Sprint(value))
}
