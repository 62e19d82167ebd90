package jsonedit

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
)

const bom = "\ufeff"

var lenient = Syntax{BOM: true, Comments: true}

func parse(t *testing.T, text string) *Doc {
	t.Helper()
	doc, err := Parse([]byte(text), lenient)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestAppendFollowsTheFilesOwnLayout(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"two spaces":     {"{\n  \"a\": 1.0\n}\n", "{\n  \"a\": 1.0,\n  \"new\": [\n    \"a && b\"\n  ]\n}\n"},
		"tabs and CRLF":  {"{\r\n\t\"a\": 1\r\n}", "{\r\n\t\"a\": 1,\r\n\t\"new\": [\r\n\t\t\"a && b\"\r\n\t]\r\n}"},
		"one line":       {`{"a":1}`, `{"a":1,"new":["a && b"]}`},
		"empty object":   {"{}", "{\n  \"new\": [\n    \"a && b\"\n  ]\n}"},
		"zero bytes":     {"", "{\n  \"new\": [\n    \"a && b\"\n  ]\n}\n"},
		"only a comment": {"// c", "// c\n{\n  \"new\": [\n    \"a && b\"\n  ]\n}\n"},
		"BOM":            {bom + `{"a":1}`, bom + `{"a":1,"new":["a && b"]}`},
		"comments": {
			"// top\n{\n    \"a\": \"//\" // why \xe9\n    /* \"new\": 1, */\n}",
			"// top\n{\n    \"a\": \"//\", // why \xe9\n    /* \"new\": 1, */\n    \"new\": [\n        \"a && b\"\n    ]\n}",
		},
		"comment after a one-line list": {"{\n\"a\": 1, \"b\": 2 // c\n}", "{\n\"a\": 1, \"b\": 2, // c\n \"new\": [\"a && b\"]}"},
	} {
		t.Run(name, func(t *testing.T) {
			doc := parse(t, c.before)
			if err := doc.Append(doc.Root(), "new", []string{"a && b"}); err != nil || string(doc.Bytes()) != c.after {
				t.Errorf("got %q, %v\nwant %q", doc.Bytes(), err, c.after)
			}
		})
	}
}

func TestRemoveTakesOneCommaAndKeepsComments(t *testing.T) {
	for before, after := range map[string]string{
		`{"x":1,"a":2}`:                               `{"a":2}`,
		`{"a":1, "x":[1,2], "b":2}`:                   `{"a":1, "b":2}`,
		"{\n \"x\": 1\n}":                             `{}`,
		"{\n \"a\": 1, // a, b\n \"x\": 2\n}":         "{\n \"a\": 1 // a, b\n}",
		"{\n \"a\": 1, // a\n \"x\": 2}":              "{\n \"a\": 1 // a\n }",
		"{ // c\n \"x\": 1 /* , */, \"b\": 2}":        "{ // c\n  /* , */ \"b\": 2}",
		"{\r\n \"x\": 1,\r\n \"b\": 2\r\n}":           "{\r\n \"b\": 2\r\n}",
		"{ \"a\": 1\n, \"x\": 2\n, \"b\": 3\n}":       "{ \"a\": 1\n,\n \"b\": 3\n}",
		"{\n // only a comment is left\n \"x\": 1\n}": "{\n // only a comment is left\n}",
	} {
		doc := parse(t, before)
		if err := doc.Remove(doc.Root(), doc.At("x")); err != nil || string(doc.Bytes()) != after {
			t.Errorf("%q: got %q, %v; want %q", before, doc.Bytes(), err, after)
		}
	}
}

func TestErrorsNameThePlaceAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"{\n \"a\": 1,\n}":                    "2:8: a comma before '}' is not allowed",
		"{\n \"a\": [1\n":                     "2:9: the file ends too early",
		"{\n // c\n}":                         "2:2: comments are not allowed in this file",
		bom + "{}":                            "1:1: a byte order mark is not allowed here; save the file as UTF-8 without one",
		"\xff\xfe{\x00}\x00":                  "1:1: the file is UTF-16; save it as UTF-8",
		"{“a”: 1}":                            "1:2: unexpected character U+201C '“'",
		`{"é": 1 "b": 2}`:                     `1:9: invalid character '"' after object key:value pair`,
		" []":                                 "1:2: the top level must be an object",
		`{"a":` + strings.Repeat("[", 100000): "1:205: nested more than 200 levels deep",
	} {
		if _, err := Parse([]byte(text), Syntax{}); err == nil || err.Error() != want {
			t.Errorf("%.30q: got %v, want %s", text, err, want)
		}
	}
}

func TestTheLastOfTwoMembersCounts(t *testing.T) {
	if got := parse(t, `{"a": 1, "\u0061": 2}`).At("a").Raw; got != "2" {
		t.Errorf("got %s", got)
	}
}

// meaning reads a document with another parser than the one under test.
func meaning(data []byte) (value map[string]any, ok bool) {
	standard, err := hujson.Standardize(append(bytes.Clone(bytes.TrimPrefix(data, []byte(bom))), '\n'))
	decoder := json.NewDecoder(bytes.NewReader(standard))
	decoder.UseNumber()
	return value, err == nil && decoder.Decode(&value) == nil
}

func isSubsequence(small, big []byte) bool {
	for _, b := range big {
		if len(small) > 0 && small[0] == b {
			small = small[1:]
		}
	}
	return len(small) == 0
}

func FuzzEditsChangeNothingElse(f *testing.F) {
	for _, seed := range []string{"", "{}", bom + "{\r\n\t\"a\": [1, {}] // c\r\n}", `/**/{"a":{"b":"\"//"},"c":[ ]/*,*/,"d":1e9}//`, "{\"a\":[// c\n]\r}"} {
		f.Add([]byte(seed), uint8(0))
	}
	f.Fuzz(func(t *testing.T, data []byte, pick uint8) {
		doc, err := Parse(bytes.Clone(data), lenient)
		const name = "added by the test"
		if err != nil || doc.At(name).Exists() {
			return
		}
		want, comparable := meaning(doc.Bytes())
		if err := doc.Append(doc.Root(), name, []any{}); err != nil {
			t.Fatal(err)
		}
		if err := doc.Append(doc.At(name), "", map[string]string{"k": "v"}); err != nil {
			t.Fatal(err)
		}
		if !isSubsequence(data, doc.Bytes()) || doc.At(name).Get("0.k").Str != "v" {
			t.Fatalf("after Append: %q", doc.Bytes())
		}
		if err := doc.Remove(doc.Root(), doc.At(name)); err != nil {
			t.Fatal(err)
		}
		if got, _ := meaning(doc.Bytes()); comparable && !reflect.DeepEqual(got, want) {
			t.Fatalf("after Remove: %q", doc.Bytes())
		}
		if members := doc.Root().Children(); len(members) > 0 {
			err := doc.Remove(doc.Root(), members[int(pick)%len(members)])
			if err != nil || len(doc.Root().Children()) != len(members)-1 {
				t.Fatalf("removing one of the user's members gave %q, %v", doc.Bytes(), err)
			}
		}
	})
}
