package hookinstaller

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"agentlight/internal/files"
)

// diffLine is a line of a config, and the same with the user's values hidden.
type diffLine struct{ real, masked string }

// diff writes the change as a unified diff that shows no value of the user's. It has no lines
// of context, so patch can apply it unless a line that changes holds such a value.
func (c change) diff() string {
	if !c.needed() {
		return ""
	}
	var out strings.Builder
	fmt.Fprintf(&out, "--- %s\n+++ %s\n", c.label(c.file.Content), c.label(c.after))
	text, before, after := string(c.file.Data), c.diffLines(c.file.Data), c.diffLines(c.after.Data)
	offset, line, shift := 0, 0, 0
	for _, edit := range wholeEdits(udiff.Lines(text, string(c.after.Data))) {
		line, offset = line+lineCount(text[offset:edit.Start]), edit.Start
		from, removed, added := line, before[line:][:lineCount(text[edit.Start:edit.End])], after[line+shift:][:lineCount(edit.New)]
		if c.file.Writable() != nil && onlyGainsComma(removed, added) {
			// These lines are to be carried over, so the comma goes on a line that can be shown.
			from, removed, added = from+1, nil, slices.Clone(added[1:])
			added[0].masked = "," + added[0].masked
		}
		fmt.Fprintf(&out, "@@ -%s +%s @@\n", lineRange(from, len(removed)), lineRange(from+shift, len(added)))
		writeLines(&out, "-", removed)
		writeLines(&out, "+", added)
		shift += len(added) - len(removed)
	}
	return out.String()
}

func (c change) label(content files.Content) string {
	if !content.Exists {
		return "/dev/null"
	}
	return c.config
}

func (c change) diffLines(data []byte) (lines []diffLine) {
	masked := slices.Collect(strings.Lines(c.Format.Masked(data)))
	for real := range strings.Lines(string(data)) {
		shown := ""
		if len(lines) < len(masked) {
			shown = strings.TrimRight(masked[len(lines)], "\r\n")
		}
		lines = append(lines, diffLine{real, shown + real[len(strings.TrimRight(real, "\r\n")):]})
	}
	return lines
}

// wholeEdits joins the edits that touch.
func wholeEdits(edits []udiff.Edit) (joined []udiff.Edit) {
	for _, edit := range edits {
		if last := len(joined) - 1; last >= 0 && joined[last].End == edit.Start {
			joined[last].End, joined[last].New = edit.End, joined[last].New+edit.New
		} else {
			joined = append(joined, edit)
		}
	}
	return joined
}

func lineCount(text string) (count int) {
	for range strings.Lines(text) {
		count++
	}
	return count
}

// onlyGainsComma is true when JSON is added after a line that holds a value of the user's.
func onlyGainsComma(removed, added []diffLine) bool {
	return len(removed) == 1 && len(added) > 1 && removed[0].real != removed[0].masked &&
		strings.TrimSpace(added[0].real) == strings.TrimSpace(removed[0].real)+","
}

// lineRange names the lines of a hunk. With none, it names the line above.
func lineRange(above, count int) string { return fmt.Sprintf("%d,%d", above+min(count, 1), count) }

func writeLines(out *strings.Builder, sign string, lines []diffLine) {
	for _, line := range lines {
		out.WriteString(sign + line.masked)
		if !strings.HasSuffix(line.masked, "\n") {
			out.WriteString("\n\\ No newline at end of file\n")
		}
	}
}
