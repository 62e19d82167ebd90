package keyboard

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"agentlight/internal/screenrules"
)

// Shows reports whether the dialog is this request's: it shows all of its text,
// or a part that no other open request shares. Each request is given by its
// leading text, which is a command, a question, a path or a patch. An empty
// string in others is a request whose text is unknown.
//
// Another request with the same text does no harm, unless that text is only a
// path: two edits of one file differ in what the path does not say.
func Shows(d screenrules.Dialog, request string, others []string) bool {
	if strings.TrimSpace(request) == "" || canDraw(request) || slices.ContainsFunc(others, canDraw) {
		return false
	}
	if d.Lead.Text == "" {
		return showsFiles(d.Paths, request, others)
	}
	if !spells(d, request) {
		return false
	}
	shown, partial := squeezed(d.Lead.Text), d.Lead.CutAbove || d.Lead.CutBelow
	if partial && len(shown) < shortestPart {
		return false
	}
	return !slices.ContainsFunc(others, func(other string) bool {
		if strings.TrimSpace(other) == strings.TrimSpace(request) {
			return false
		} else if partial {
			return other == "" || strings.Contains(squeezed(other), shown)
		}
		return squeezed(other) == shown // wrapping may hide how the two differ
	})
}

// canDraw reports whether a text has control characters. Kimi Code and pi pass
// them on to the terminal, so that such a request can look like any other.
func canDraw(text string) bool {
	return strings.ContainsFunc(strings.ReplaceAll(text, "\r\n", "\n"), func(r rune) bool {
		return unicode.IsControl(r) && r != '\n' && r != '\t'
	})
}

const (
	// shortestPart is the fewest bytes of a cut text that can stand for all of it.
	shortestPart = 16
	// widestGutter is how many columns narrower than the rest of its dialog a command may be wrapped.
	widestGutter = 10
)

var blanksOrWord = regexp.MustCompile(` +|[^ ]+`)

// spells reports whether the dialog's lead is the request, wrapped and cut as the dialog says.
func spells(d screenrules.Dialog, request string) bool {
	width := 0
	for row := range strings.SplitSeq(d.Text, "\n") {
		width = max(width, ansi.StringWidth(row))
	}
	var pattern strings.Builder
	pattern.WriteString(`(?s)\A\s*`)
	if d.Lead.CutAbove {
		pattern.WriteString(`\S.*`)
	}
	previous := ""
	for row := range strings.SplitSeq(d.Lead.Text, "\n") {
		words := blanksOrWord.FindAllString(strings.TrimSpace(row), -1)
		if len(words) == 0 {
			continue
		}
		// A row that had room for the next word ended because the request's line did.
		if previous != "" && ansi.StringWidth(previous+" "+words[0]) <= width-widestGutter {
			pattern.WriteString(`\s*\n`)
		}
		pattern.WriteString(`\s*`)
		for _, word := range words {
			if word[0] == ' ' {
				pattern.WriteString(`(?:` + word + `| *\t[ \t]*)`)
			} else {
				pattern.WriteString(regexp.QuoteMeta(word))
			}
		}
		previous = row
	}
	if d.Lead.CutBelow {
		pattern.WriteString(`.*\S`)
	}
	matched, err := regexp.MatchString(pattern.String()+`\s*\z`, strings.ReplaceAll(request, "\u00a0", " "))
	return matched && err == nil
}

// squeezed drops all white space, which is what wrapping adds and takes.
func squeezed(s string) string { return strings.Join(strings.Fields(s), "") }

// showsFiles reports whether the dialog names the request's files and no more,
// while no other request may be for any of them.
func showsFiles(shown []string, request string, others []string) bool {
	files, isPatch := filesOf(request)
	if len(shown) == 0 || !allAmong(shown, files) || !allAmong(files, shown) {
		return false
	}
	return !slices.ContainsFunc(others, func(other string) bool {
		if isPatch && other == request {
			return false
		}
		theirs, _ := filesOf(other)
		return other == "" || allAmong(shown, theirs)
	})
}

var patchedFile = regexp.MustCompile(`(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$`)

// filesOf returns the files of a patch, or else the request itself as a path.
func filesOf(request string) (files []string, isPatch bool) {
	if !strings.HasPrefix(request, "*** Begin Patch") {
		return []string{request}, false
	}
	for _, match := range patchedFile.FindAllStringSubmatch(request, -1) {
		files = append(files, strings.TrimSpace(match[1]))
	}
	return files, true
}

func allAmong(some, all []string) bool {
	return !slices.ContainsFunc(some, func(a string) bool {
		return !slices.ContainsFunc(all, func(b string) bool { return endsIn(a, b) || endsIn(b, a) })
	})
}

var unknownStart = regexp.MustCompile(`^(?:~/|(?:\.\./)+)`)

// endsIn reports whether short is the path long, or a relative path that may lead to it.
func endsIn(long, short string) bool {
	long, short = path.Clean(strings.ReplaceAll(long, `\`, "/")), path.Clean(strings.ReplaceAll(short, `\`, "/"))
	return long == short || !path.IsAbs(short) && strings.HasSuffix(long, "/"+unknownStart.ReplaceAllString(short, ""))
}
