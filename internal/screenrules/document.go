package screenrules

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"
)

// document reads typed values out of a JSON file and keeps the first mistake,
// with its line and column. After a mistake every read gives a zero value.
type document struct {
	path string
	data []byte
	err  error
}

func (d *document) failAt(at int, format string, args ...any) {
	if d.err != nil {
		return
	}
	before := d.data[:min(max(at, 0), len(d.data))]
	column := utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
	d.err = fmt.Errorf("%s:%d:%d: %s", d.path, bytes.Count(before, []byte("\n"))+1, column, fmt.Sprintf(format, args...))
}

func (d *document) root() *hujson.Value {
	if len(bytes.TrimSpace(d.data)) == 0 {
		d.failAt(0, "the file is empty")
		return nil
	}
	// hujson gives positions, but accepts more than JSON and has no limit on depth.
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(d.data, new(json.RawMessage))); ok {
		d.failAt(int(syntax.Offset)-1, "not JSON: %v", syntax)
		return nil
	}
	root, err := hujson.Parse(d.data)
	if err != nil {
		d.failAt(0, "not JSON: %v", err)
		return nil
	}
	return &root
}

// object is a JSON object whose keys are all known. A null counts as absent.
type object struct {
	*document
	start  int
	fields map[string]*hujson.Value
}

func (d *document) object(v *hujson.Value, what string, keys ...string) object {
	o := object{document: d, fields: map[string]*hujson.Value{}}
	if v == nil {
		return o
	}
	o.start = v.StartOffset
	members, ok := v.Value.(*hujson.Object)
	if !ok {
		d.failAt(v.StartOffset, "%s must be an object", what)
		return o
	}
	for i := range members.Members {
		member := &members.Members[i]
		key := d.text(&member.Name, "a key")
		switch {
		case !slices.Contains(keys, key):
			d.failAt(member.Name.StartOffset, "unknown key %q in %s; the keys are %s", key, what, strings.Join(keys, ", "))
		case o.fields[key] != nil:
			d.failAt(member.Name.StartOffset, "the key %q appears twice", key)
		case member.Value.Value.Kind() != 'n':
			o.fields[key] = &member.Value
		}
	}
	return o
}

// fail reports a mistake at the key's value, or at the object if it has none.
func (o object) fail(key, format string, args ...any) {
	at := o.start
	if v := o.fields[key]; v != nil {
		at = v.StartOffset
	}
	o.failAt(at, format, args...)
}

func (o object) require(keys ...string) {
	for _, key := range keys {
		if o.fields[key] == nil {
			o.fail(key, "the key %q is missing", key)
		}
	}
}

func (d *document) text(v *hujson.Value, what string) string {
	if v == nil {
		return ""
	}
	literal, ok := v.Value.(hujson.Literal)
	if !ok || literal.Kind() != '"' {
		d.failAt(v.StartOffset, "%s must be a string", what)
		return ""
	}
	return literal.String()
}

func (o object) string(key string) string { return o.text(o.fields[key], key) }

func (o object) integer(key string) int {
	v := o.fields[key]
	if v == nil {
		return 0
	}
	literal, ok := v.Value.(hujson.Literal)
	if !ok || literal.Kind() != '0' || literal.Float() != math.Trunc(literal.Float()) || math.Abs(literal.Float()) > math.MaxInt32 {
		o.fail(key, "%s must be a whole number of at most nine digits", key)
		return 0
	}
	return int(literal.Float())
}

func (o object) flag(key string) *bool {
	v := o.fields[key]
	if v == nil {
		return nil
	}
	if kind := v.Value.Kind(); kind != 't' && kind != 'f' {
		o.fail(key, "%s must be true or false", key)
	}
	return new(v.Value.Kind() == 't')
}

func (o object) list(key string) []hujson.Value {
	v := o.fields[key]
	if v == nil {
		return nil
	}
	array, ok := v.Value.(*hujson.Array)
	if !ok {
		o.fail(key, "%s must be a list", key)
		return nil
	}
	return array.Elements
}

func (o object) strings(key string) []string {
	var list []string
	for _, v := range o.list(key) {
		s := o.text(&v, "each item of "+key)
		if s == "" {
			o.failAt(v.StartOffset, "%s holds an empty string, which would match everything", key)
		}
		list = append(list, s)
	}
	return list
}

// oneOf reads an optional word from a fixed list.
func oneOf[T ~string](o object, key string, fallback T, allowed ...T) T {
	if o.fields[key] == nil {
		return fallback
	}
	word := T(o.string(key))
	if !slices.Contains(allowed, word) {
		o.fail(key, "%s is %q; use one of %v", key, word, allowed)
	}
	return word
}
