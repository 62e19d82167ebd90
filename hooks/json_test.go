package hooks

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

// decodeEscape builds what encoding/json would.
func decodeEscape(v jsonValue) any {
	switch {
	case v.IsObject():
		object := map[string]any{}
		for name, value := range v.Fields() {
			object[name] = decodeEscape(value)
		}
		return object
	case v.IsArray():
		array := []any{}
		for element := range v.Elements() {
			array = append(array, decodeEscape(element))
		}
		return array
	case !v.Exists():
		return nil
	case v[0] == '"':
		return v.Text()
	case v == "true" || v == "false":
		return v.Bool()
	}
	return v.Float()
}

func FuzzAgreesWithEncodingJSON(f *testing.F) {
	for _, seed := range []string{
		`{"a":1,"b":[true,false,null,-1.5e3,{}],"c":{"d":[[]]}}`, ` { "a" : "x}\"]," , "b\u0041" : [ 1 , 2 ] } `,
		`["\\","\\\"","\ud83d\ude00","\ud83d x","\ud83d\u0041","\/\b\f\n\r\t","日本"]`, `{"a":"cut`, `{"a"`, `{]`, `"\u12"`, `}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, document string) {
		v, whole := parseJSON(document + "\n")
		got := decodeEscape(v)
		var want any
		if !utf8.ValidString(document) || json.Unmarshal([]byte(document), &want) != nil {
			return // it only has to come to an end
		}
		if diff := cmp.Diff(want, got); diff != "" || !whole {
			t.Errorf("whole: %v\n%s", whole, diff)
		}
		if again := jsonValue(appendQuoted(nil, document)); !json.Valid([]byte(again)) || again.Text() != document {
			t.Errorf("quoted as %s", again)
		}
	})
}

func TestCutOffDocumentGivesItsWholeFields(t *testing.T) {
	for _, end := range []string{`"half`, `"half\"`, strings.Repeat("[", 1<<20), ""} {
		v, whole := parseJSON(`{"id":"s","n":7,"rest":` + end)
		if whole || v.Get("id").Text() != "s" || v.Get("n").Int() != 7 || v.Get("rest").Text() != "" {
			t.Errorf("%.20s: whole %v, id %s, rest %.20q", end, whole, v.Get("id"), v.Get("rest").Text())
		}
	}
}
