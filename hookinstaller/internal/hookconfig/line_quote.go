package hookconfig

import (
	"regexp"
	"strings"
	"sync"
)

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// Quote makes s one word for a Posix shell. Backslashes go outside the quotes,
// since fish reads them inside. The quotes close after each '$', since Gemini
// expands $NAME in its settings before any shell sees them.
func Quote(s string) string {
	return "'" + strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`, `$`, `$''`).Replace(s) + "'"
}

// unquote reverses Quote for a word that matches quotedWord.
func unquote(word string) string {
	var out strings.Builder
	inside := false
	for i := 0; i < len(word); i++ {
		switch {
		case word[i] == '\'':
			inside = !inside
			continue
		case word[i] == '\\' && !inside:
			i++
		}
		out.WriteByte(word[i])
	}
	return out.String()
}

// PowerShell takes typographic apostrophes for quotes too.
const apostrophes = "'‘’‚‛"

func quotePowerShell(s string) string {
	var out strings.Builder
	for _, r := range s {
		out.WriteRune(r)
		if strings.ContainsRune(apostrophes, r) {
			out.WriteRune(r)
		} else if r == '$' {
			out.WriteString("'+'") // for Gemini, as in Quote
		}
	}
	if strings.Contains(s, "$") {
		return "('" + out.String() + "')"
	}
	return "'" + out.String() + "'"
}

var needsQuotes = lazyRegexp(`[` + apostrophes + `]+|[^\w:./` + apostrophes + `-]+`)

// quoteForBoth quotes only the awkward parts of a path. PowerShell runs a word
// that starts bare without the '&' that is a syntax error, and so a veto, in bash.
func quoteForBoth(path string) string {
	return needsQuotes().ReplaceAllStringFunc(strings.ReplaceAll(path, `\`, "/"), func(part string) string {
		if strings.ContainsAny(part, apostrophes) {
			return `"` + part + `"`
		}
		return "'" + part + "'"
	})
}

// fromHome quotes a path but for a leading ~/, which the shell is to expand.
func fromHome(path string, quote func(string) string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return "~/" + quote(rest)
	}
	return quote(path)
}
