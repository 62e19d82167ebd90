package requests

import (
	"slices"
	"strconv"
	"time"

	"agentlight/hooks"
	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/internal/text"
	"agentlight/statusd/internal/agentlogs"
	"agentlight/statusd/internal/cards"
)

// CardLife is how long a card serves for showing. The files and links that it names may change.
const CardLife = 2 * time.Second

func askedBy(n hooks.Note, record hooks.Record, q hooks.Request) cards.Asked {
	agent, _ := hooks.Find(record.Agent)
	asked := cards.Asked{
		Agent: agent, Kind: q.Kind, Tool: q.Tool, Input: n.Input, Whole: n.Whole, Offers: n.Offers,
		Project: record.Cwd, Folder: n.Folder, Foreign: !record.In(proc.Namespace(0)), BySubagent: q.Actor != "", Subagent: n.Subagent,
	}
	if slices.ContainsFunc(record.Calls, func(call hooks.Call) bool { return call.Elsewhere && slices.Contains(q.Calls, call.ID) }) {
		asked.Whole = false
	}
	return asked
}

// Request is one of a session's open requests. Its card is empty but for the names if no hook told the desk of it.
type Request struct{ cards.Built }

// Unanswered lists the session's open requests that nobody has answered from here, oldest first, with
// cards that are no older than maxAge. A card has a Route, with its answers, if it can be answered by id.
func (d *Desk) Unanswered(session string, maxAge time.Duration) (open []Request) {
	record, _ := d.records.Read(session) // without one, nothing is open
	d.mu.Lock()
	shown := d.waiting[session]
	d.mu.Unlock()
	// One that looks late is open only while the row shows it.
	unclaimed := slices.DeleteFunc(record.Unclaimed, func(q hooks.Request) bool { return q.Episode() != shown })
	for _, q := range slices.Concat(record.Requests, unclaimed) {
		built, answered := d.build(session, record, q, maxAge)
		built.Session, built.Episode, built.Kind, built.Tool = session, q.Episode(), q.Kind, text.Clean(q.Tool, maxTitle)
		if !answered {
			open = append(open, Request{built})
		}
	}
	return open
}

// build reads files with the desk unlocked, so that a slow one holds up no other session.
func (d *Desk) build(session string, record hooks.Record, q hooks.Request, maxAge time.Duration) (_ cards.Built, answered bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	r := d.find(session, q.Episode())
	if r == nil || r.claimed {
		return cards.Built{}, r != nil
	}
	for fresh := time.Now().Add(-maxAge); r.builtAt.Before(fresh); {
		given, fromSocket, readsLogs, began := r.asked.Input, r.fromSocket, d.allowed.Sockets, time.Now()
		asked := r.asked
		d.mu.Unlock()
		if signals := agentlogs.For(record.Agent); !fromSocket && asked.Whole {
			asked.Input, asked.Whole = signals.WholeCall(record, q, asked.Input, readsLogs)
		}
		built := cards.Build(asked)
		d.mu.Lock()
		if r.asked.Input == given && r.fromSocket == fromSocket {
			r.built, r.builtAt = built, began
		}
	}
	return r.offer(), r.claimed
}

// offer returns the request's card with all that its route by id takes.
func (r *request) offer() cards.Built {
	card := r.built
	if r.fromSocket {
		card.Source = status.FromSocket
	}
	if r.route == nil || r.route.send == nil {
		card.Grants = nil
		return card
	}
	if r.route.grant != "" {
		card.Grants = []status.Fact{{Kind: r.route.grant}}
	}
	card.Answers = AnswersTo(r.asked.Kind, card.Card)
	card.TakesMessage = r.asked.Kind == status.Permission
	card.TakesChoices = r.asked.Kind == status.Question && card.Whole && len(card.Questions) > 0
	if slices.Contains(card.Answers, status.Allow) && len(card.Grants) > 0 {
		card.Answers = slices.Insert(card.Answers, 1, status.AllowSession)
	} else {
		card.Grants = nil
	}
	if len(card.Answers) > 0 || card.TakesChoices {
		card.Route = r.route.name
	}
	return card
}

// AnswersTo lists what may be said to a request by any route. Only a no needs no reading.
func AnswersTo(kind status.Kind, card status.Card) (answers []string) {
	switch {
	case kind == status.Permission && card.Whole:
		return []string{status.Allow, status.Deny}
	case kind == status.Permission:
		return []string{status.Deny}
	case kind == status.Question && card.Whole:
		for i := range card.Options {
			answers = append(answers, strconv.Itoa(i+1))
		}
	}
	return answers
}

// inAgentsWords gives an answer with the labels that its numbers stand for. The card has taken it.
func (r *request) inAgentsWords(a status.Action) hooks.Answer {
	answer := hooks.Answer{Word: a.Answer, Message: a.Text}
	for i, choice := range a.Choices {
		var words []string
		for _, number := range choice.Options {
			words = append(words, r.built.Labels[i][number-1])
		}
		if choice.Text != "" {
			words = append(words, choice.Text)
		}
		answer.Choices = append(answer.Choices, words)
	}
	return answer
}
