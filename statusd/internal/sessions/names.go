package sessions

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentlight/internal/status"
	"agentlight/internal/text"
)

// label is all that a row's name is made from. It is zero for a row that is not shown.
type label struct {
	base, host, branch, place string
	age                       int64 // the start of its process; numbers go by it, so that a /clear keeps them
}

// family is the same for all names that could come to read alike.
func (l label) family() string {
	stem, _, _ := strings.Cut(l.base, " (")
	return strings.ToLower(stem)
}

// nameRows gives unique names to the rows whose labels have changed, and to the rest of their families, which it adds to resolved.
func (t *Table) nameRows(resolved map[*entry]bool, now time.Time) {
	changed, relabelled := map[string]bool{}, map[*entry]bool{}
	for e := range resolved {
		var next label
		if row := e.result.Session; e.result.Shown {
			next = label{row.Name, text.Clean(row.Host, 24), row.ShortBranch(), placeOf(row), row.Process.Start}
		}
		if next == e.label {
			continue
		}
		t.families.set(e.label.family(), e, false)
		if e.result.Shown {
			t.families.set(next.family(), e, true)
		}
		changed[e.label.family()], changed[next.family()], e.label, relabelled[e] = true, true, next, true
	}
	tabsCame := false
	for e := range resolved {
		if len(t.families[e.label.family()]) > 1 && t.refreshTabs(e, relabelled[e], now) {
			tabsCame = true
		}
	}
	if tabsCame {
		for family, members := range t.families {
			changed[family] = changed[family] || len(members) > 1
		}
	}
	for family, renamed := range changed {
		if !renamed {
			continue
		}
		members := slices.SortedFunc(maps.Keys(t.families[family]), func(a, b *entry) int {
			return cmp.Or(cmp.Compare(a.label.age, b.label.age), strings.Compare(a.id, b.id))
		})
		t.tellApart(members)
		for _, e := range members {
			resolved[e] = true
		}
	}
}

// tellApart adds to names that read alike the host, then the branch, then the name of the tab, then the
// place, then a number, each only where it makes a difference: "api (main, review)".
func (t *Table) tellApart(members []*entry) {
	added := map[*entry][]string{}
	for step, unique := 0, false; !unique; step++ {
		alike := map[string][]*entry{}
		for _, e := range members {
			e.name = e.label.base
			if len(added[e]) > 0 {
				e.name += " (" + strings.Join(added[e], ", ") + ")"
			}
			alike[strings.ToLower(e.name)] = append(alike[strings.ToLower(e.name)], e)
		}
		unique = len(alike) == len(members)
		for _, group := range alike {
			details := make([]string, len(group))
			for i, e := range group {
				details[i] = [...]string{e.label.host, e.label.branch, t.tabOf(e), e.label.place, strconv.Itoa(i + 1)}[min(step, 4)]
			}
			differ := slices.ContainsFunc(details, func(detail string) bool { return detail != details[0] })
			for i, e := range group {
				if differ && details[i] != "" {
					added[e] = append(added[e], details[i])
				}
			}
		}
	}
}

// placeOf says where a row is from its variables alone.
func placeOf(row status.Session) string {
	for _, host := range [...][2]string{
		{"tmux", "TMUX_PANE"}, {"Zellij", "ZELLIJ_PANE_ID"}, {"kitty", "KITTY_WINDOW_ID"}, {"WezTerm", "WEZTERM_PANE"},
	} {
		if id := row.Pane[host[1]]; id != "" {
			return host[0] + " " + text.Clean(id, 8)
		}
	}
	return text.Clean(row.Pane["TERM_PROGRAM"], 24)
}
