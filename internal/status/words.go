package status

import (
	"cmp"
	"path"
	"strings"
	"time"
	"unicode/utf8"

	"agentlight/internal/text"
)

// This file words a row for every surface. A surface picks the parts that it has room for.

// Phrases is one language, such as an i18n.Catalogue.
type Phrases interface {
	Say(key string, pairs ...string) string
	Count(key string, n int) string
	Clock(t, now time.Time) string
}

// Separator stands between the parts of one line.
const Separator = " · "

// Line joins the parts that are not empty.
func Line(parts ...string) string { return joinSome(parts, Separator) }

func joinSome(parts []string, separator string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, separator)
}

// Beside returns part, unless the name already has it in order to be unique.
func Beside(name, part string) string {
	words := strings.NewReplacer("(", " ", ")", " ", "@", " ", ",", " ").Replace(" " + name + " ")
	if name == part || strings.Contains(words[1:], " "+part+" ") {
		return ""
	}
	return part
}

// RollUp sums the sessions up, most urgent first: "1 needs you · 2 working".
func (c Counts) RollUp(p Phrases) string {
	var parts []string
	add := func(key string, n int) {
		if n > 0 {
			parts = append(parts, p.Count(key, n))
		}
	}
	add("count.waiting", c.Waiting)
	add("count.limited", c.Limited)
	add("count.error", c.Error)
	add("count.working", c.Working)
	add("count.done", c.Done)
	add("count.idle", c.Idle)
	return cmp.Or(Line(parts...), p.Say("count.none"))
}

// Spoken is the light as a screen reader should say it.
func (s State) Spoken(p Phrases) string {
	if s.Light() == Working {
		return p.Say("spoken.working")
	}
	return p.Say("spoken." + string(s))
}

// Label is what every surface shows first. A session with no folder goes by its agent.
func (s Session) Label() string { return cmp.Or(text.Clean(s.Name, 100), s.agentLabel(24)) }

func (s Session) agentLabel(limit int) string { return text.Clean(cmp.Or(s.AgentName, s.Agent), limit) }

// Context follows the label: the branch, the agent and the host.
func (s Session) Context() string {
	label := s.Label()
	return Line(Beside(label, s.ShortBranch()), Beside(label, s.agentLabel(24)), Beside(label, text.Clean(s.Host, 20)))
}

// Title names the session in full: "api · main · Claude Code".
func (s Session) Title() string { return Line(s.Label(), s.Context()) }

// BranchLabel is the branch, unless the name already has it.
func (s Session) BranchLabel() string { return Beside(s.Name, s.ShortBranch()) }

// ShortBranch is the branch as it is shown. A long one loses its folders first, since many branches share those.
func (s Session) ShortBranch() string {
	const longest = 24
	branch := s.Branch
	if utf8.RuneCountInString(branch) > longest {
		branch = path.Base(branch)
	}
	return text.Clean(branch, longest)
}

// Place names the session where the agent is shown apart: "api · main @box".
func (s Session) Place() string {
	name := Line(s.Name, s.BranchLabel())
	if Beside(s.Name, s.Host) != "" {
		return name + " @" + s.Host
	}
	return name
}

// DoubtMark follows the state of a row that is unsure, and is empty for any other.
func (s Session) DoubtMark() string {
	if s.Unsure {
		return " ?"
	}
	return ""
}

// Doing says what the session is doing: "Needs permission", "Running Bash".
func (s Session) Doing(p Phrases, now time.Time) string {
	switch {
	case s.State == AwaitingInput && s.Kind.Valid():
		return p.Say("state." + string(s.Kind))
	case s.State == Limited && s.ResetsAt.After(now):
		return p.Say("state.limited.until", "time", p.Clock(s.ResetsAt, now))
	case s.State == Error:
		return Line(p.Say("state.error"), s.Particulars(p, now))
	case s.State == Executing && s.Tool != "":
		return p.Say("state.executing.tool", "tool", text.Clean(s.Tool, 20))
	}
	return p.Say("state." + string(s.State))
}

// DoingSteadily is Doing with one word for thinking and executing, for places
// that should hold still while an agent goes from tool to tool.
func (s Session) DoingSteadily(p Phrases, now time.Time) string {
	if s.Light == Working {
		return p.Say("state.working")
	}
	return s.Doing(p, now)
}

// Headline says in a sentence what happened: "api needs permission".
func (s Session) Headline(p Phrases) string { return s.sentence(p, s.Label()) }

func (s Session) sentence(p Phrases, who string) string {
	key := "info"
	switch {
	case s.State == AwaitingInput && s.Kind.Valid():
		key = string(s.Kind)
	case s.State.Light() == Waiting, s.State.Light() == Stopped:
		key = string(s.State)
	case s.Light == Working:
		key = "working"
	}
	return p.Say("event."+key, "who", who)
}

// Particulars is what else is known of a request or a stop, if anything: "Bash", "ran 3m".
func (s Session) Particulars(p Phrases, now time.Time) string {
	switch {
	case s.State == AwaitingInput && s.Kind == Permission:
		return text.Clean(s.Tool, 64)
	case s.State == Limited && !s.ResetsAt.IsZero():
		return p.Say("usage.resets", "time", p.Clock(s.ResetsAt, now))
	case s.State == Error:
		return p.Say("cause." + string(s.Cause))
	case s.State == Done && s.RanSeconds > 0:
		return p.Say("ran", "time", s.ran())
	}
	return ""
}

func (s Session) ran() string { return text.Span(time.Duration(s.RanSeconds) * time.Second) }

// resets names the weekday, so that it stays true when it is read on another day.
func (s Session) resets() string { return "resets " + s.ResetsAt.Local().Format("Mon 15:04") }

// Message words an episode for the inbox and for a push; body ends with particulars. A push
// leaves this machine, so it has the project and not the name, which may hold a branch.
func (s Session) Message(p Phrases) (title, body, particulars string) {
	place := cmp.Or(s.Alias, s.Project)
	if s.Host != "" {
		place += " on " + s.Host
	}
	particulars = s.Particulars(p, s.Since)
	if s.State == Limited && !s.ResetsAt.IsZero() {
		particulars = s.resets()
	}
	return s.sentence(p, s.agentLabel(60)), text.Clean(joinSome([]string{place, particulars}, ": "), 200), particulars
}

// The words below are for terminals and bars. They are English, and keep to the words of the JSON.

// StateWord is the state for a narrow column. A request goes by its kind.
func (s Session) StateWord() string {
	if s.State == AwaitingInput {
		return cmp.Or(string(s.Kind), "waiting") + s.DoubtMark()
	}
	return string(s.State) + s.DoubtMark()
}

// Summary is the whole row for a bar's tooltip: "api · Claude Code · needs you".
func (s Session) Summary() string {
	if s.State == AwaitingInput {
		return Line(s.Title(), "needs you"+s.DoubtMark())
	}
	return Line(s.Title(), string(s.State)+s.DoubtMark())
}

// Notes lists all that the row says beyond its state: "permission, Bash, snoozed".
func (s Session) Notes() string {
	notes := []string{string(s.Kind), string(s.Cause), s.Tool}
	add := func(applies bool, note string) {
		if applies {
			notes = append(notes, note)
		}
	}
	add(!s.ResetsAt.IsZero(), s.resets())
	add(s.State.Light() == Stopped && s.RanSeconds > 0, "ran "+s.ran())
	add(s.Unsure, "unsure")
	add(s.Seen, "seen")
	add(!s.SnoozedUntil.IsZero(), "snoozed")
	add(s.Headless, "headless")
	return joinSome(notes, ", ")
}
