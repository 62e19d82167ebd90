package cards

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"agentlight/internal/status"
	"agentlight/internal/text"
)

// maxDigit is how many options a question may have and be answered by one digit.
const maxDigit = 9

// questions reads the three shapes that agents give a question: a list of them, a lone one, and a message with a schema for its answer.
func (b *builder) questions() {
	if list, found := b.takeIf("questions", func(v gjson.Result) bool { return v.Get("0.question").Type == gjson.String }); found {
		for _, q := range list.Array() {
			closed := q.Get("custom").Type == gjson.False || q.Get("isOther").Type == gjson.False && len(q.Get("options").Array()) > 0
			multiple := q.Get("multiSelect").Bool() || q.Get("multiple").Bool() || q.Get("multi_select").Bool()
			b.question(q.Get("header").Str, q.Get("question").String(), q.Get("options"), multiple, !closed)
		}
		return
	}
	asked, found := b.take("question", "message")
	if !found {
		return
	}
	schema, _ := b.takeIf("requestedSchema", gjson.Result.IsObject)
	fields := schema.Get("properties")
	if len(fields.Map()) == 0 {
		options, _ := b.takeIf("options", gjson.Result.IsArray)
		if !options.Exists() {
			options, _ = b.takeIf("choices", gjson.Result.IsArray)
		}
		b.question("", asked, options, false, true)
		return
	}
	if len(fields.Map()) > 1 {
		b.Lead = asked
		b.add(status.LineText, asked)
	}
	fields.ForEach(func(name, field gjson.Result) bool {
		header, question := cmp.Or(field.Get("title").Str, name.Str), asked
		if len(fields.Map()) > 1 {
			header, question = "", cmp.Or(field.Get("description").Str, header)
		}
		options := field.Get("[enum,oneOf,items.enum,items.anyOf].0")
		b.question(header, question, options, field.Get("type").Str == "array", !options.Exists())
		return true
	})
}

func (b *builder) question(header, asked string, options gjson.Result, multiple, freeText bool) {
	q := status.CardQuestion{Header: oneRow(header), Question: text.Visible(asked), Options: []string{}, Multiple: multiple, FreeText: freeText}
	if len(b.Questions) > 0 {
		b.lines = append(b.lines, status.CardLine{})
	}
	b.add(status.LineHeading, asked)
	var labels []string
	for i, option := range options.Array() {
		label := cmp.Or(option.Str, option.Get("label").Str, option.Get("title").Str, option.Get("const").String(), option.Raw)
		more := option.Get("description").Str
		if more == label {
			more = ""
		}
		if preview := option.Get("preview").Str; preview != "" {
			more += "\n" + preview
		}
		labels, q.Options, q.Descriptions = append(labels, label), append(q.Options, oneRow(label)), append(q.Descriptions, text.Visible(more))
		described := linesOf(status.LineText, more)
		if more != "" {
			described[0].Spans[0].Text = ": " + described[0].Spans[0].Text
		}
		for j := range described {
			described[j].Depth = 1
		}
		described[0].Marker = strconv.Itoa(i+1) + "."
		described[0].Spans = slices.Insert(described[0].Spans, 0, status.Span{Text: oneRow(label), Bold: true})
		b.lines = append(b.lines, described...)
	}
	if multiple {
		b.add(status.LineNote, "Several may be chosen.")
	}
	// Claude Code keys the answers by their questions' text, so two alike would get one.
	b.partial = b.partial || slices.ContainsFunc(b.Questions, func(other status.CardQuestion) bool { return other.Question == q.Question })
	b.Form, b.Lead = status.FormQuestion, cmp.Or(b.Lead, asked)
	b.Questions, b.Labels, b.Options = append(b.Questions, q), append(b.Labels, labels), nil
	if len(b.Questions) == 1 && !multiple && len(q.Options) <= maxDigit && len(q.Options) > 0 {
		b.Options = q.Options
	}
}
