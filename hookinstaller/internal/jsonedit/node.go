package jsonedit

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Node is one value of a Doc, good until the next edit. The zero Node is a
// value that is not there.
type Node struct {
	gjson.Result
	Key   string // its name, in an object
	start int    // where it begins, name included
}

// Root returns the top-level object.
func (d *Doc) Root() Node {
	raw := strings.TrimLeft(d.plain, blanks)
	at := len(d.plain) - len(raw)
	return Node{Result: gjson.Result{Type: gjson.JSON, Raw: strings.TrimRight(raw, blanks), Index: at}, start: at}
}

// At follows names down from the top level.
func (d *Doc) At(names ...string) Node {
	n := d.Root()
	for _, name := range names {
		n = n.Member(name)
	}
	return n
}

// Children returns the members of an object or the elements of an array.
func (n Node) Children() []Node {
	if n.Type != gjson.JSON {
		return nil
	}
	var children []Node
	n.ForEach(func(key, value gjson.Result) bool {
		child := Node{Result: value, start: value.Index}
		if n.IsObject() {
			child.Key, child.start = key.Str, key.Index
		}
		children = append(children, child)
		return true
	})
	return children
}

// Member returns the named member. Of two with one name the last counts, as in JavaScript.
func (n Node) Member(name string) Node {
	if n.IsObject() {
		for _, child := range slices.Backward(n.Children()) {
			if child.Key == name {
				return child
			}
		}
	}
	return Node{}
}

func (n Node) end() int { return n.Index + len(n.Raw) }

// Errorf returns an error that names the place of n.
func (d *Doc) Errorf(n Node, format string, args ...any) error {
	return d.errorAt(n.start, format, args...)
}

// Bare reports whether n is an object or array with nothing in it, not even a comment.
func (d *Doc) Bare(n Node) bool {
	return n.Type == gjson.JSON && len(bytes.Trim(d.shape[n.Index+1:n.end()-1], blanks)) == 0
}

// Raw returns the bytes of n as the file has them.
func (d *Doc) Raw(n Node) json.RawMessage { return d.data[n.Index:n.end()] }
