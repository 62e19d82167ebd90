package config

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"agentlight/internal/paths"
)

// This file keeps a list of every setting in config.toml, as comments.

const preamble = "# Each setting is listed with its default. To change one, remove the # before its\n" +
	"# name and edit the value. A change applies as soon as you save the file.\n"

var tableHeader = regexp.MustCompile(`^\s*\[+\s*([^\]"']*?)\s*\]+\s*(#.*)?\s*$`)

// ListDefaults adds to the settings file, as a comment, each setting that is not
// listed there yet. It makes the file if there is none, and only ever adds lines.
func ListDefaults(dirs paths.Dirs) error {
	return edit(dirs, func(name string, data []byte) ([]byte, error) {
		listed := withDefaultsListed(data)
		before, _ := decode(name, data)
		if after, problems := decode(name, listed); after != before || SlipIn(problems) != nil {
			return nil, fmt.Errorf("%s: cannot list the settings in this file's layout", name)
		}
		return listed, nil
	})
}

func withDefaultsListed(data []byte) []byte {
	if len(data) == 0 {
		data = fmt.Appendf(nil, "%sversion = %d\n", preamble, formatVersion)
	}
	data, newline := endLastLine(data)
	defaults := Defaults()
	for _, key := range Keys() {
		spot := findSpot(data, key.Name)
		if spot.listed {
			continue
		}
		comment := "\n# " + key.Help
		if len(key.Choices) > 0 && !slices.Contains(key.Choices, "true") {
			comment += " (" + strings.Join(key.Choices, ", ") + ")"
		}
		comment = spot.header + comment + "\n# " + spot.spelling + " = " + literal(key.Value(defaults)) + "\n"
		data = slices.Insert(data, spot.offset, []byte(strings.ReplaceAll(comment, "\n", newline))...)
	}
	return data
}

// spot is where a setting's comment ends, or else where it belongs.
type spot struct {
	offset   int
	listed   bool
	spelling string // the setting's name as it must be written there
	header   string // the header that must come first, if the file lacks the setting's table
}

func findSpot(data []byte, name string) spot {
	table := strings.TrimSuffix(tableOf(name), ".")
	lines := slices.Collect(bytes.Lines(data))
	lineOf, _ := keyLines(data)
	endOf := func(line int) int { return len(bytes.Join(lines[:line], nil)) }

	// Lines count from 1. The table's own are those after start, up to the next header.
	start, spelling := lineOf[table], strings.TrimPrefix(name, tableOf(name))
	switch {
	case table != "" && start == 0:
		return spot{offset: len(data), spelling: spelling, header: "\n[" + table + "]"}
	case table != "" && !tableHeader.Match(lines[start-1]): // it is written with dotted keys
		start, spelling = 0, name
	}
	after := start
	for line := start + 1; line <= len(lines) && !tableHeader.Match(lines[line-1]); line++ {
		comment, isComment := strings.CutPrefix(string(lines[line-1]), "# ")
		listedName, _, isSetting := strings.Cut(comment, " = ")
		switch isListing := isComment && isSetting && !strings.Contains(listedName, " "); {
		case isListing && listedName == spelling:
			return spot{offset: endOf(line), listed: true, spelling: spelling}
		case isListing, line == lineOf["version"], line == after+1 && isOneLineValue(lines[line-1]):
			after = line
		}
	}
	if lineOf[name] > 0 { // the comment goes right above the user's own value
		after = lineOf[name] - 1
	}
	return spot{offset: endOf(after), spelling: spelling}
}

func isOneLineValue(line []byte) bool {
	keys, _ := keyLines(line)
	return len(keys) > 0
}
