package requests

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"agentlight/hooks"
	"agentlight/internal/status"
	"agentlight/internal/text"
)

// maxOptions is how many a question may have and be answered by one digit.
const maxOptions = 9

// describe turns a request's input, which is JSON and may be cut off, into text for a person.
// lead is the part by which the agent's dialog for it can be known, or "".
func describe(agent hooks.Agent, kind status.Kind, input string, whole bool) (_ status.Card, lead string) {
	if input == "" {
		return status.Card{}, ""
	}
	d, cut := status.Card{Source: status.FromHook, Whole: whole}, len(input) >= hooks.MaxInput
	if cut {
		input = strings.TrimRight(input, `\`) + `"` // a string without its end would be skipped
	}
	value := gjson.Parse(input)
	switch questions := value.Get("questions"); {
	case kind == status.Question && questions.IsArray():
		d.Text, d.Options = describeQuestions(questions.Array())
		lead = questions.Get("0.question").Str
	case value.IsObject():
		d.Text, lead = describeMembers(agent, value), value.Get(leadOf(agent, value)).Str
	default:
		d.Text, lead = plain(value), value.Str
	}
	if cut {
		d.Text, d.Whole = d.Text+"…", false
	}
	return d, lead
}

// leadOf names the member of an input that is shown first, or is "".
func leadOf(agent hooks.Agent, input gjson.Result) string {
	if i := slices.IndexFunc(agent.Lead, func(name string) bool { return input.Get(name).Exists() }); i >= 0 {
		return agent.Lead[i]
	}
	return ""
}

// describeMembers leaves out nothing that could change what a call does: the
// member that leads comes first and bare, and each other one after its name.
func describeMembers(agent hooks.Agent, input gjson.Result) string {
	lead := leadOf(agent, input)
	var lines []string
	input.ForEach(func(name, value gjson.Result) bool {
		switch {
		case value.Type == gjson.Null || slices.Contains(agent.Omit, name.Str):
		case name.Str == lead && lead != "":
			lines, lead = slices.Insert(lines, 0, plain(value)), ""
		default:
			lines = append(lines, text.Visible(name.Str)+": "+plain(value))
		}
		return true
	})
	return strings.Join(lines, "\n")
}

// plain is a string's text, or any other value as it is written.
func plain(value gjson.Result) string {
	return strings.TrimSuffix(text.Visible(value.String()), "\n")
}

// describeQuestions reads the form that the agents' question tools share.
func describeQuestions(questions []gjson.Result) (shown string, options []string) {
	var lines []string
	for _, q := range questions {
		lines = append(lines, plain(q.Get("question")))
		for i, option := range q.Get("options").Array() {
			label := plain(option.Get("label"))
			line := strconv.Itoa(i+1) + ". " + label
			if more := plain(option.Get("description")); more != "" && more != label {
				line += ": " + more
			}
			lines, options = append(lines, line), append(options, strings.ReplaceAll(label, "\n", ""))
		}
	}
	if len(questions) != 1 || len(options) > maxOptions || questions[0].Get("multiSelect").Bool() || questions[0].Get("multiple").Bool() {
		options = nil
	}
	return strings.Join(lines, "\n"), options
}
