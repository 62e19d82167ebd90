package hooks

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Text returns a string with its escapes undone. One that is cut off is empty,
// since half an id would name another session.
func (v jsonValue) Text() string {
	s := string(v)
	if !strings.HasPrefix(s, `"`) || closingQuote(s, 0) != len(s)-1 {
		return ""
	}
	s = s[1 : len(s)-1]
	var out []byte
	for {
		literal, rest, escaped := strings.Cut(s, `\`)
		if !escaped && out == nil {
			return s
		}
		out = append(out, literal...)
		if !escaped {
			return string(out)
		}
		var r rune
		r, s = unescape(rest)
		out = utf8.AppendRune(out, r)
	}
}

// Texts returns an array's strings. It is nil only if v is no array.
func (v jsonValue) Texts() []string {
	if !v.IsArray() {
		return nil
	}
	texts := []string{}
	for element := range v.Elements() {
		texts = append(texts, element.Text())
	}
	return texts
}

// unescape reads what follows a backslash.
func unescape(s string) (r rune, rest string) {
	if r, rest, ok := codeUnit(s); ok {
		if low, after, ok := codeUnit(strings.TrimPrefix(rest, `\`)); ok && rest[0] == '\\' {
			if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
				return pair, after
			}
		}
		return r, rest
	}
	r, size := utf8.DecodeRuneInString(s)
	if i := strings.IndexRune("bfnrt", r); i >= 0 {
		r = rune("\b\f\n\r\t"[i])
	}
	return r, s[size:]
}

func codeUnit(s string) (r rune, rest string, ok bool) {
	if len(s) < 5 || s[0] != 'u' {
		return 0, s, false
	}
	unit, err := strconv.ParseUint(s[1:5], 16, 16)
	return rune(unit), s[5:], err == nil
}

// appendQuoted appends s as a JSON string.
func appendQuoted(out []byte, s string) []byte {
	const hex = "0123456789abcdef"
	out = append(out, '"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r < ' ':
			out = append(out, '\\', 'u', '0', '0', hex[r>>4], hex[r&15])
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return append(out, '"')
}

// asASCII puts a JSON document on one line of ASCII, which no code page or filter of a Windows shell can garble.
func asASCII(document string) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune(document)) {
		if unit >= utf8.RuneSelf {
			out = append(append(out, `\u`...), strconv.FormatUint(1<<16|uint64(unit), 16)[1:]...)
		} else if unit >= ' ' {
			out = append(out, byte(unit))
		}
	}
	return string(out)
}
