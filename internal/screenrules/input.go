package screenrules

import "strings"

// Input is the line into which the user types an agent's prompts.
type Input struct {
	// Text is what has been typed, as the agent wraps it. It is empty while the
	// placeholder shows. It is content: never store, log or send it.
	Text string
	// Pasted is true if Text is only the agent's mark for one paste.
	Pasted bool
	// Menu is true if a menu or a list of completions is open beside it, from
	// which Enter would pick anything but the very command that was typed.
	Menu bool
}

// inputRule reads an agent's input line. docs/reference/screen-rules.md describes its parts.
type inputRule struct {
	shape       *Pattern
	frame       *Pattern
	placeholder *Pattern
	pasted      *Pattern
	menu        *Pattern
}

// KnowsInput reports whether there is a rule for the agent's input line.
func (r *Rules) KnowsInput() bool { return r.input != nil }

// Input reads the agent's input line. There is none while a dialog, a menu of
// the agent's own or its shell mode has the keyboard.
func (r *Rules) Input(s Screen) (in Input, ok bool) {
	if r.input == nil {
		return Input{}, false
	}
	rows, drawn := r.view(s)
	found, ok := r.input.shape.groups(rows, span{0, len(rows)})
	if !ok || !found.has("text") {
		return Input{}, false
	}
	bare, ok := without(r.input.frame, rows, nil)
	if _, asks := r.Dialog(s); asks || !ok {
		return Input{}, false
	}
	in.Text = tidy(bare, found["text"]...)
	in.Menu = r.input.picksAnother(rows, in.Text)
	in.Pasted = r.input.pasted.covers(in.Text)
	// A suggested prompt may have any words, and differs from a draft only by being faint.
	if !in.Pasted && (r.input.placeholder.covers(in.Text) || drawn.faint(bare, found["text"])) {
		in.Text = ""
	}
	return in, true
}

func (r *inputRule) picksAnother(rows []rune, typed string) bool {
	if r.menu.absent(rows) {
		return false
	}
	found, _ := r.menu.groups(rows, span{0, len(rows)})
	entry := tidy(rows, found["entry"]...)
	return entry == "" || "/"+strings.TrimPrefix(entry, "/") != typed
}

// covers is true if there is a pattern, and its first match is all of the text.
func (p *Pattern) covers(text string) bool {
	if p == nil {
		return false
	}
	runes := []rune(text)
	all := span{0, len(runes)}
	found, ok := p.groups(runes, all)
	return ok && found["0"][0] == all
}
