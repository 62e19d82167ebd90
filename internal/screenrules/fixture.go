package screenrules

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"agentlight/internal/paths"
	"agentlight/internal/text"
)

// Fixture is a saved screen, with the verdict that it should get.
type Fixture struct {
	Screen
	State  State  // empty if the fixture expects nothing
	Rule   string // NoRule for the fallback
	Source string // where the screen came from
}

// NoRule is how a fixture expects the fallback.
const NoRule = "none"

// ReadFixture reads the fixture at path.
func ReadFixture(path string) (Fixture, error) {
	data, err := readFile(path)
	if err != nil {
		return Fixture{}, err
	}
	return ParseFixture(paths.Short(path), data)
}

// ParseFixture reads the `#!` headers at the top and takes the rest as the
// screen, so plain text is a fixture too. The screen may hold colours. Unknown headers are ignored.
func ParseFixture(path string, data []byte) (Fixture, error) {
	data, err := decode(path, data)
	if err != nil {
		return Fixture{}, err
	}
	var f Fixture
	rest := strings.ReplaceAll(string(data), "\r\n", "\n")
	for number := 1; strings.HasPrefix(rest, "#!"); number++ {
		var header string
		header, rest, _ = strings.Cut(rest[len("#!"):], "\n")
		header = strings.TrimSpace(header)
		if header == "" {
			break
		}
		if words, ok := strings.CutPrefix(header, "expect "); ok {
			f.readExpectation(words)
			continue
		}
		switch key, value, _ := strings.Cut(header, "="); key {
		case "title":
			f.Title = value
		case "source":
			f.Source = value
		case "alt":
			f.Alt, err = strconv.ParseBool(value)
			if err != nil {
				return Fixture{}, fmt.Errorf("%s:%d: alt is %q; use true or false", path, number, value)
			}
		}
	}
	f.Text = rest
	if strings.Contains(rest, "\x1b[") {
		f.Text, f.Styled = ansi.Strip(rest), rest
	}
	return f, nil
}

func (f *Fixture) readExpectation(words string) {
	for word := range strings.FieldsSeq(words) {
		switch key, value, _ := strings.Cut(word, "="); key {
		case "state":
			f.State = State(value)
		case "rule":
			f.Rule = value
		}
	}
}

// Bytes returns the fixture as a file, without trailing blanks.
func (f Fixture) Bytes() []byte {
	const maxHeader = 500
	var lines []string
	if f.State != "" {
		lines = append(lines, "#! expect state="+string(f.State)+" rule="+cmp.Or(f.Rule, NoRule))
	}
	lines = append(lines, "#! alt="+strconv.FormatBool(f.Alt))
	if title := text.Clean(f.Title, maxHeader); title != "" {
		lines = append(lines, "#! title="+title)
	}
	if source := text.Clean(f.Source, maxHeader); source != "" {
		lines = append(lines, "#! source="+source)
	}
	if strings.HasPrefix(f.Text, "#!") {
		lines = append(lines, "#!") // ends the headers
	}
	rows := strings.Split(trimRow(strings.ToValidUTF8(f.Text, "\ufffd")), "\n")
	for i := range rows {
		rows[i] = trimRow(rows[i])
	}
	return []byte(strings.Join(slices.Concat(lines, rows), "\n") + "\n")
}
