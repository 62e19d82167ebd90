package jsonedit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Append adds value at the end of an array, or under name at the end of an
// object. It only adds bytes.
func (d *Doc) Append(parent Node, name string, value any) error {
	style := d.styleIn(parent)
	entry, err := style.render(value)
	if err != nil {
		return err
	}
	if parent.IsObject() {
		key, _ := style.render(name) // a string always renders
		entry = key + style.colon + entry
	}
	// The entry follows any comments, which are about what came before.
	closing := parent.end() - 1
	at := len(bytes.TrimRight(d.shape[:closing], blanks))
	lineBreak := bytes.IndexAny(d.shape[at:closing], "\r\n")
	children := parent.Children()
	switch {
	case style.lineEnd == "" && lineBreak >= 0:
		at = closing
	case lineBreak >= 0:
		at += lineBreak
	case len(children) == 0 && style.lineEnd != "":
		entry += style.lineEnd + d.indentAt(parent.start)
	}
	entry = style.lineEnd + style.indent + entry
	if len(children) == 0 {
		return d.apply(splice{at, at, entry})
	}
	last := children[len(children)-1].end()
	return d.apply(splice{last, last, ","}, splice{at, at, entry})
}

// Remove takes child out of parent, with its comma and its line. Comments stay.
func (d *Doc) Remove(parent, child Node) error {
	children := parent.Children()
	i := slices.IndexFunc(children, func(n Node) bool { return n.start == child.start })
	if i < 0 {
		return d.Errorf(child, "this value is not in the place expected")
	}
	from, to := d.lineStart(child.start), child.end()
	if len(children) == 1 && len(bytes.Trim(d.shape[parent.Index+1:from], blanks))+len(bytes.Trim(d.shape[to:parent.end()-1], blanks)) == 0 {
		return d.apply(splice{parent.Index + 1, parent.end() - 1, ""})
	}
	// What follows on the line must not slide into a // comment above.
	afterComment := bytes.HasSuffix(bytes.TrimRight(d.shape[:from], " \t\r"), []byte{commentFill})
	if rest := bytes.TrimLeft(d.shape[to:], ", \t\r"); afterComment && rest[0] != '\n' {
		from = child.start
	}
	switch {
	case i < len(children)-1:
		comma := to + bytes.IndexByte(d.shape[to:], ',')
		return d.apply(splice{from, to, ""}, splice{comma, comma + 1, ""})
	case i > 0:
		comma := bytes.LastIndexByte(d.shape[:from], ',')
		return d.apply(splice{comma, comma + 1, ""}, splice{from, to, ""})
	}
	return d.apply(splice{from, to, ""})
}

// Replace puts a string, or a json.RawMessage as it is, in the place of n.
func (d *Doc) Replace(n Node, value any) error {
	text, err := style{}.render(value)
	if err != nil {
		return err
	}
	return d.apply(splice{n.Index, n.end(), text})
}

// lineStart steps back from offset over blanks and at most one line break.
func (d *Doc) lineStart(offset int) int {
	before := bytes.TrimRight(d.shape[:offset], " \t")
	if line, ok := bytes.CutSuffix(before, []byte("\n")); ok {
		before = bytes.TrimSuffix(line, []byte("\r"))
	}
	return len(before)
}

// splice replaces the bytes in [from, to).
type splice struct {
	from, to int
	text     string
}

// apply makes the splices, given in order, and keeps the result only if it parses.
func (d *Doc) apply(splices ...splice) error {
	var data []byte
	done := 0
	for _, s := range splices {
		data = append(append(data, d.data[done:s.from]...), s.text...)
		done = s.to
	}
	edited, err := Parse(append(data, d.data[done:]...), d.syntax)
	if err != nil {
		return fmt.Errorf("the edit would have damaged the file (%s)", err.Error())
	}
	*d = *edited
	return nil
}

// style is how a new entry is laid out. Without a lineEnd it takes one line.
type style struct {
	lineEnd, indent, step, colon string
}

func (s style) render(value any) (string, error) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if s.lineEnd != "" {
		encoder.SetIndent(s.indent, s.step)
	}
	err := encoder.Encode(value)
	return strings.ReplaceAll(strings.TrimSuffix(out.String(), "\n"), "\n", s.lineEnd), err
}

// Encode writes a value on one line, as an edit would.
func Encode(value any) (string, error) { return style{}.render(value) }

// styleIn copies the layout of parent's last entry, or else of the document.
func (d *Doc) styleIn(parent Node) style {
	s := style{lineEnd: d.lineEnd(), step: "  ", colon: ": "}
	if top := d.Root().Children(); len(top) > 0 {
		if !strings.Contains(d.Root().Raw, "\n") {
			return style{colon: ":"}
		}
		if step := strings.TrimPrefix(d.indentAt(top[0].start), d.indentAt(d.Root().start)); step != "" {
			s.step = step
		}
	}
	s.indent = d.indentAt(parent.start) + s.step
	if children := parent.Children(); len(children) > 0 {
		last := children[len(children)-1]
		if !d.startsLine(last.start) {
			return style{indent: " ", colon: ": "}
		}
		s.indent = d.indentAt(last.start)
	}
	return s
}

func (d *Doc) startsLine(offset int) bool {
	return bytes.HasSuffix(bytes.TrimRight(d.shape[:offset], " \t"), []byte("\n"))
}

func (d *Doc) indentAt(offset int) string {
	line := d.data[bytes.LastIndexByte(d.data[:offset], '\n')+1 : offset]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

func (d *Doc) lineEnd() string {
	if 2*bytes.Count(d.data, []byte("\r\n")) > bytes.Count(d.data, []byte("\n")) {
		return "\r\n"
	}
	return "\n"
}
