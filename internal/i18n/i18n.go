// Package i18n holds the words of every surface, in the user's language. Callers
// pass in the catalogues, as files named words/LANGUAGE.json.
package i18n

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"strconv"
	"strings"
	"time"

	"github.com/jeandeaual/go-locale"

	"agentlight/internal/status"
	"agentlight/internal/text"
)

// Separator stands between the parts of one line.
const Separator = " · "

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

// RollUp sums the sessions up, most urgent first: "1 needs you · 2 working".
func (c Catalogue) RollUp(counts status.Counts) string {
	var parts []string
	add := func(key string, n int) {
		if n > 0 {
			parts = append(parts, c.Count(key, n))
		}
	}
	add("count.waiting", counts.Waiting)
	add("count.limited", counts.Limited)
	add("count.error", counts.Error)
	add("count.working", counts.Working)
	add("count.done", counts.Done)
	add("count.idle", counts.Idle)
	if len(parts) == 0 {
		return c.Say("count.none")
	}
	return strings.Join(parts, Separator)
}

// Spoken is the light as a screen reader should say it.
func (c Catalogue) Spoken(state status.State) string {
	if state.Light() == status.Working {
		return c.Say("spoken.working")
	}
	return c.Say("spoken." + string(state))
}

// State says what the session is doing.
func (c Catalogue) State(s status.Session, now time.Time) string {
	switch {
	case s.State == status.AwaitingInput && s.Kind.Valid():
		return c.Say("state." + string(s.Kind))
	case s.State == status.Limited && s.ResetsAt.After(now):
		return c.Say("state.limited.until", "time", c.Clock(s.ResetsAt, now))
	case s.State == status.Error:
		return Line(c.Say("state.error"), c.Detail(s, now))
	case s.State == status.Executing && s.Tool != "":
		return c.Say("state.executing.tool", "tool", text.Clean(s.Tool, 20))
	}
	return c.Say("state." + string(s.State))
}

// Event says in a sentence what happened to a session that is called who.
func (c Catalogue) Event(s status.Session, who string) string {
	key := "info"
	switch {
	case s.State == status.AwaitingInput && s.Kind.Valid():
		key = string(s.Kind)
	case s.State.Light() == status.Waiting, s.State.Light() == status.Stopped:
		key = string(s.State)
	case s.Light == status.Working:
		key = "working"
	}
	return c.Say("event."+key, "who", who)
}

// Detail is what else is known of a request or a stop, if anything.
func (c Catalogue) Detail(s status.Session, now time.Time) string {
	switch {
	case s.State == status.AwaitingInput && s.Kind == status.Permission:
		return text.Clean(s.Tool, 64)
	case s.State == status.Limited && !s.ResetsAt.IsZero():
		return c.Say("usage.resets", "time", c.Clock(s.ResetsAt, now))
	case s.State == status.Error:
		return c.Say("cause." + string(s.Cause))
	case s.State == status.Done && s.RanSeconds > 0:
		return c.Say("ran", "time", text.Span(time.Duration(s.RanSeconds)*time.Second))
	}
	return ""
}

// SteadyState is State with one word for thinking and executing, for places
// that should hold still while an agent goes from tool to tool.
func (c Catalogue) SteadyState(s status.Session, now time.Time) string {
	if s.Light == status.Working {
		return c.Say("state.working")
	}
	return c.State(s, now)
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

// Agent is the session's agent, as people call it.
func Agent(s status.Session) string {
	if s.AgentName == "" {
		return text.Clean(s.Agent, 24)
	}
	return text.Clean(s.AgentName, 24)
}

// Name is what every surface shows first. A session with no folder goes by its agent.
func Name(s status.Session) string { return cmp.Or(text.Clean(s.Name, 100), Agent(s)) }

// Context follows the name: the branch, the agent and the host.
func Context(s status.Session) string {
	return Line(Beside(Name(s), text.Clean(s.Branch, 60)), Beside(Name(s), Agent(s)), Beside(Name(s), text.Clean(s.Host, 20)))
}

// Beside returns part, unless the name already has it in order to be unique.
func Beside(name, part string) string {
	words := strings.NewReplacer("(", " ", ")", " ", "@", " ", ",", " ").Replace(" " + name + " ")
	if name == part || strings.Contains(words[1:], " "+part+" ") {
		return ""
	}
	return part
}

// Title names the session in full: "api · main · Claude Code".
func Title(s status.Session) string { return Line(Name(s), Context(s)) }

// Line joins the parts that are not empty.
func Line(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, Separator)
}
