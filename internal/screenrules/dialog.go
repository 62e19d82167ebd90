package screenrules

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"agentlight/internal/status"
)

// The answers of Dialog.Keys, besides an option's number.
const (
	Allow = "allow" // yes, this once
	Deny  = "deny"
)

// Dialog is the live dialog at the bottom of a screen. It is content: show it
// to the user, and never store, log or send it.
type Dialog struct {
	Kind status.Kind
	// Text is the dialog from its top to its last choice, without its frame,
	// its hints and its highlight. It stays the same while one request shows.
	Text string
	// Subject is the part of Text that says what is asked: the command, the
	// path and its diff, or the question. It is empty if no rule can tell.
	Subject string
	// Whole is true if the top is in view and the agent has cut or folded nothing.
	Whole bool
	// Keys maps Allow, Deny or an option's number to the name of the key that
	// means exactly that now.
	Keys map[string]string

	// Lead is the command or the question alone, and Paths are the files that
	// the dialog names. They tell which request it is for.
	Lead  Excerpt
	Paths []string
	// OfPlan is true if the dialog asks whether to carry out a plan. Plan is what
	// the screen shows of that, above Text. Such a dialog is never whole.
	OfPlan bool
	Plan   Excerpt
}

// Excerpt is a text as the agent has wrapped it, perhaps without its start or its end.
type Excerpt struct {
	Text               string
	CutAbove, CutBelow bool
}

// dialogRule reads one shape of dialog. docs/reference/screen-rules.md describes its parts.
type dialogRule struct {
	kind        status.Kind
	shape       *Pattern
	frame       *Pattern
	subjects    []*Pattern
	plan        *Pattern
	cut         *Pattern
	typing      *Pattern
	options     *Pattern
	allow, deny *keyRule
}

type keyRule struct {
	key   string // empty if the screen tells it, in the group "key"
	shown *Pattern
}

// Dialog reads the live dialog at the bottom of a screen. A dialog that only
// Judge knows has no subject and no keys, and is not whole.
func (r *Rules) Dialog(s Screen) (d Dialog, ok bool) {
	rows, drawn := r.view(s)
	for i := range r.dialogs {
		if d, ok := r.dialogs[i].read(rows, drawn); ok {
			return d, true
		}
	}
	verdict := r.Judge(s)
	if verdict.State != Blocked {
		return Dialog{}, false
	}
	return Dialog{Kind: cmp.Or(verdict.Kind, status.Permission), Text: textAround(string(rows), verdict.Line)}, true
}

func (r *dialogRule) read(rows []rune, drawn looks) (Dialog, bool) {
	found, ok := r.shape.groups(rows, span{0, len(rows)})
	if !ok || !found.has("body") || !found.has("choices") {
		return Dialog{}, false
	}
	bare, ok := without(r.frame, rows, found["mark"])
	if !ok {
		return Dialog{}, false
	}
	body, choices := found["body"][0], found["choices"][0]
	d := Dialog{
		Kind:  r.kind,
		Text:  tidy(bare, span{body.start, choices.end}),
		Whole: !found.has("above") && r.cut.absent(rows[body.start:]),
	}
	for _, subject := range r.subjects {
		if parts, ok := subject.groups(rows, body); ok {
			d.readSubject(bare, parts)
			break
		}
	}
	if found.has("below") {
		d.Whole, d.Lead.CutBelow = false, true
	}
	if r.plan != nil {
		parts, _ := r.plan.groups(rows, span{0, body.start})
		d.OfPlan, d.Whole = true, false
		d.Plan = Excerpt{Text: tidy(bare, parts["text"]...), CutAbove: parts.has("above"), CutBelow: parts.has("below")}
	}
	// The body is the model's to write, so no key is read from it.
	if controls := (span{choices.start, len(rows)}); r.typing.absent(rows[controls.start:]) {
		d.Keys = r.keys(rows, drawn, controls)
	}
	return d, true
}

func (d *Dialog) readSubject(bare []rune, parts groups) {
	all := slices.Concat(parts["lead"], parts["path"], parts["detail"])
	slices.SortFunc(all, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var pieces []string
	for _, part := range all {
		pieces = append(pieces, tidy(bare, part))
	}
	d.Subject = strings.Join(pieces, "\n")
	d.Lead = Excerpt{Text: tidy(bare, parts["lead"]...), CutAbove: parts.has("above"), CutBelow: parts.has("below")}
	d.Whole = d.Whole && !d.Lead.CutAbove && !d.Lead.CutBelow
	for _, path := range parts["path"] {
		d.Paths = append(d.Paths, rowBreak.ReplaceAllString(tidy(bare, path), ""))
	}
}

var rowBreak = regexp.MustCompile(`\n *`)

func (r *dialogRule) keys(rows []rune, drawn looks, controls span) map[string]string {
	keys := map[string]string{}
	for answer, rule := range map[string]*keyRule{Allow: r.allow, Deny: r.deny} {
		if rule == nil {
			continue
		}
		found, ok := rule.shown.groups(rows, controls)
		if !ok || found.has("chosen") && !drawn.highlighted(found["chosen"][0], found["other"]) {
			continue
		}
		if rule.key != "" {
			keys[answer] = rule.key
		} else if at := found["key"]; len(at) == 1 && at[0].end-at[0].start == 1 {
			keys[answer] = string(rows[at[0].start])
		}
	}
	if r.options == nil {
		return keys
	}
	found, _ := r.options.groups(rows, controls)
	for i, at := range found["key"] {
		digit := string(rows[at.start:at.end])
		if digit != strconv.Itoa(i+1) || len(digit) > 1 {
			return nil // an option's own text poses as another, or one key cannot name it
		}
		keys[digit] = digit
	}
	return keys
}

// mostRowsAbove is how far above the line that Judge matched a dialog of unknown shape may start.
const mostRowsAbove = 12

var (
	frameRow   = regexp.MustCompile(`^ *[─▔━╭╰┌└][─▔━╮╯┐┘]{8,}$`)
	frameSides = regexp.MustCompile(`^ *[│┃] ?| *[│┃]$`)
	// moving matches the usual highlights and spinners, where they start a row.
	moving = regexp.MustCompile(`(?m)^( *)[❯›>●○▶→⠁-⣿] `)
)

// textAround guesses at a dialog of unknown shape: it starts below the nearest
// frame or wide gap above line, and runs to the bottom.
func textAround(screen, line string) string {
	rows := strings.Split(screen, "\n")
	top := len(rows) - 1
	if at := strings.LastIndex(screen, line); at >= 0 {
		top = strings.Count(screen[:at], "\n")
	}
	for limit := max(top-mostRowsAbove, 0); top > limit; top-- {
		if frameRow.MatchString(rows[top-1]) || top > 2 && rows[top-1]+rows[top-2]+rows[top-3] == "" {
			break
		}
	}
	rows = slices.DeleteFunc(rows[top:], frameRow.MatchString)
	for i := range rows {
		rows[i] = frameSides.ReplaceAllString(rows[i], "")
	}
	text := []rune(moving.ReplaceAllString(strings.Join(rows, "\n"), "$1  "))
	return tidy(text, span{0, len(text)})
}
