package jsonedit

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// Comments returns the comments inside n.
func (d *Doc) Comments(n Node) (comments []string) {
	for at := n.Index; at < n.end(); at++ {
		if end := d.skipComment(at); end > at {
			comments, at = append(comments, string(d.data[at:end])), end-1
		}
	}
	return comments
}

// skipComment returns the end of the comment that starts at an offset, or else the offset.
func (d *Doc) skipComment(at int) int {
	for at < len(d.data) && d.shape[at] == commentFill && d.plain[at] == ' ' {
		at++
	}
	return at
}

// Masked returns the document with mask in the place of each value and comment. Names and
// lines stay as they are. shown holds what to write instead for some values, by their Index.
func (d *Doc) Masked(mask string, shown map[int]string) string {
	var out strings.Builder
	at := len(d.mark)
	copyUpTo := func(limit int) {
		for at < limit {
			if end := d.skipComment(at); end > at {
				out.WriteString("/* " + mask + strings.Repeat("\n", strings.Count(string(d.data[at:end]), "\n")) + " */")
				at = end
			} else {
				out.WriteByte(d.data[at])
				at++
			}
		}
	}
	var visit func(Node)
	visit = func(n Node) {
		for _, child := range n.Children() {
			visit(child)
		}
		if n.Type != gjson.JSON {
			copyUpTo(n.Index)
			out.WriteString(cmp.Or(shown[n.Index], mask))
			at = n.end()
		}
	}
	visit(d.Root())
	copyUpTo(len(d.data))
	return out.String()
}
