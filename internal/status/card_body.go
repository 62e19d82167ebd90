package status

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Form says what a card shows.
type Form string

// The forms.
const (
	FormCommand  Form = "command"
	FormEdit     Form = "edit"
	FormPlan     Form = "plan"
	FormQuestion Form = "question"
	FormTool     Form = "tool"   // any other call, with every argument
	FormReply    Form = "reply"  // the agent's last message
	FormScreen   Form = "screen" // the live dialog, or the end of the pane
)

// Fact is something that would change a decision. It is never a guess at how dangerous a request is.
type Fact struct {
	Kind  FactKind `json:"kind"`
	Value string   `json:"value,omitempty"`
}

// FactKind says what a fact's value is.
type FactKind string

// The facts above a card.
const (
	FactFolder   FactKind = "folder"   // it runs in this folder, which is not the project's
	FactOutside  FactKind = "outside"  // a path leads out of the project, to this one
	FactLink     FactKind = "link"     // a path leads through a link to this one, in the project
	FactSandbox  FactKind = "sandbox"  // it leaves the agent's sandbox
	FactHost     FactKind = "host"     // the agent runs on this machine
	FactSubagent FactKind = "subagent" // a subagent asks; the value is its name, if known
)

// What AllowSession grants until the agent's session ends.
const (
	GrantEdits   FactKind = "edits"   // every edit
	GrantRule    FactKind = "rule"    // whatever matches this pattern of the agent's
	GrantFolder  FactKind = "access"  // work in this folder
	GrantCommand FactKind = "command" // this command again
	GrantFiles   FactKind = "files"   // more edits of these files

	GrantFileCommands FactKind = "file-commands" // shell commands that make, move and remove files
)

var (
	factWords = map[FactKind]string{
		FactFolder: "Runs in", FactOutside: "Outside the project:", FactLink: "A link leads to", FactSandbox: "Leaves the sandbox",
		FactHost: "On", FactSubagent: "Asked by a subagent",
	}
	grantWords = map[FactKind]string{
		GrantEdits: "every edit", GrantRule: "all that matches", GrantFolder: "work in", GrantCommand: "this command", GrantFiles: "edits of these files",
		GrantFileCommands: "file commands such as rm and mv",
	}
)

// GrantKinds lists every grant that can be put into words.
func GrantKinds() []FactKind { return slices.Collect(maps.Keys(grantWords)) }

// String words the fact in English, for terminals.
func (f Fact) String() string {
	return strings.TrimSpace(cmp.Or(factWords[f.Kind], grantWords[f.Kind]) + " " + f.Value)
}

// CardLine is one line of a card's body. A surface wraps it, and drops none of it.
type CardLine struct {
	Kind LineKind `json:"kind,omitempty"`
	// Depth counts the lists and quotations that it lies in. Marker is the bullet or number of an item's first line.
	Depth  int    `json:"depth,omitempty"`
	Marker string `json:"marker,omitempty"`
	// Change is what happens to the file that a LineFile names.
	Change FileChange `json:"change,omitempty"`
	Spans  []Span     `json:"spans,omitempty"`
}

// LineKind says how a line is drawn.
type LineKind string

// The kinds of line. Those from LineCode on take a fixed-width face.
const (
	LineText    LineKind = ""
	LineHeading LineKind = "heading"
	LineQuote   LineKind = "quote"
	LineNote    LineKind = "note" // beside the point, such as the agent's reason
	LineRule    LineKind = "rule"
	LineCode    LineKind = "code"
	LineFile    LineKind = "file"
	LineHunk    LineKind = "hunk" // where the next part of a diff lies
	LineAdded   LineKind = "added"
	LineRemoved LineKind = "removed"
	LineContext LineKind = "context"
)

// FileChange is what an edit does to one file.
type FileChange string

// The changes.
const (
	Creates  FileChange = "creates"
	Replaces FileChange = "replaces"
	Changes  FileChange = "changes"
	Deletes  FileChange = "deletes"
	MovesTo  FileChange = "moves to"
	Writes   FileChange = "writes" // it cannot be told whether the file exists
)

// Span is a run of text in one style. It may hold tabs, but no other control character.
type Span struct {
	Text   string `json:"text"`
	Bold   bool   `json:"bold,omitempty"`
	Italic bool   `json:"italic,omitempty"`
	Code   bool   `json:"code,omitempty"`
}

// Prefix is what stands before the spans in plain text.
func (l CardLine) Prefix() string {
	switch l.Kind {
	case LineAdded:
		return "+"
	case LineRemoved:
		return "-"
	case LineContext:
		return " "
	case LineHunk:
		return "@@ "
	case LineFile:
		return string(l.Change) + " "
	case LineRule:
		return "―――"
	}
	if l.Marker != "" {
		return strings.Repeat("  ", max(l.Depth-1, 0)) + l.Marker + " "
	} else if l.Kind == LineQuote {
		return strings.Repeat("  ", max(l.Depth-1, 0)) + "│ "
	}
	return strings.Repeat("  ", l.Depth)
}

// String is the line in plain text.
func (l CardLine) String() string {
	var out strings.Builder
	out.WriteString(l.Prefix())
	for _, span := range l.Spans {
		out.WriteString(span.Text)
	}
	return out.String()
}

// CardQuestion is one question of a card.
type CardQuestion struct {
	Header   string   `json:"header,omitempty"`
	Question string   `json:"question"`
	Options  []string `json:"options"`
	// Descriptions has one entry for each option, which may be empty.
	Descriptions []string `json:"descriptions,omitempty"`
	Multiple     bool     `json:"multiple"`
	FreeText     bool     `json:"free_text"` // the user's own words may stand for an option
}
