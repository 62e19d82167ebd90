package remote

import (
	"slices"
	"strconv"
	"strings"

	"agentlight/internal/status"
	"agentlight/internal/text"
)

const (
	maxFacts   = 64 // also of grants, questions, a question's options and logins
	maxDepth   = 16
	maxMessage = 400
)

// cleaner makes the parts of a host's card safe to show. It notes whether any had to be left out or was not understood.
type cleaner struct{ lossy bool }

// cleanCard builds a card anew from what a host sent. The ids are for the caller to fill in.
func cleanCard(host string, sent status.Card) status.Card {
	var c cleaner
	card := status.Card{
		Title: text.Clean(sent.Title, 200), Line: text.Clean(sent.Line, maxMessage), Tool: text.Clean(sent.Tool, 64),
		Others: min(max(sent.Others, 0), maxFacts), Digest: text.Clean(sent.Digest, 64),
		Form:   known(&c, sent.Form, status.FormCommand, status.FormEdit, status.FormPlan, status.FormQuestion, status.FormTool, status.FormReply, status.FormScreen),
		Source: known(&c, sent.Source, status.FromHook, status.FromSocket, status.FromSide, status.FromScreen),
		Route:  known(&c, sent.Route, status.ByHook, status.BySocket, status.ByKeys),
		Lack:   known(new(cleaner), sent.Lack, status.LackAnswersOff, status.LackTerminal, status.LackDialog),
		Grants: c.facts(sent.Grants, status.GrantKinds()...),
	}
	if sent.Kind.Valid() {
		card.Kind = sent.Kind
	}
	if sent.NoRoute != "" {
		card.NoRoute = hostSays(host, sent.NoRoute)
	}
	for _, q := range few(&c, sent.Questions) {
		options, descriptions := c.texts(q.Options), c.texts(q.Descriptions)
		descriptions = append(descriptions, make([]string, len(options))...)[:len(options)]
		q.Header, q.Question, q.Options, q.Descriptions = oneLine(q.Header), text.Visible(q.Question), options, descriptions
		card.Questions = append(card.Questions, q)
	}
	card.Options = c.texts(sent.Options)
	if card.Source != "" {
		facts := c.facts(sent.Facts, status.FactFolder, status.FactOutside, status.FactLink, status.FactSandbox, status.FactSubagent)
		card = card.WithBody(append([]status.Fact{{Kind: status.FactHost, Value: host}}, facts...), c.lines(sent.Lines))
	}
	card.Whole = sent.Whole && !c.lossy && optionsAgree(card) && card.Source != "" && card.Source != status.FromScreen
	if card.Route == "" {
		return card
	}
	offered := []string{status.Deny}
	if card.Whole && card.Form == status.FormQuestion { // the list draws none of its lines, so they cannot be allowed
		for i := range card.Options {
			offered = append(offered, strconv.Itoa(i+1))
		}
	} else if card.Whole {
		offered = append(offered, status.Allow)
		if len(card.Grants) > 0 {
			offered = append(offered, status.AllowSession)
		}
	}
	for _, answer := range few(&c, sent.Answers) {
		if slices.Contains(offered, answer) && !slices.Contains(card.Answers, answer) {
			card.Answers = append(card.Answers, answer)
		}
	}
	card.TakesChoices, card.TakesMessage = sent.TakesChoices && card.Whole && len(card.Questions) > 0, sent.TakesMessage
	return card
}

// optionsAgree reports whether a number picks the same option on every surface. Some draw a card's Questions, and some its Lines.
func optionsAgree(card status.Card) bool {
	if card.Form != status.FormQuestion || len(card.Questions) == 0 {
		return card.Form != status.FormQuestion && len(card.Questions)+len(card.Options) == 0
	}
	var offered, drawn []string
	for _, q := range card.Questions {
		for i, label := range q.Options {
			offered = append(offered, strconv.Itoa(i+1)+"."+label)
		}
	}
	for _, line := range card.Lines {
		if line.Marker != "" && len(line.Spans) > 0 {
			drawn = append(drawn, line.Marker+line.Spans[0].Text)
		}
	}
	return slices.Equal(offered, drawn) && (len(card.Options) == 0 || slices.Equal(card.Options, card.Questions[0].Options))
}

// hostSays keeps a host's words from passing for this machine's.
func hostSays(host, words string) string {
	return host + " says: " + text.Clean(strings.ReplaceAll(words, "\n", ". "), maxMessage)
}

// known returns the word if it is one of the given ones, and else "".
func known[W ~string](c *cleaner, word W, words ...W) W {
	if word == "" || slices.Contains(words, word) {
		return word
	}
	c.lossy = true
	return ""
}

func few[T any](c *cleaner, items []T) []T {
	c.lossy = c.lossy || len(items) > maxFacts
	return items[:min(len(items), maxFacts)]
}

func oneLine(s string) string { return strings.ReplaceAll(text.Visible(s), "\n", "‹U+000A›") }

func (c *cleaner) texts(sent []string) (texts []string) {
	for _, s := range few(c, sent) {
		texts = append(texts, oneLine(s))
	}
	return texts
}

func (c *cleaner) facts(sent []status.Fact, kinds ...status.FactKind) (facts []status.Fact) {
	for _, fact := range few(c, sent) {
		if kind := known(c, fact.Kind, kinds...); kind != "" {
			facts = append(facts, status.Fact{Kind: kind, Value: oneLine(fact.Value)})
		}
	}
	return facts
}

func (c *cleaner) lines(lines []status.CardLine) []status.CardLine {
	for i := range lines {
		l := &lines[i]
		l.Kind = known(c, l.Kind, status.LineHeading, status.LineQuote, status.LineNote, status.LineRule, status.LineCode,
			status.LineFile, status.LineHunk, status.LineAdded, status.LineRemoved, status.LineContext)
		l.Change = known(c, l.Change, status.Creates, status.Replaces, status.Changes, status.Deletes, status.MovesTo, status.Writes)
		l.Depth, l.Marker = min(max(l.Depth, 0), maxDepth), text.Clean(l.Marker, 12)
		for j := range l.Spans {
			l.Spans[j].Text = oneLine(l.Spans[j].Text)
		}
	}
	return lines
}
