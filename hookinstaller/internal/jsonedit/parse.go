// Package jsonedit changes one value of a JSON document and leaves every other
// byte where it is. It splices at gjson's offsets: sjson inserts compact text,
// and discards a document that starts with a comment or a byte order mark.
package jsonedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	"agentlight/internal/text/saved"
)

// MaxDepth is the deepest nesting that is accepted.
const MaxDepth = 200

const (
	blanks = " \t\r\n"
	// commentFill stands for each byte of a comment in Doc.shape.
	commentFill = '#'
)

// Syntax lists what a document's reader accepts beyond strict JSON.
type Syntax struct {
	BOM      bool
	Comments bool
}

// Error is a fault at one place in a document.
type Error struct {
	Line, Column int
	Cause        string
}

func (e *Error) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Cause) }

// Doc is a valid document whose top level is an object.
type Doc struct {
	syntax Syntax
	data   []byte
	mark   []byte // the byte order mark with which data starts, if any
	shape  []byte // data with comments filled in, so that a search never looks inside one
	plain  string // data with comments and BOM blanked: strict JSON at the same offsets
}

// Parse checks data. A document with no value at all gets an empty object.
func Parse(data []byte, syntax Syntax) (*Doc, error) {
	d := &Doc{syntax: syntax, data: data}
	mark, _, err := saved.CutMark(data)
	if err != nil {
		return nil, d.errorAt(0, "%s", err)
	}
	d.mark = mark
	plain, err := d.scan()
	if err != nil {
		return nil, err
	}
	start := len(plain) - len(bytes.TrimLeft(plain, blanks))
	if start == len(plain) {
		object := "{}" + d.lineEnd()
		if bytes.HasSuffix(d.shape, []byte{commentFill}) {
			object = d.lineEnd() + object
		}
		return Parse(append(bytes.Clone(data), object...), syntax)
	}
	if err := json.Unmarshal(plain, new(json.RawMessage)); err != nil {
		return nil, d.explain(plain, err)
	}
	if plain[start] != '{' {
		return nil, d.errorAt(start, "the top level must be an object")
	}
	d.plain = string(plain)
	return d, nil
}

// Bytes returns the document as it is now.
func (d *Doc) Bytes() []byte { return d.data }

// scan sets d.shape and returns the document as strict JSON.
func (d *Doc) scan() ([]byte, error) {
	plain := bytes.Clone(d.data)
	d.shape = bytes.Clone(d.data)
	if len(d.mark) > 0 {
		if !d.syntax.BOM {
			return nil, d.errorAt(0, "a byte order mark is not allowed here; save the file as UTF-8 without one")
		}
		copy(plain, "   ")
	}
	depth, inString := 0, false
	for i := 0; i < len(plain); i++ {
		switch c := plain[i]; {
		case inString && c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '{', c == '[':
			if depth++; depth > MaxDepth {
				return nil, d.errorAt(i, "nested more than %d levels deep", MaxDepth)
			}
		case c == '}', c == ']':
			depth--
		case c == '/':
			end, err := d.commentEnd(i)
			if err != nil {
				return nil, err
			}
			for ; i < end; i++ {
				plain[i], d.shape[i] = ' ', commentFill
			}
			i--
		}
	}
	return plain, nil
}

func (d *Doc) commentEnd(start int) (int, error) {
	rest := d.data[start:]
	line, block := bytes.HasPrefix(rest, []byte("//")), bytes.HasPrefix(rest, []byte("/*"))
	switch {
	case !line && !block:
		return 0, d.errorAt(start, "unexpected '/'")
	case !d.syntax.Comments:
		return 0, d.errorAt(start, "comments are not allowed in this file")
	case line:
		text, _, _ := bytes.Cut(rest, []byte("\n"))
		return start + len(bytes.TrimRight(text, "\r")), nil
	}
	text, _, closed := bytes.Cut(rest[2:], []byte("*/"))
	if !closed {
		return 0, d.errorAt(start, "this comment is never closed")
	}
	return start + len(text) + len("/**/"), nil
}

// explain words the mistakes that people make most.
func (d *Doc) explain(plain []byte, err error) error {
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return err
	}
	if syntax.Error() == "unexpected end of JSON input" {
		return d.errorAt(len(bytes.TrimRight(plain, blanks)), "the file ends too early")
	}
	at := max(int(syntax.Offset)-1, 0)
	before := bytes.TrimRight(plain[:at], blanks)
	if (plain[at] == '}' || plain[at] == ']') && bytes.HasSuffix(before, []byte(",")) {
		return d.errorAt(len(before)-1, "a comma before '%c' is not allowed", plain[at])
	}
	if r, _ := utf8.DecodeRune(plain[at:]); r >= utf8.RuneSelf {
		return d.errorAt(at, "unexpected character %#U", r)
	}
	return d.errorAt(at, "%s", syntax)
}

func (d *Doc) errorAt(offset int, format string, args ...any) *Error {
	before := bytes.TrimPrefix(d.data[:offset], d.mark)
	return &Error{
		Line:   1 + bytes.Count(before, []byte("\n")),
		Column: 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]),
		Cause:  fmt.Sprintf(format, args...),
	}
}
