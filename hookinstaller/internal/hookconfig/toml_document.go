package hookconfig

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"reflect"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"agentlight/internal/text/saved"
)

// tomlDocument is a TOML text's values, and where each stands. toml.Unmarshal tells no
// places, and compares each table with all before it, which takes seconds for 10,000.
type tomlDocument struct {
	root       map[string]any
	statements []statement
}

// statement is a table's header, or a key with its value.
type statement struct {
	span           // its whole lines
	end   int      // where it ends; a comment may follow
	key   []string // the parts of a dotted name
	kind  unstable.Kind
	table map[string]any // the one that it opens or stands in
}

// span is a part of a text.
type span struct{ from, to int }

// tableList is the value of a [[name]].
type tableList []map[string]any

// tomlValues reads a file that is not edited.
func tomlValues(data []byte) (map[string]any, error) {
	text, err := saved.Text(data)
	if err != nil {
		return nil, err
	}
	doc, err := parseTOML(text)
	return doc.root, err
}

func parseTOML(text []byte) (tomlDocument, error) {
	doc := tomlDocument{root: map[string]any{}}
	if err := saved.Check(text); err != nil {
		return doc, err
	}
	table, headed := doc.root, map[uintptr]bool{}
	var parser unstable.Parser
	for parser.Reset(text); parser.NextExpression(); {
		s := locate(text, parser.Expression())
		var ok bool
		if s.kind == unstable.KeyValue {
			ok = assign(table, s.key, valueOf(text, parser.Expression(), s.end))
		} else if table = open(doc.root, s); table != nil {
			id := reflect.ValueOf(table).Pointer()
			ok, headed[id] = !headed[id], true
		}
		if !ok {
			return doc, tomlError(text)
		}
		s.table = table
		doc.statements = append(doc.statements, s)
	}
	if parser.Error() != nil {
		return doc, tomlError(text)
	}
	return doc, nil
}

// tomlError lets the library word the fault of a broken text.
func tomlError(text []byte) error {
	err := toml.Unmarshal(text, new(map[string]any))
	if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := placed.Position()
		return fmt.Errorf("line %d: %w", line, err)
	}
	return cmp.Or(err, errors.New("a key is defined twice"))
}

func endOf(r unstable.Range) int { return int(r.Offset + r.Length) }

func locate(text []byte, node *unstable.Node) statement {
	s := statement{kind: node.Kind}
	for it := node.Key(); it.Next(); {
		if s.key == nil {
			s.from = bytes.LastIndexByte(text[:it.Node().Raw.Offset], '\n') + 1
		}
		s.key, s.end = append(s.key, string(it.Node().Data)), endOf(it.Node().Raw)
	}
	if s.kind == unstable.KeyValue {
		s.end = endOf(node.Raw)
	} else {
		s.end = len(text) - len(bytes.TrimLeft(text[s.end:], " \t]"))
	}
	s.to = len(text)
	if rest := bytes.IndexByte(text[s.end:], '\n'); rest >= 0 {
		s.to = s.end + rest + 1
	}
	return s
}

// valueOf is nil for a value that is not valid.
func valueOf(text []byte, pair *unstable.Node, end int) any {
	if pair.Value().Kind == unstable.String {
		return string(pair.Value().Data)
	}
	var keyEnd int
	for it := pair.Key(); it.Next(); {
		keyEnd = endOf(it.Node().Raw)
	}
	var alone map[string]any
	if toml.Unmarshal(append([]byte("v"), text[keyEnd:end]...), &alone) != nil {
		return nil
	}
	return alone["v"]
}

// descend follows names down from a table, and makes those that are missing. It is nil if one is no table.
func descend(table map[string]any, names []string) map[string]any {
	for _, name := range names {
		switch next := table[name].(type) {
		case nil:
			made := map[string]any{}
			table[name], table = made, made
		case map[string]any:
			table = next
		case tableList:
			table = next[len(next)-1]
		default:
			return nil
		}
	}
	return table
}

func assign(table map[string]any, key []string, value any) bool {
	table, name := descend(table, key[:len(key)-1]), key[len(key)-1]
	if table == nil || table[name] != nil || value == nil {
		return false
	}
	table[name] = value
	return true
}

// open returns the table that a header starts, or nil if its name is taken.
func open(root map[string]any, header statement) map[string]any {
	if header.kind == unstable.Table {
		return descend(root, header.key)
	}
	parent, name := descend(root, header.key[:len(header.key)-1]), header.key[len(header.key)-1]
	list, isList := parent[name].(tableList)
	if parent == nil || !isList && parent[name] != nil {
		return nil
	}
	table := map[string]any{}
	parent[name] = append(list, table)
	return table
}
