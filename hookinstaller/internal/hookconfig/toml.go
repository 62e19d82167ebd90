package hookconfig

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"agentlight/hooks"
	"agentlight/internal/files"
	"agentlight/internal/paths"
	"agentlight/internal/text/saved"
)

// tomlTables is a TOML file in which each hook is a [[hooks]] table with an event and a command.
type tomlTables struct{ hookFile }

// tomlLayout is where the hooks stand in a file.
type tomlLayout struct {
	mark, text []byte // a byte order mark, and the rest
	ours       []hookTable
	theirs     []hookTable
	// inline is a top-level `hooks = […]`, which no table may follow.
	inline      span
	inlineHooks int
}

// hookTable is one [[hooks]] table.
type hookTable struct {
	Entry
	values map[string]any
	// own are the statements that we wrote, the header first. Any line that is appended
	// to the file lands in our last table, and is among the foreign ones.
	own, foreign []statement
}

// disabled begins each line of an empty `hooks = []` for as long as our tables stand in its place.
const disabled = "# (until agentlight is uninstalled) "

func (f tomlTables) layout(data []byte) (l tomlLayout, err error) {
	if l.mark, l.text, err = saved.CutMark(data); err != nil {
		return l, err
	}
	doc, err := parseTOML(l.text)
	if err != nil {
		return l, err
	}
	var current *hookTable
	top := true
	for _, s := range doc.statements {
		named := slices.Equal(s.key, []string{f.Section})
		switch {
		case named && s.kind == unstable.ArrayTable:
			current, top = l.begin(s, f.agent.Name), false
		case s.kind != unstable.KeyValue:
			current, top = nil, false
		case current != nil && f.wrote(s):
			current.own = append(current.own, s)
		case current != nil:
			current.foreign = append(current.foreign, s)
		case top && named:
			list, _ := s.table[f.Section].([]any)
			l.inline, l.inlineHooks = s.span, len(list)
		}
	}
	return l, nil
}

func (l *tomlLayout) begin(header statement, agent string) *hookTable {
	event, _ := header.table["event"].(string)
	command, _ := header.table["command"].(string)
	table := hookTable{Entry: Entry{Event: event, Command: command, Hook: hookIn(command, agent)}, values: header.table, own: []statement{header}}
	list := &l.ours
	if table.Hook == "" {
		list = &l.theirs
	}
	*list = append(*list, table)
	return &(*list)[len(*list)-1]
}

// wrote reports whether a key is as the template has it. An empty string there stands for any.
func (f tomlTables) wrote(s statement) bool {
	template := gjson.GetBytes(f.Entry, gjson.Escape(s.key[0]))
	return len(s.key) == 1 && template.Exists() && (template.Raw == `""` || template.Raw == fmt.Sprint(s.table[s.key[0]]))
}

// stray reports whether a key is none that a hook may have.
func (f tomlTables) stray(s statement) bool { return !f.mayHave(s.key[0]) }

func (f tomlTables) mayHave(key string) bool {
	_, known := f.EntryKeys[key]
	return known
}

func (f tomlTables) Entries(data []byte) (entries []Entry, _ error) {
	l, err := f.layout(data)
	for _, table := range l.ours {
		entries = append(entries, table.Entry)
	}
	return entries, err
}

func (f tomlTables) Add(data []byte, want Want) ([]byte, error) {
	l, err := f.layout(data)
	if err != nil {
		return nil, err
	} else if l.inlineHooks > 0 {
		return nil, fmt.Errorf("no table can follow %s = […]; write each of those hooks as a [[%[1]s]] table", f.Section)
	}
	// A stray line gets back to the user's table above ours only if all of ours move below it.
	move := slices.ContainsFunc(l.ours, func(t hookTable) bool { return slices.ContainsFunc(t.foreign, f.stray) })
	gone, added := slices.Clone(l.ours), ""
	for i, s := range slices.Concat(want.Events, want.IfPresent) {
		line, err := f.line(s, want, "")
		if err != nil {
			return nil, err
		}
		if at := slices.IndexFunc(gone, func(t hookTable) bool { return t.Event == s.Event && t.Command == line }); at >= 0 && !move {
			gone = slices.Delete(gone, at, at+1)
		} else if i < len(want.Events) || slices.ContainsFunc(l.ours, func(t hookTable) bool { return t.Event == s.Event }) {
			added += f.table(s, want.Env, line)
		}
	}
	text := rewrite(l.text, []replacement{{l.inline, prefixLines(l.text[l.inline.from:l.inline.to], disabled)}})
	if len(gone) > 0 { // then there is no inline list
		text = f.without(l, gone)
	}
	if added != "" && len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		added = "\n" + added
	}
	if bytes.Contains(data, []byte("\r\n")) {
		added = strings.ReplaceAll(added, "\n", "\r\n")
	}
	text = append(text, added...)
	if _, err := parseTOML(text); err != nil {
		return nil, fmt.Errorf("%s cannot take [[%s]] tables: %w", f.Section, f.Section, err)
	}
	return append(l.mark, text...), nil
}

// table writes the entry's template as TOML, whose strings and numbers are JSON's.
func (f tomlTables) table(s hooks.Subscription, e Env, line string) string {
	entry, _ := f.entry(s.Event, e, line) // the template is embedded, and a test fills it
	entry, _ = sjson.SetBytes(entry, "event", s.Event)
	text := "\n[[" + f.Section + "]]\n"
	for key, value := range gjson.ParseBytes(entry).ForEach {
		text += key.Str + " = " + value.Raw + "\n"
	}
	return text
}

