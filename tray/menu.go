package tray

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"agentlight/internal/draw"
	"agentlight/internal/status"
	"agentlight/internal/text"
	"agentlight/tray/internal/trayicon"
)

type entry = trayicon.Entry

// The most lines of each kind. The menu always has this many, some hidden.
const (
	sessionRows = 10
	warningRows = 5
	hostRows    = 3
	meterRows   = 12
)

var separator = entry{Separator: true}

// quietSpans are the lengths of a mute or a snooze, with their phrases.
var quietSpans = []struct {
	key  string
	span time.Duration
}{{"for.15m", 15 * time.Minute}, {"for.1h", time.Hour}, {"for.8h", 8 * time.Hour}}

func (v view) menu(rows []menuRow) []entry {
	more := v.Counts.Total()
	for _, row := range rows {
		if !row.gone {
			more--
		}
	}
	return slices.Concat(
		[]entry{{Label: v.Counts.RollUp(v.words), Disabled: true}},
		pool(warningRows, v.warnings(), v.warningEntry),
		pool(sessionRows, rows, v.sessionEntry),
		[]entry{{Label: v.words.Count("more", more), Disabled: true, Hidden: more <= 0}},
		pool(hostRows, v.lostHosts(), caption),
		[]entry{
			{Label: v.words.Say("menu.hooks.offer"), Click: v.do.installFound, Hidden: !v.needsHooks()},
			v.offersMenu(),
			v.allowNoticesEntry(),
			separator,
			{Label: v.words.Say("menu.show"), Click: v.do.showSessions},
			{Label: v.words.Say("menu.seen"), Click: v.do.markAllSeen, Disabled: v.Counts.Stopped() == 0},
			v.usageMenu(), v.dismissMenu(), v.snoozeMenu(), v.muteMenu(),
			separator,
			v.lightsMenu(), v.popInMenu(), v.notifyMenu(), v.pageMenu(), v.hooksMenu(), v.loginEntry(),
			{Label: v.words.Say("menu.settings"), Click: v.do.openSettings},
			{Label: v.words.Say("menu.doctor"), Click: v.do.openFindings, Hidden: !v.hasDoctor},
			separator,
			{Label: v.words.Say("menu.quit"), Click: v.do.leave},
		},
	)
}

// pool makes exactly size entries, hiding those for which there is no item.
func pool[T any](size int, items []T, build func(T) entry) []entry {
	var none T
	spare := build(none)
	spare.Label, spare.Hidden = "", true
	entries := slices.Repeat([]entry{spare}, size)
	for i, item := range items[:min(len(items), size)] {
		entries[i] = build(item)
	}
	return entries
}

func caption(label string) entry { return entry{Label: label, Disabled: true} }

func (v view) warningEntry(w warning) entry {
	return entry{Label: "⚠ " + w.what, Click: func() { v.do.advise(w) }}
}

func (v view) sessionEntry(row menuRow) entry {
	s := row.Session
	if row.gone {
		return entry{Label: s.Title(), Icon: v.icons.forRow(v.theme(), draw.Steady(status.Off, status.Idle)), Disabled: true}
	}
	return entry{
		Label: v.describe(s, s.DoingSteadily(v.words, v.now)), Icon: v.icons.forRow(v.theme(), draw.Steady(s.Light, s.State)),
		Click: func() { v.do.jump(s) },
	}
}

// quietEntries offers the spans, and an end to the quiet that lasts until the given time.
func (v view) quietEntries(until time.Time, end string, set func(span time.Duration)) []entry {
	var entries []entry
	for _, choice := range quietSpans {
		entries = append(entries, entry{Label: v.words.Say(choice.key), Click: func() { set(choice.span) }})
	}
	return append(entries, entry{Label: v.words.Say(end), Click: func() { set(0) }, Hidden: !until.After(v.now)})
}

func (v view) muteMenu() entry {
	menu := entry{Label: v.words.Say("menu.mute"), Entries: v.quietEntries(v.MutedUntil, "menu.unmute", v.do.mute)}
	if v.MutedUntil.After(v.now) {
		menu.Label = v.until("muted", v.MutedUntil)
	}
	return menu
}

// sessionsByTitle returns the menu's sessions in an order that does not follow the states, so that it seldom changes.
func (v view) sessionsByTitle() []status.Session {
	sessions := v.ByAttention()[:min(len(v.Sessions), sessionRows)]
	slices.SortFunc(sessions, func(a, b status.Session) int {
		return cmp.Or(cmp.Compare(a.Title(), b.Title()), cmp.Compare(a.ID, b.ID))
	})
	return sessions
}

func (v view) dismissMenu() entry {
	sessions := v.sessionsByTitle()
	return entry{Label: v.words.Say("menu.dismiss"), Disabled: len(sessions) == 0, Entries: pool(sessionRows, sessions, func(s status.Session) entry {
		return entry{Label: s.Title(), Click: func() { v.do.dismiss(s) }}
	})}
}

func (v view) snoozeMenu() entry {
	sessions := v.sessionsByTitle()
	return entry{Label: v.words.Say("menu.snooze"), Disabled: len(sessions) == 0, Entries: pool(sessionRows, sessions, func(s status.Session) entry {
		e := entry{Label: s.Title(), Entries: v.quietEntries(s.SnoozedUntil, "menu.unsnooze", func(span time.Duration) { v.do.snooze(s, span) })}
		if s.SnoozedUntil.After(v.now) {
			e.Label = status.Line(e.Label, v.until("snoozed", s.SnoozedUntil))
		}
		return e
	})}
}

func (v view) usageMenu() entry {
	var lines []string
	for _, m := range v.meters {
		var resets, stale string
		if m.Stale {
			stale = v.words.Say("usage.stale")
		}
		if !m.ResetsAt.IsZero() {
			if !m.ResetsAt.After(v.now) { // the machine slept through it
				continue
			}
			resets = v.until("usage.resets", m.ResetsAt)
		}
		value := m.Value()
		if value == "unknown" {
			value = v.words.Say("usage.unknown")
		}
		used, rest := m.Gauge(10)
		reading := strings.TrimSpace(used + rest + " " + value)
		lines = append(lines, text.Clean(status.Line(m.AgentName, m.Label, reading, resets, v.until("usage.sampled", m.SampledAt), stale), 140))
	}
	// Not disabled, which would grey out the very thing that the user came to read.
	return entry{Label: v.words.Say("menu.usage"), Hidden: len(lines) == 0, Entries: pool(meterRows, lines, func(line string) entry { return entry{Label: line} })}
}
