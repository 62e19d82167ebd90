// Package manual lets tests read the manual, and keep its generated parts current.
package manual

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var rewrite = flag.Bool("rewrite-manual", false, "write the manual's generated parts anew")

// Root is the project's top folder.
func Root(t testing.TB) string {
	t.Helper()
	for folder, _ := os.Getwd(); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			return folder
		}
	}
	t.Fatal("no folder above this one has go.mod")
	return ""
}

// Pages returns the README and every page under docs, by their paths from Root.
func Pages(t testing.TB) map[string]string {
	t.Helper()
	root, pages := os.DirFS(Root(t)), map[string]string{}
	for _, pattern := range []string{"README.md", "docs/*.md", "docs/*/*.md"} {
		names, _ := fs.Glob(root, pattern) // the patterns are valid
		for _, name := range names {
			data, err := fs.ReadFile(root, name)
			if err != nil {
				t.Fatal(err)
			}
			pages[name] = strings.ReplaceAll(string(data), "\r\n", "\n")
		}
	}
	return pages
}

// Keep fails unless the page holds just this text between the marks of that name. Under `make docs` it puts the text there.
func Keep(t testing.TB, page, name, text string) {
	t.Helper()
	begin, end := "<!-- generated: "+name+" -->\n", "<!-- end -->"
	before, rest, found := strings.Cut(Pages(t)[page], begin)
	written, after, ended := strings.Cut(rest, end)
	text = "\n" + strings.TrimSpace(text) + "\n\n"
	switch {
	case !found || !ended:
		t.Fatalf("%s has no marks for %s", page, name)
	case *rewrite:
		if err := os.WriteFile(filepath.Join(Root(t), page), []byte(before+begin+text+end+after), 0o644); err != nil {
			t.Fatal(err)
		}
	case written != text:
		t.Errorf("%s is out of date; run `make docs` (-page +code):\n%s", page, cmp.Diff(written, text))
	}
}

// Table writes rows as Markdown. The first is the head.
func Table(rows [][]string) string {
	var table strings.Builder
	for i, row := range rows {
		for _, cell := range row {
			table.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
		}
		table.WriteString("|\n")
		if i == 0 {
			table.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	return table.String()
}

// Sentence gives a phrase its capital and its full stop.
func Sentence(phrase string) string {
	return strings.ToUpper(phrase[:1]) + strings.TrimSuffix(phrase[1:], ".") + "."
}

var fence = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")

// Examples returns a page's fenced blocks in one language.
func Examples(page, language string) (blocks []string) {
	for _, match := range fence.FindAllStringSubmatch(page, -1) {
		if match[1] == language {
			blocks = append(blocks, match[2])
		}
	}
	return blocks
}

// ShellLines returns the lines of a page's indented blocks and sh blocks, without their prompts.
func ShellLines(page string) (lines []string) {
	for _, match := range regexp.MustCompile(`(?m)^    (?:\$ )?(\S.*)`).FindAllStringSubmatch(fence.ReplaceAllString(page, ""), -1) {
		lines = append(lines, match[1])
	}
	return append(lines, strings.Split(strings.Join(Examples(page, "sh"), ""), "\n")...)
}

// Spans returns what a page's running text has in backticks.
func Spans(page string) (spans []string) {
	for _, match := range regexp.MustCompile("`([^`\n]+)`").FindAllStringSubmatch(fence.ReplaceAllString(page, ""), -1) {
		spans = append(spans, match[1])
	}
	return spans
}
