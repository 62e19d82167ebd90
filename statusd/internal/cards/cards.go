// Package cards turns what an agent asks, or last said, into the one typed card that every surface draws.
// It leaves out nothing that could change what a call does.
package cards

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"agentlight/hooks"
	"agentlight/internal/status"
	"agentlight/internal/text"
)

// Asked is a request as its agent gave it. It is content.
type Asked struct {
	Agent hooks.Agent
	Kind  status.Kind
	Tool  string
	// Input is JSON. Unless Whole is set it is cut off, or only a summary.
	Input string
	Whole bool
	// Project is the session's folder, and Folder the one in which the call runs, if known.
	Project, Folder string
	// Foreign is set if the agent runs in a container, whose files may not be ours.
	Foreign bool
	// BySubagent is set if a subagent asks, and Subagent names it if its agent does.
	BySubagent bool
	Subagent   string
	// Offers is the agent's JSON for what it would grant for the rest of the session.
	Offers string
}

// Built is a card, with the agent's own words that an answer needs.
type Built struct {
	status.Card
	// Lead is the command, question or path by which its dialog can be known.
	Lead string
	// Plan is a plan's Markdown, if that is also what the agent's own dialog would approve.
	Plan string
	// Labels are the options of each question.
	Labels [][]string
}

// builder gathers one card. Its Kind, Tool and Whole are those that were asked, not the card's.
type builder struct {
	Asked
	Built
	// members are the input's that have not been shown yet.
	members  []member
	facts    []status.Fact
	lines    []status.CardLine
	followed int  // how many paths have been resolved
	partial  bool // something that bears on it could not be found out
}

type member struct {
	name  string
	value gjson.Result
}

