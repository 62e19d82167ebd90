package panel

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"agentlight/internal/status"
	"agentlight/internal/text"
	"agentlight/statusd"
)

// inbox is the state of the second tab.
type inbox struct {
	statusd.Inbox
	ledger statusd.Ledger
	chosen string // an event's id
	top    int
}

func (b *inbox) index() int {
	return slices.IndexFunc(b.Events, func(e statusd.InboxEvent) bool { return e.ID == b.chosen })
}

func (b *inbox) update(fresh statusd.Inbox) {
	b.Inbox = fresh
	b.move(0)
}

func (b *inbox) move(by int) {
	if len(b.Events) > 0 {
		b.chosen = b.Events[min(max(b.index()+by, 0), len(b.Events)-1)].ID
	}
}

func (m *model) loadLedger() tea.Cmd {
	if m.tab != inboxTab {
		return nil
	}
	return func() tea.Msg {
		ledger, err := m.store.Ledger()
		if err != nil {
			return doneMsg{err}
		}
		return ledger
	}
}

func (m *model) inboxKey(key string) tea.Cmd {
	id := m.inbox.chosen
	switch {
	case m.inbox.index() < 0:
	case key == "f" || key == "enter":
		return m.jump(func(ctx context.Context) error { return m.store.JumpToEvent(ctx, id) })
	case key == "m":
		m.inbox.move(1)
		return m.start(job{do: func(context.Context) error { return m.store.Ack(id) }})
	case key == "M":
		return m.start(job{do: func(context.Context) error { return m.store.AckAll() }})
	case key == "c":
		return m.start(job{done: "Cleared the read events.", do: func(context.Context) error {
			_, err := m.store.ClearInbox(false)
			return err
		}})
	}
	return nil
}

func (m *model) inboxLines(height int) []line {
	b := &m.inbox
	card := m.ledgerCard(3)
	if height < len(card)+6 {
		card = m.ledgerCard(1)
	}
	if height < len(card)+2 {
		card = nil
	}
	if len(b.Events) == 0 {
		return append(card, m.empty("Nothing wants your attention.", "Requests, errors and finished turns collect here.")...)
	}
	each := 2
	if m.width >= wide {
		each = 1
	}
	from, to := follow(&b.top, b.index(), len(b.Events), max((height-len(card))/each, 1))
	for _, e := range b.Events[from:to] {
		card = append(card, m.eventLines(e)...)
	}
	return card
}

func (m *model) eventLines(e statusd.InboxEvent) []line {
	t, selected := m.theme, e.ID == m.inbox.chosen
	state, known := map[string]status.State{
		"permission": status.AwaitingInput, "question": status.AwaitingInput, "limit": status.Limited, "error": status.Error, "done": status.Done,
	}[e.Kind]
	if !known {
		state = status.Idle
	}
	lamp, title, body, unread := t.dim(), t.dim(), span{text: e.What(), style: t.dim()}, span{}
	if e.Unread() {
		lamp, title, body, unread = t.lamp(state.Light()), t.bold(), span{text: e.What()}, span{text: "new ", style: t.accent()}
	}
	head := []span{t.mark(selected), {text: " "}, {text: state.Glyph(), style: lamp}, {text: " " + e.Who(), style: title}}
	age := span{text: fitRight(text.Span(m.now().Sub(e.Time)), 5), style: t.dim()}
	lines := []line{spread(m.width, head, unread, age), join(t.mark(selected), span{text: "   "}, body)}
	if m.width >= wide {
		head[3].text = " " + fit(e.Who(), 40) + "  "
		lines = []line{spread(m.width, append(head, body), unread, age)}
	}
	for i := range lines {
		lines[i].row, lines[i].selected = e.ID, selected
	}
	return lines
}

func seconds(n int) string { return text.Span(time.Duration(n) * time.Second) }

// ledgerCard shows today's figures beside, or above, a week of bars that are tall lines high.
func (m *model) ledgerCard(tall int) []line {
	t, l := m.theme, m.inbox.ledger
	median, longest := "–", "–"
	if l.Waits > 0 {
		median, longest = seconds(l.MedianSeconds), seconds(l.LongestSeconds)
	}
	fact := func(label, value string) line {
		return join(span{text: "  " + fit(label, 14), style: t.dim()}, span{text: value, style: t.bold()})
	}
	facts := []line{
		fact("Waited today", seconds(l.TodaySeconds)), fact("Median", median), fact("Longest", longest), fact("Waiting now", fmt.Sprint(l.WaitingNow)),
	}
	const factsWidth = 25
	each := min((m.width-factsWidth)/7, 7)
	if each < 4 {
		return slices.Concat(facts, m.week(1, min((m.width-2)/7, 4)), []line{t.rule("", m.width)})
	}
	card := fill(m.week(tall, each), max(tall+2, len(facts)))
	for i, f := range fill(facts, len(card)) {
		card[i].spans = slices.Concat(f.spans, []span{{text: gap(factsWidth - 2 - widthOf(f.spans...))}}, card[i].spans)
	}
	return append(card, t.rule("", m.width))
}

// week draws a bar for each day, each columns apart, over the day's name and total.
func (m *model) week(tall, each int) []line {
	t, days := m.theme, m.inbox.ledger.Week
	most := 1
	for _, day := range days {
		most = max(most, day.Seconds)
	}
	lines := make([]line, tall+2)
	for y := range lines {
		lines[y] = join(span{text: "  "})
	}
	add := func(y int, s span) {
		s.text = fit(s.text, each-1) + " "
		lines[y].spans = append(lines[y].spans, s)
	}
	for i, day := range days {
		style, label := t.accent(), t.dim()
		if i == len(days)-1 {
			style, label = t.hue(t.hues.Waiting), t.bold()
		}
		eighths := (day.Seconds*tall*8 + most - 1) / most
		for y := range tall {
			block := []rune(" ▁▂▃▄▅▆▇█")[min(max(eighths-8*(tall-1-y), 0), 8)]
			add(y, span{text: strings.Repeat(string(block), max(each-1, 0)), style: style})
			if eighths == 0 && y == tall-1 {
				lines[y].spans[i+1] = span{text: strings.Repeat("▁", max(each-1, 0)) + " ", style: t.faint()}
			}
		}
		date, _ := time.Parse(time.DateOnly, day.Date)
		add(tall, span{text: date.Format("Mon")[:min(max(each-1, 0), 3)], style: label})
		total := seconds(day.Seconds)
		if len(total) >= each { // 1h05m becomes 1h
			total = total[:strings.IndexByte(total, 'h')+1]
		}
		add(tall+1, span{text: total, style: t.dim()})
	}
	return lines
}
