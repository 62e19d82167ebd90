package cards

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/tidwall/gjson"

	"agentlight/internal/status"
)

const (
	contextLines  = 3
	replacesThere = "The file that is there now is lost."
)

// edit shows a change of files in whichever way the agent gave it. An input of no known shape is left to be shown as arguments.
func (b *builder) edit() {
	if patch, _ := b.peek("command"); strings.HasPrefix(strings.TrimSpace(patch), "*** Begin Patch") {
		b.take("command")
		b.Form, b.Lead = status.FormEdit, patch
		b.patch(patch)
		return
	}
	path, at := b.peek(pathMembers...)
	if at < 0 {
		return
	}
	if files, listed := b.takeIf("files", isListOfChanges); listed {
		b.take("diff") // it repeats theirs, without the moves and deletions
		b.changes(files.Array())
	} else if diff, _ := b.peek("diff", "fileDiff"); strings.Contains(diff, "@@ ") {
		b.take("diff", "fileDiff")
		b.file(path, ifMissing(b.read(path), status.Creates, status.Changes))
		b.unified(diff)
	} else if content, writes := b.take("content"); writes {
		b.write(path, content)
	} else if replacements := b.takeReplacements(); replacements != nil {
		b.replace(path, replacements)
	} else {
		return
	}
	b.take(pathMembers...)
	b.Form, b.Lead = status.FormEdit, path
}

func isListOfChanges(files gjson.Result) bool {
	return len(files.Array()) > 0 && !slices.ContainsFunc(files.Array(), func(file gjson.Result) bool {
		return file.Get("filePath").Str == "" || file.Get("patch").Type != gjson.String ||
			!slices.Contains([]string{"add", "update", "move", "delete"}, file.Get("type").Str)
	})
}

// changes shows a patch that the agent has taken apart, with one entry for each file.
func (b *builder) changes(files []gjson.Result) {
	for _, file := range files {
		path, change := file.Get("filePath").Str, status.Changes
		switch file.Get("type").Str {
		case "delete":
			change = status.Deletes
		case "add":
			now := b.read(path)
			if change = ifMissing(now, status.Creates, status.Writes); now.exists {
				change = status.Replaces
			}
		}
		b.file(path, change)
		if to := file.Get("movePath").Str; to != "" {
			b.file(to, status.MovesTo)
		}
		b.unified(file.Get("patch").Str)
	}
}

func ifMissing(now current, missing, otherwise status.FileChange) status.FileChange {
	if now.missing {
		return missing
	}
	return otherwise
}

// file names a file as short as the project allows.
func (b *builder) file(path string, change status.FileChange) {
	b.follow(path)
	overwrites := change == status.MovesTo && b.read(path).exists
	if b.Project != "" {
		path, _ = within(b.Project, filepath.Clean(b.absolute(path)))
	}
	b.lines = append(b.lines, status.CardLine{Kind: status.LineFile, Change: change, Spans: []status.Span{{Text: oneRow(path)}}})
	if overwrites {
		b.add(status.LineNote, replacesThere)
	}
}

// write shows new content for a whole file, against what that holds now.
func (b *builder) write(path, content string) {
	now := b.read(path)
	if !now.exists {
		b.file(path, ifMissing(now, status.Creates, status.Writes))
	} else if b.file(path, status.Replaces); !now.readable {
		b.add(status.LineNote, "What it holds now is too large, unreadable or no text, and is not shown.")
	}
	if !now.readable {
		now.text = ""
	}
	b.compare(now.text, content, now.readable)
}

// replacement is one old text for a new one.
type replacement struct {
	old, new string
	all      bool
}

func (b *builder) takeReplacements() (list []replacement) {
	known := func(edit gjson.Result) bool {
		fits := edit.Get("old_string").Type == gjson.String && edit.Get("new_string").Type == gjson.String
		edit.ForEach(func(name, _ gjson.Result) bool {
			fits = fits && slices.Contains([]string{"old_string", "new_string", "replace_all"}, name.Str)
			return fits
		})
		return fits
	}
	edits, several := b.takeIf("edits", func(v gjson.Result) bool {
		return len(v.Array()) > 0 && !slices.ContainsFunc(v.Array(), func(edit gjson.Result) bool { return !known(edit) })
	})
	if several {
		for _, edit := range edits.Array() {
			list = append(list, replacement{edit.Get("old_string").Str, edit.Get("new_string").Str, edit.Get("replace_all").Bool()})
		}
		return list
	}
	if _, at := b.peek("old_string"); at < 0 {
		return nil
	} else if _, at := b.peek("new_string"); at < 0 {
		return nil
	}
	old, _ := b.take("old_string")
	replaced, _ := b.take("new_string")
	all, _ := b.takeIf("replace_all", gjson.Result.IsBool)
	return []replacement{{old, replaced, all.Bool()}}
}