// without takes our lines out of some tables. A stray line of the user's then belongs to the
// table above, as if ours had never been there. It becomes a comment if it would break the
// file or a hook there, and so does a line that was meant for our hook.
func (f tomlTables) without(l tomlLayout, tables []hookTable) []byte {
	cut := func(staysLive func(statement) bool) []byte {
		var edits []replacement
		for _, table := range tables {
			for _, s := range table.own {
				edits = append(edits, l.removal(s))
			}
			for _, s := range table.foreign {
				if !staysLive(s) {
					edits = append(edits, replacement{s.span, prefixLines(l.text[s.from:s.to], "# ")})
				}
			}
		}
		return rewrite(l.text, edits)
	}
	text := cut(f.stray)
	if after, err := f.layout(text); err != nil || len(f.strayKeys(after.theirs)) > len(f.strayKeys(l.theirs)) {
		return cut(func(statement) bool { return false })
	}
	return text
}

// removal spares a comment at the end of the line. A header takes one empty line above it along.
func (l tomlLayout) removal(s statement) replacement {
	if rest := l.text[s.end:s.to]; len(bytes.TrimSpace(rest)) > 0 {
		return replacement{s.span, bytes.TrimLeft(rest, " \t")}
	}
	above := bytes.LastIndexByte(l.text[:max(s.from-1, 0)], '\n') + 1
	if s.kind == unstable.ArrayTable && len(bytes.TrimSpace(l.text[above:s.from])) == 0 {
		s.from = above
	}
	return replacement{span: s.span}
}

func (f tomlTables) Strip(now files.Content, original *files.Content) (files.Content, error) {
	l, err := f.layout(now.Data)
	if err != nil || len(l.ours) == 0 {
		return now, err
	}
	text := f.without(l, l.ours)
	var restored []byte
	for line := range bytes.Lines(text) {
		restored = append(restored, bytes.TrimPrefix(line, []byte(disabled))...)
	}
	if _, err := parseTOML(restored); err == nil { // else the user has tables of their own by now
		text = restored
	}
	if original != nil && !original.Exists && len(text) == 0 {
		return *original, nil
	}
	return files.Content{Data: append(l.mark, text...), Exists: true}, nil
}

func (f tomlTables) Edits(data []byte) (edits []Edit) {
	l, _ := f.layout(data)
	for _, table := range l.ours {
		for _, s := range table.foreign {
			edits = append(edits, Edit{ID: table.Event + " " + string(l.text[s.from:s.end])})
		}
	}
	return edits
}

func (f tomlTables) Masked(data []byte) string {
	l, _ := f.layout(data)
	shown := map[int]int{} // from the start of each statement of ours to its end
	for _, table := range l.ours {
		for _, s := range table.own {
			shown[s.from] = s.end
		}
	}
	var out strings.Builder
	at := 0
	for line := range bytes.Lines(l.text) {
		if end, ours := shown[at]; ours {
			out.Write(line[:min(end-at, len(line)-1)])
		} else if len(bytes.TrimSpace(line)) > 0 {
			out.WriteString(hidden)
		}
		out.WriteByte('\n')
		at += len(line)
	}
	return out.String()
}

func (f tomlTables) strayKeys(tables []hookTable) (keys []string) {
	for _, table := range tables {
		keys = append(keys, slices.DeleteFunc(slices.Sorted(maps.Keys(table.values)), f.mayHave)...)
	}
	return keys
}

// inspect finds the keys and values that make the agent drop every hook in the file.
func (f tomlTables) inspect(s Site) (h Health) {
	l, _ := f.layout(s.Data)
	tell := func(fault, fix string) {
		h.Rejected = true
		h.off(fmt.Sprintf("%s ignores every hook, since a [[%s]] table in %s has %s", f.agent.Title, f.Section, paths.Short(s.Config), fault), fix)
	}
	for _, table := range l.ours {
		if at := slices.IndexFunc(table.foreign, f.stray); at >= 0 {
			tell(fmt.Sprintf("the key %q", table.foreign[at].key[0]), "run `agentlight install "+f.agent.Name+"`, which moves our tables below that line")
			return h
		}
	}
	if keys := f.strayKeys(slices.Concat(l.ours, l.theirs)); len(keys) > 0 {
		tell(fmt.Sprintf("the key %q", keys[0]), "move or remove that key")
		return h
	}
	for _, table := range slices.Concat(l.ours, l.theirs) {
		for _, key := range slices.Sorted(maps.Keys(f.EntryKeys)) {
			if wanted := f.EntryKeys[key].unmet(table.values[key]); wanted != "" {
				line := 1 + bytes.Count(l.text[:table.own[0].from], []byte("\n"))
				tell("no valid "+key, fmt.Sprintf("in the table at line %d, set %s to %s", line, key, wanted))
				return h
			}
		}
	}
	return h
}

// replacement puts other bytes in the place of a span.
type replacement struct {
	span
	with []byte
}

// rewrite makes replacements that do not overlap.
func rewrite(text []byte, edits []replacement) (out []byte) {
	slices.SortFunc(edits, func(a, b replacement) int { return a.from - b.from })
	done := 0
	for _, e := range edits {
		out, done = append(append(out, text[done:e.from]...), e.with...), e.to
	}
	return append(out, text[done:]...)
}

func prefixLines(text []byte, prefix string) (out []byte) {
	for line := range bytes.Lines(text) {
		out = append(append(out, prefix...), line...)
	}
	return out
}
