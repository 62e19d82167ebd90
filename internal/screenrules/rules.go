package screenrules

import (
	"slices"
	"strings"
	"time"

	"agentlight/internal/status"
)

// State is a verdict, in the rule files' own words.
type State string

// The states of a rule. Only a fallback may be Unknown.
const (
	Working State = "WORKING"
	Blocked State = "BLOCKED"
	Done    State = "DONE"
	Idle    State = "IDLE"
	Limited State = "LIMITED"
	Unknown State = "UNKNOWN"
)

// Ending is what a prompt shows about a turn that did not finish.
type Ending string

// The endings. A turn that finished has none.
const (
	Interrupted Ending = "interrupted" // by the user, or by a denial
	Failed      Ending = "failed"
)

// Finding is what the rules make of one screen.
type Finding struct {
	State  State
	Rule   string      // empty when no rule matched and State is the fallback
	Kind   status.Kind // of the request, for Blocked
	Ending Ending      // for Idle
	// Line is the text that the rule matched. It is content: show it to the
	// user, and never store, log or send it.
	Line string
	// Counter is the line that changes when a reply is complete, if the file names one.
	Counter string
	// TooSlow names the rules that ran out of time, and so did not match.
	TooSlow []string
}

// matchLimit bounds one search, and the searches of one rule together. The
// clock behind it ticks every 100 ms.
const matchLimit = 100 * time.Millisecond

// wholeScreenLimit bounds a search for a dialog or the input line. That is rare, and can take a hundred times as long as a rule.
const wholeScreenLimit = 500 * time.Millisecond

// Rules is one agent's rule file, ready to use from any goroutine.
type Rules struct {
	Kind     string
	Fallback State
	identity identity
	rules    []rule // highest priority first
	counter  *rule
	depth    int
	dialogs  []dialogRule
	input    *inputRule
	sideBar  *Pattern
}

type rule struct {
	id       string
	state    State
	kind     status.Kind
	ending   Ending
	priority int

	lines       int
	anyLine     []*Pattern
	whole       *Pattern
	title       *Pattern
	contains    []string
	notContains []string
	alt         *bool
}

// IDs lists the rules, highest priority first.
func (r *Rules) IDs() []string {
	ids := make([]string, len(r.rules))
	for i := range r.rules {
		ids[i] = r.rules[i].id
	}
	return ids
}

// KnowsPrompt reports whether a rule recognises the agent at rest. If none
// does, the fallback is the file's only way of saying so.
func (r *Rules) KnowsPrompt() bool {
	return slices.ContainsFunc(r.rules, func(r rule) bool {
		return r.state == Done || r.state == Idle && r.ending == ""
	})
}

// Judge returns the verdict of the first rule that holds, else the fallback.
func (r *Rules) Judge(s Screen) Finding {
	p := page{Screen: s, depth: r.depth}
	var slow []string
	var counter string
	if r.counter != nil {
		counter, _, _ = r.counter.match(&p)
	}
	for i := range r.rules {
		rule := &r.rules[i]
		line, ok, err := rule.match(&p)
		if err != nil {
			slow = append(slow, rule.id)
		} else if ok {
			return Finding{
				State: rule.state, Rule: rule.id, Kind: rule.kind, Ending: rule.ending,
				Line: strings.Trim(line, " \u00a0│┃║"), Counter: counter, TooSlow: slow,
			}
		}
	}
	return Finding{State: r.Fallback, TooSlow: slow}
}

// match tries the cheap conditions first.
func (r *rule) match(p *page) (line string, ok bool, err error) {
	if r.alt != nil && *r.alt != p.Alt {
		return "", false, nil
	}
	if r.title != nil {
		line = trimRow(p.Title)
		if line == "" {
			return "", false, nil
		}
		if at, err := r.title.Find([]rune(line)); at < 0 {
			return "", false, err
		}
	}
	if len(r.contains)+len(r.notContains)+len(r.anyLine) == 0 && r.whole == nil {
		return line, true, nil
	}
	in := p.region(r.lines)
	for _, words := range r.contains {
		if !in.contains(words) {
			return "", false, nil
		}
	}
	if slices.ContainsFunc(r.notContains, in.contains) {
		return "", false, nil
	}
	if r.whole != nil {
		at, err := r.whole.Find(in.all())
		if at < 0 {
			return "", false, err
		}
		line = lineAt(in.all(), at)
	} else if len(r.contains) > 0 {
		line = lineWith(in.text[in.start().bytes:], r.contains[0])
	}
	if len(r.anyLine) > 0 {
		return r.matchLine(in)
	}
	return line, true, nil
}

// matchLine returns the lowest line that a pattern finds, which is the newest.
func (r *rule) matchLine(in region) (line string, ok bool, err error) {
	deadline, overran := time.Now().Add(matchLimit), false
	for i := len(in.starts) - 1; i >= in.first; i-- {
		for _, pattern := range r.anyLine {
			if at, err := pattern.Find(in.line(i)); err != nil {
				return "", false, err
			} else if at >= 0 {
				return string(in.line(i)), true, nil
			}
		}
		if i > in.first && time.Now().After(deadline) {
			if overran { // once can be the machine's doing, as in Pattern.first
				return "", false, ErrTooSlow
			}
			deadline, overran = time.Now().Add(matchLimit), true
		}
	}
	return "", false, nil
}

// lineAt returns the line that holds the position, or the next if it is a line's end.
func lineAt(text []rune, at int) string {
	for at < len(text) && text[at] == '\n' {
		at++
	}
	start, end := at, at
	for start > 0 && text[start-1] != '\n' {
		start--
	}
	for end < len(text) && text[end] != '\n' {
		end++
	}
	return string(text[start:end])
}

func lineWith(text, words string) string {
	start := strings.LastIndexByte(text[:strings.LastIndex(text, words)], '\n') + 1
	line, _, _ := strings.Cut(text[start:], "\n")
	return line
}
