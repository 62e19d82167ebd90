package status

import "time"

// Page is the news as the page draws it, in the browser's language. One with only a Stamp says that nothing has changed.
type Page struct {
	// Stamp is the daemon's clock in milliseconds. An action brings it back, to show that it is fresh.
	Stamp  int64  `json:"stamp"`
	RollUp string `json:"roll_up,omitempty"`
	Spoken string `json:"spoken,omitempty"`
	// Warnings are the problems and the lost hosts. InDoubt is set if they may keep the light from being right.
	Warnings  []string         `json:"warnings,omitempty"`
	InDoubt   bool             `json:"in_doubt,omitempty"`
	Rows      []PageRow        `json:"rows,omitempty"`
	More      int              `json:"more,omitempty"` // sessions that have no row
	MayAnswer bool             `json:"may_answer,omitempty"`
	Colours   map[Light]string `json:"colours,omitempty"`
}

// PageRow is one session in words, with what an Action must say of it.
type PageRow struct {
	ID      string `json:"id"`
	Episode string `json:"episode"`
	State   State  `json:"state"`
	PID     int    `json:"pid"`
	Light   Light  `json:"light"`
	Unsure  bool   `json:"unsure"`
	Glyph   string `json:"glyph"`
	Label   string `json:"label"`
	Context string `json:"context"`
	Doing   string `json:"doing"`
	// Evidence differs once another source has seen the request, which may give its card a route.
	Evidence []Source `json:"evidence"`
}

// ForPage words the snapshot. The rows keep the order of its Sessions.
func (s Snapshot) ForPage(p Phrases, now time.Time) Page {
	page := Page{RollUp: s.Counts.RollUp(p), Spoken: s.State.Spoken(p), InDoubt: s.InDoubt(), More: s.Counts.Total() - len(s.Sessions)}
	for _, problem := range s.Problems {
		page.Warnings = append(page.Warnings, problem.Warning(p))
	}
	for _, host := range s.Hosts {
		if host.Problem != "" {
			page.Warnings, page.InDoubt = append(page.Warnings, p.Say("host.lost", "host", host.Name)), true
		}
	}
	for _, row := range s.Sessions {
		state, doing := row.State, row.DoingSteadily(p, now)
		if row.Light == Working { // so that a row holds still while its agent goes from tool to tool
			state = Thinking
		} else if state == AwaitingInput {
			doing = Line(doing, row.Particulars(p, now))
		}
		page.Rows = append(page.Rows, PageRow{
			ID: row.ID, Episode: row.Episode, State: state, PID: row.PID, Light: row.Light, Unsure: row.Unsure, Glyph: state.Glyph(),
			Label: row.Label(), Context: row.Context(), Doing: doing + row.DoubtMark(), Evidence: row.Sources,
		})
	}
	return page
}