// replace shows replacements in their file. Where it cannot be sure of their place, it shows them on their own.
func (b *builder) replace(path string, list []replacement) {
	now := b.read(path)
	b.file(path, ifMissing(now, status.Creates, status.Changes))
	after, placed := now.text, now.readable
	for _, r := range list {
		count := strings.Count(after, r.old)
		placed = placed && r.old != "" && (count == 1 || count > 1 && r.all) && len(after)+count*len(r.new) <= 4*maxFile
		if placed {
			after = strings.ReplaceAll(after, r.old, r.new)
		}
	}
	if placed {
		b.compare(now.text, after, true)
		return
	}
	for _, r := range list {
		b.add(status.LineHunk, map[bool]string{true: "everywhere in it", false: "at one place in it"}[r.all])
		for _, side := range []struct {
			kind status.LineKind
			text string
		}{{status.LineRemoved, r.old}, {status.LineAdded, r.new}} {
			if side.text != "" {
				b.add(side.kind, side.text)
			}
		}
	}
}

// compare adds the diff of two texts. numbered says that before is the file, so that its line numbers mean something.
func (b *builder) compare(before, after string, numbered bool) {
	diff, err := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), contextLines)
	if err != nil {
		b.partial = true
	} else if len(diff.Hunks) == 0 {
		b.add(status.LineNote, map[bool]string{true: "Its content stays the same.", false: "It is left empty."}[numbered])
	}
	if was, is := lineEnds(before), lineEnds(after); was != is && was != "" && is != "" { // they have no mark
		b.add(status.LineNote, "Its line ends change from "+was+" to "+is+".")
	}
	kinds := map[udiff.OpKind]status.LineKind{udiff.Delete: status.LineRemoved, udiff.Insert: status.LineAdded, udiff.Equal: status.LineContext}
	for _, hunk := range diff.Hunks {
		if numbered {
			b.add(status.LineHunk, fmt.Sprint("line ", hunk.FromLine))
		}
		for _, line := range hunk.Lines {
			b.add(kinds[line.Kind], line.Content)
		}
	}
}

const mixedEnds = "a mix of LF and CR LF"

// lineEnds names how the lines of a text end. It is empty if none does.
func lineEnds(content string) string {
	switch all, withReturn := strings.Count(content, "\n"), strings.Count(content, "\r\n"); {
	case all == 0:
		return ""
	case withReturn == 0:
		return "LF"
	case withReturn == all:
		return "CR LF"
	}
	return mixedEnds
}

var (
	hunkHeader = regexp.MustCompile(`^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@`)
	fileStart  = regexp.MustCompile(`(?m)^--- .*\n\+\+\+ .*\n@@ `)
	fileHeader = regexp.MustCompile(`^(?:Index: |={10}|--- |diff --git |index |\\ No newline|\s*$)`)
	signs      = map[byte]status.LineKind{'+': status.LineAdded, '-': status.LineRemoved, ' ': status.LineContext}
)

// unified shows a diff that the agent made, without its headers. It counts
// each hunk's lines, since a changed line may look just like a header.
func (b *builder) unified(diff string) {
	var old, fresh int // lines that are left in this hunk
	several := len(fileStart.FindAllStringIndex(diff, 2)) > 1
	for row := range strings.Lines(diff) {
		kind, signed := signs[row[0]]
		switch header := hunkHeader.FindStringSubmatch(row); {
		case signed && old+fresh > 0:
			if kind != status.LineAdded {
				old = max(old-1, 0)
			}
			if kind != status.LineRemoved {
				fresh = max(fresh-1, 0)
			}
			b.add(kind, row[1:])
		case header != nil:
			old, _ = strconv.Atoi(cmp.Or(header[2], "1"))
			fresh, _ = strconv.Atoi(cmp.Or(header[3], "1"))
			if header[1] != "0" {
				b.add(status.LineHunk, "line "+header[1])
			}
		case strings.HasPrefix(row, "+++ "):
			if path, _, _ := strings.Cut(strings.TrimRight(row[4:], "\r\n"), "\t"); several {
				b.file(path, status.Changes)
			}
		case fileHeader.MatchString(row):
		case signed:
			b.add(kind, row[1:])
		default:
			b.add(status.LineCode, row)
		}
	}
}

var patchHeader = regexp.MustCompile(`^\s*\*\*\* (?:(Add File|Update File|Delete File|Move to): (.*?)|Begin Patch|End Patch|End of File)\s*$`)

// patch shows the form of patch that has "*** Update File:" lines.
func (b *builder) patch(patch string) {
	var added *strings.Builder // the content of a file that is being added
	var addedPath string
	flush := func() {
		if added != nil {
			b.write(addedPath, added.String())
		}
		added = nil
	}
	defer flush()
	for row := range strings.Lines(patch) {
		if added != nil && row[0] == '+' {
			added.WriteString(row[1:])
			continue
		}
		flush()
		kind, signed := signs[row[0]]
		switch header := patchHeader.FindStringSubmatch(row); {
		case header != nil && row[0] == ' ': // it may be a line of the file, or the start of another's changes
			b.add(status.LineContext, row[1:])
			b.follow(header[2])
		case header != nil && header[1] == "Add File":
			added, addedPath = new(strings.Builder), header[2]
		case header != nil && header[1] != "":
			b.file(header[2], map[string]status.FileChange{"Update File": status.Changes, "Delete File": status.Deletes, "Move to": status.MovesTo}[header[1]])
		case header != nil:
		case strings.HasPrefix(row, "@@"):
			b.add(status.LineHunk, strings.TrimSpace(row[2:]))
		case signed:
			b.add(kind, row[1:])
		default:
			b.add(status.LineContext, row)
		}
	}
}