// Build makes the card of a request. It reads the files that the request names, and may take a moment.
func Build(asked Asked) Built {
	if asked.Input == "" {
		return Built{}
	}
	b := &builder{Asked: asked}
	b.Folder = cmp.Or(b.Folder, b.Project)
	if b.BySubagent {
		b.state(status.FactSubagent, b.Subagent)
	}
	cut := len(b.Input) >= hooks.MaxInput && !b.Whole
	if cut {
		b.Input = strings.TrimRight(b.Input, `\`) + `"` // a string without its end would be skipped
	}
	b.describe(gjson.Parse(b.Input))
	if cut {
		b.add(status.LineNote, "… cut off at 1 MiB")
	}
	b.Card.Whole, b.Source = b.Whole && !b.partial, status.FromHook
	if !b.Agent.SavesGrants {
		b.Grants = grants(b.Form, b.Offers)
	}
	b.Card = b.WithBody(b.facts, b.lines)
	b.Line = cmp.Or(b.Line, firstLine(b.lines))
	return b.Built
}

func (b *builder) describe(input gjson.Result) {
	if inner := gjson.Parse(input.Str); b.Kind == status.Question && inner.IsObject() {
		input = inner // JSON in a string
	}
	if !input.IsObject() {
		b.sentence(input)
		return
	}
	tool := b.Tool
	// A tool of the user's own may mean anything by the same names.
	mayOmit := slices.Contains(b.Agent.Commands, tool) || slices.Contains(b.Agent.Edits, tool) || !b.Whole
	input.ForEach(func(name, value gjson.Result) bool {
		if !mayOmit || !slices.Contains(b.Agent.Omit, name.Str) {
			b.members = append(b.members, member{name.Str, value})
		}
		return true
	})
	switch {
	case b.hasTwins(): // nobody can say which of the two the agent will use
	case b.Kind == status.Question:
		b.questions()
	case slices.Contains(b.Agent.Commands, tool):
		b.command()
	case slices.Contains(b.Agent.Edits, tool):
		b.edit()
	case slices.Contains(b.Agent.Plans, tool):
		b.plan()
	}
	b.arguments()
}

func (b *builder) hasTwins() bool {
	seen := map[string]bool{}
	return slices.ContainsFunc(b.members, func(m member) bool {
		twin := seen[m.name]
		seen[m.name] = true
		return twin
	})
}

// sentence shows an input that is no object.
func (b *builder) sentence(input gjson.Result) {
	b.Form, b.Lead = status.FormTool, input.Str
	if command, is := strings.CutPrefix(input.Str, b.Agent.CommandPrefix); is && b.Agent.CommandPrefix != "" {
		b.members = []member{{"command", gjson.Result{Type: gjson.String, Str: command}}}
		b.command()
		return
	}
	b.add(status.LineText, input.String())
}

// peek returns the first of the named members that is a string, and take also counts it as shown.
func (b *builder) peek(names ...string) (value string, at int) {
	for _, name := range names {
		if at := slices.IndexFunc(b.members, func(m member) bool { return m.name == name && m.value.Type == gjson.String }); at >= 0 {
			return b.members[at].value.Str, at
		}
	}
	return "", -1
}

func (b *builder) take(names ...string) (value string, found bool) {
	value, at := b.peek(names...)
	if at >= 0 {
		b.members = slices.Delete(b.members, at, at+1)
	}
	return value, at >= 0
}

// takeIf counts a member as shown if its value fits, and returns it.
func (b *builder) takeIf(name string, fits func(gjson.Result) bool) (gjson.Result, bool) {
	at := slices.IndexFunc(b.members, func(m member) bool { return m.name == name && fits(m.value) })
	if at < 0 {
		return gjson.Result{}, false
	}
	value := b.members[at].value
	b.members = slices.Delete(b.members, at, at+1)
	return value, true
}

func (b *builder) plan() {
	plan, _ := b.take("plan")
	if strings.TrimSpace(plan) == "" { // the agent keeps it in a file that the request does not name
		b.partial = true
		return
	}
	// An answer by hook brings this text back. A key approves what the plan's file holds by then, and the user can edit that.
	if file, named := b.take("planFilePath"); !named || b.read(file).text == plan {
		b.Plan = plan
	}
	b.Form, b.lines = status.FormPlan, markdown(plan)
}

// arguments shows each member that is left after its name. On a card of no other form, the one that leads comes first.
func (b *builder) arguments() {
	if b.Form == "" {
		b.Form = status.FormTool
		if lead, at := b.peek(b.Agent.Lead...); at >= 0 {
			first := b.members[at]
			b.Lead, b.members = lead, slices.Insert(slices.Delete(b.members, at, at+1), 0, first)
			b.Line = text.Clean(lead, longestLine)
		}
	}
	for _, m := range b.members {
		if m.value.Type == gjson.Null && b.Form != status.FormTool {
			continue
		}
		value := m.value.Raw
		if m.value.Type == gjson.String {
			value = m.value.Str
			if slices.Contains(pathMembers, m.name) {
				b.follow(value)
			}
		}
		for i, row := range rowsOf(value) {
			line := status.CardLine{Kind: status.LineCode, Depth: 1, Spans: []status.Span{{Text: row}}}
			if i == 0 {
				line.Depth, line.Spans = 0, slices.Insert(line.Spans, 0, status.Span{Text: oneRow(m.name) + ": ", Bold: true})
			}
			b.lines = append(b.lines, line)
		}
	}
}

// add appends text from outside as lines of one kind.
func (b *builder) add(kind status.LineKind, content string) {
	b.lines = append(b.lines, linesOf(kind, content)...)
}

func (b *builder) state(kind status.FactKind, value string) {
	if fact := (status.Fact{Kind: kind, Value: oneRow(value)}); !slices.Contains(b.facts, fact) {
		b.facts = append(b.facts, fact)
	}
}

func linesOf(kind status.LineKind, content string) []status.CardLine {
	rows := rowsOf(content)
	lines := make([]status.CardLine, len(rows))
	for i, row := range rows {
		lines[i] = status.CardLine{Kind: kind, Spans: []status.Span{{Text: row}}}
	}
	return lines
}

// rowsOf splits text at its line ends, with nothing hidden. There is always one row.
func rowsOf(content string) []string {
	return strings.Split(strings.TrimSuffix(text.Visible(content), "\n"), "\n")
}

// oneRow is for a name or a path, in which a line feed is no ordinary line end.
func oneRow(content string) string {
	return strings.ReplaceAll(text.Visible(content), "\n", "‹U+000A›")
}

// longestLine bounds Card.Line, in characters.
const longestLine = 300

func firstLine(lines []status.CardLine) string {
	for _, line := range lines {
		line.Depth = 0
		if words := text.Clean(line.String(), longestLine); words != "" {
			return words
		}
	}
	return ""
}

// Said makes the card of an agent's last message. form is FormReply, or FormPlan for a message that is a plan.
func Said(form status.Form, message string, whole bool, source status.Source) status.Card {
	lines := markdown(message)
	if !whole {
		lines = append(lines, linesOf(status.LineNote, "… cut off at 1 MiB")...)
	}
	return status.Card{Form: form, Source: source, Whole: whole, Line: firstLine(lines)}.WithBody(nil, lines)
}

// Screen makes the card of what a terminal shows.
func Screen(shown string) status.Card {
	lines := linesOf(status.LineCode, strings.ReplaceAll(shown, "\u00a0", " "))
	return status.Card{Form: status.FormScreen, Source: status.FromScreen}.WithBody(nil, lines)
}
