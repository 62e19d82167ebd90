package hookconfig

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"agentlight/hooks"
	"agentlight/internal/files"
)

// tomlTables is a TOML file in which each hook is a [[hooks]] table with an event and a command.
type tomlTables struct{ hookFile }

// span is whole lines of a file.
type span struct{ from, to int }

// tomlLayout is where the hooks stand in a file.
type tomlLayout struct {
	entries []Entry // ours
	spans   []span  // of each entry, from its header to its last key
	// inline is a top-level `hooks = […]`, which no table may follow.
	inline      span
	inlineHooks int
}

const bom = "\ufeff"

func (f tomlTables) layout(data []byte) (l tomlLayout, err error) {
	data = slices.Clone(data)
	if bytes.HasPrefix(data, []byte(bom)) {
		copy(data, "\n\n\n") // the offsets stay
	}
	var document map[string]any
	if err := toml.Unmarshal(data, &document); err != nil {
		if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := placed.Position()
			return l, fmt.Errorf("line %d: %w", line, err)
		}
		return l, err
	}
	tables, _ := document[f.Section].([]any)
	var spans []span
	var parser unstable.Parser
	inHook, top := false, true
	for parser.Reset(data); parser.NextExpression(); {
		node := parser.Expression()
		key := node.Key()
		key.Next()
		named := string(key.Node().Data) == f.Section && key.IsLast()
		here := span{bytes.LastIndexByte(data[:key.Node().Raw.Offset], '\n') + 1, endOfLine(data, node.Raw, key.Node().Raw)}
		switch {
		case node.Kind != unstable.KeyValue:
			inHook, top = named && node.Kind == unstable.ArrayTable, false
			if inHook {
				spans = append(spans, here)
			}
		case inHook:
			spans[len(spans)-1].to = here.to
		case top && named:
			l.inline, l.inlineHooks = here, len(tables)
		}
	}
	for i, place := range spans {
		table, _ := tables[i].(map[string]any)
		event, _ := table["event"].(string)
		command, _ := table["command"].(string)
		if hook := hookIn(command, f.agent.Name); hook != "" {
			l.entries, l.spans = append(l.entries, Entry{Event: event, Command: command, Hook: hook}), append(l.spans, place)
		}
	}
	return l, nil
}

// endOfLine is the offset after the line on which the last of the ranges ends.
func endOfLine(data []byte, ranges ...unstable.Range) (end int) {
	for _, r := range ranges {
		end = max(end, int(r.Offset+r.Length))
	}
	if rest := bytes.IndexByte(data[end:], '\n'); rest >= 0 {
		return end + rest + 1
	}
	return len(data)
}

func (f tomlTables) Entries(data []byte) ([]Entry, error) {
	l, err := f.layout(data)
	return l.entries, err
}

func (f tomlTables) Add(data []byte, want Want) ([]byte, error) {
	l, err := f.layout(data)
	if err != nil {
		return nil, err
	} else if l.inlineHooks > 0 {
		return nil, fmt.Errorf("no table can follow %s = […]; write each of those hooks as a [[%[1]s]] table", f.Section)
	}
	lineEnd := "\n"
	if bytes.Contains(data, []byte("\r\n")) {
		lineEnd = "\r\n"
	}
	gone, added := append(l.spans, l.inline), ""
	for i, s := range slices.Concat(want.Events, want.IfPresent) {
		line, err := f.line(s, want, "")
		if err != nil {
			return nil, err
		}
		if at := slices.IndexFunc(l.entries, func(e Entry) bool { return e.Event == s.Event && e.Command == line }); at >= 0 {
			gone[at] = span{}
		} else if i < len(want.Events) || slices.ContainsFunc(l.entries, func(e Entry) bool { return e.Event == s.Event }) {
			added += f.table(s, want.Env, line)
		}
	}
	data = without(data, gone)
	if added != "" && len(data) > 0 && !bytes.HasSuffix(data, []byte("\n")) {
		added = "\n" + added
	}
	data = append(data, strings.ReplaceAll(added, "\n", lineEnd)...)
	if _, err := f.layout(data); err != nil {
		return nil, fmt.Errorf("%s cannot take [[%s]] tables: %w", f.Section, f.Section, err)
	}
	return data, nil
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

// without cuts spans out, each with one empty line above it.
func without(data []byte, spans []span) []byte {
	data = slices.Clone(data)
	for _, s := range slices.SortedFunc(slices.Values(spans), func(a, b span) int { return b.from - a.from }) {
		if line := bytes.LastIndexByte(data[:max(s.from-1, 0)], '\n') + 1; len(bytes.TrimSpace(data[line:s.from])) == 0 {
			s.from = line
		}
		data = slices.Delete(data, s.from, s.to)
	}
	return data
}

func (f tomlTables) Strip(now files.Content, original *files.Content) (files.Content, error) {
	l, err := f.layout(now.Data)
	if err != nil || len(l.spans) == 0 {
		return now, err
	}
	data := without(now.Data, l.spans)
	if original != nil && !original.Exists && len(data) == 0 {
		return *original, nil
	}
	return files.Content{Data: data, Exists: true}, nil
}
